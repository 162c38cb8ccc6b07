/* Making, removing, sorting and colliding particles. */
#include "wave5.h"

/* In (0, 1), from a linear congruence. */
INTRINSIC float uniform(void) {
    seed = seed * 1664525 + 1013904223;
    return ((int)(seed >> 9) + 0.5f) * 0x1p-23f;
}

/* Van der Corput's sequence: the digits of n, reversed behind the point. */
INTRINSIC float reversed(int n, int base) {
    float sum = 0;
    for (float place = 1.0f / base; n > 0; n /= base, place /= base) sum += n % base * place;
    return sum;
}

/* The normal quantile, by Hastings's rational approximation. */
INTRINSIC float quantile(float p) {
    float t = sqrtf(-2 * logf(amin(p, 1 - p)));
    float top = 2.515517f + t * (0.802853f + t * 0.010328f);
    return copysignf(t - top / (1 + t * (1.432788f + t * (0.189269f + t * 0.001308f))), p - 0.5f);
}

/* A quiet start: a lattice with a ripple in x, and a Maxwellian from sequences of low discrepancy. */
void loadq(Particles s, IntIn per_cell, SingleIn thermal, SingleIn flow, SingleIn ripple) {
    int p = 0;
    FOR_CELLS(i, j) for (int k = 0; k < *per_cell; k++, p++) {
        float offset = (k + 0.5f) / *per_cell, x = i + offset;
        s->x[p] = x + *ripple * sinf(TURN * x / nx);
        s->y[p] = j + offset;
        EACH(c, 0, 3) {
            s->u[c][p] = flow[c];
            if (*thermal > 0) s->u[c][p] += *thermal * quantile(reversed(p + 1, 3 + 2 * c));
        }
    }
    s->count = p;
}

/* A speed from Juttner's distribution. The energy e has density sqrt(e (1 + e / 2)) (1 + e) exp(-e / T),
 * and is drawn by rejection from gamma distributions, since sqrt(1 + e / 2) <= 1 + e / 4. */
INTRINSIC float juttner(float t) {
    float second = 1.875f * t, third = 0.9375f * t * t, e;
    do {
        float pick = uniform() * (1 + second + third), c = cosf(TURN * uniform());
        e = -c * c * logf(uniform());
        e -= logf(uniform());
        if (pick > 1) e -= logf(uniform());
        if (pick > 1 + second) e -= logf(uniform());
        e *= t;
    } while (uniform() * (1 + e / 4) > sqrtf(1 + e / 2));
    return sqrtf(e * (e + 2));
}

/* A random start, relativistic, at the temperature thermal^2 in the frame whose momentum is `flow`. */
void loadj(Particles s, IntIn count, SingleIn thermal, SingleIn flow) {
    Vec frame = vec(flow[0], flow[1], flow[2]);
    for (int p = 0; p < *count; p++) {
        s->x[p] = nx * uniform(), s->y[p] = ny * uniform();
        float size = juttner(*thermal * *thermal), z = 2 * uniform() - 1;
        float r = sqrtf(1 - z * z), angle = TURN * uniform();
        Vec u = times(size, vec(r * cosf(angle), r * sinf(angle), z));
        /* Zenitani's flip: the moving frame sees more of the particles that run with it. */
        float ahead = dot(u, frame);
        if (-ahead > uniform() * lorentz(u) * lorentz(frame)) u = along(u, -2 * ahead / dot(frame, frame), frame);
        set_momentum(s, p, boost(u, frame));
    }
    s->count = *count;
}

/* Thermal emission from conducting walls. On a wall a particle's image cancels it, so Gauss's law holds. */
void inject(Particles s, IntIn count, SingleIn thermal) {
    for (int k = 0; k < *count && s->count < MAX_PARTICLES; k++) {
        int p = s->count++, far = uniform() > 0.5f;
        float inward = *thermal * sqrtf(-2 * logf(uniform())), a, b, r;
        do {
            a = 2 * uniform() - 1, b = 2 * uniform() - 1;
            r = a * a + b * b;
        } while (r >= 1);
        r = *thermal * sqrtf(-2 * logf(r) / r);
        s->x[p] = far ? nx : 0, s->y[p] = ny * uniform();
        set_momentum(s, p, vec(far ? -inward : inward, a * r, b * r));
    }
}

/* Wraps, reflects or absorbs. Adds the kinetic energy of the absorbed to `lost`. */
void pbound(Particles s, IntIn relativistic, Real lost) {
    for (int p = s->count - 1; p >= 0; p--) {
        float x = s->x[p];
        if (s->y[p] < 0) s->y[p] += ny;
        else if (s->y[p] >= ny) s->y[p] -= ny;
        if (x > 0 && x < nx) continue;
        if (wall == PERIODIC) {
            s->x[p] = x <= 0 ? x + nx : x - nx;
        } else if (wall == MIRROR) {
            s->x[p] = x <= 0 ? -x : 2 * nx - x;
            s->u[0][p] = -s->u[0][p];
        } else {
            int last = --s->count;
            *lost += s->mass * kinetic(momentum(s, p), *relativistic);
            s->x[p] = s->x[last], s->y[p] = s->y[last];
            set_momentum(s, p, momentum(s, last));
        }
    }
}

INTRINSIC int cell_of(float x, float y) { return (int)amin(x, nx - 1) + nx * (int)amin(y, ny - 1); }

/* A counting sort, in place. Cell c then has the particles from first[c] up to first[c + 1]. */
void psort(Particles s, Int first) {
    static int next[CELLS];
    int cells = nx * ny;
    for (int c = 0; c <= cells; c++) first[c] = 0;
    for (int p = 0; p < s->count; p++) first[cell_of(s->x[p], s->y[p]) + 1]++;
    for (int c = 0; c < cells; c++) next[c] = first[c], first[c + 1] += first[c];
    for (int c = 0; c < cells; c++)
        while (next[c] < first[c + 1]) {
            int p = next[c], q = next[cell_of(s->x[p], s->y[p])]++;
            if (p == q) continue;
            float x = s->x[p], y = s->y[p];
            Vec u = momentum(s, p);
            s->x[p] = s->x[q], s->y[p] = s->y[q], set_momentum(s, p, momentum(s, q));
            s->x[q] = x, s->y[q] = y, set_momentum(s, q, u);
        }
}

/* Turns u through an angle whose half has the given tangent, about a random axis across it. */
INTRINSIC Vec deflect(Vec u, float tangent) {
    Vec a = fabsf(u.x) > fabsf(u.z) ? vec(-u.y, u.x, 0) : vec(0, -u.z, u.y), b = cross(u, a);
    float angle = TURN * uniform(), sine = 2 * tangent / (1 + tangent * tangent);
    Vec side = along(times(cosf(angle) / sqrtf(dot(a, a)), a), sinf(angle) / sqrtf(dot(b, b)), b);
    return along(times(1 - tangent * sine, u), sine * sqrtf(dot(u, u)), side);
}

/* Takizuka and Abe's Coulomb collisions of pairs in a cell, each in its centre of momentum. */
void collid(Particles s, IntIn first, SingleIn rate) {
    for (int c = 0; c < nx * ny; c++)
        for (int p = first[c]; p + 1 < first[c + 1]; p += 2) {
            Vec a = momentum(s, p), b = momentum(s, p + 1), total = plus(a, b);
            float energy = lorentz(a) + lorentz(b);
            Vec frame = times(1 / sqrtf(energy * energy - dot(total, total)), total);
            Vec u = boost(a, times(-1, frame));
            float speed = 2 * sqrtf(dot(u, u)) / lorentz(u);
            if (speed < 1e-4f) continue;
            float variance = *rate * dt * (first[c + 1] - first[c]) / (speed * speed * speed);
            u = deflect(u, sqrtf(amin(variance, 1)) * quantile(uniform()));
            set_momentum(s, p, boost(u, frame));
            set_momentum(s, p + 1, boost(times(-1, u), frame));
        }
}
