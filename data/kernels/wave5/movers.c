/* One step of the particles: gather the fields, push, move and deposit.
 *
 * The currents conserve the charge of the same order exactly. `pbound` must follow each mover.
 */
#include "spline.h"

/* Boris's rotation, by twice the angle whose tangent is t. */
INTRINSIC Vec rotate(Vec u, Vec t) { return along(u, 2 / (1 + dot(t, t)), cross(plus(u, cross(u, t)), t)); }

/* The Lorentz factor of the u that solves u = w + u x tau / gamma. */
INTRINSIC float implicit_gamma(Vec w, Vec tau) {
    float tau2 = dot(tau, tau), parallel = dot(w, tau), sigma = 1 + dot(w, w) - tau2;
    return sqrtf((sigma + sqrtf(sigma * sigma + 4 * (tau2 + parallel * parallel))) / 2);
}

/* Higuera and Cary's push, which keeps volume in phase space. h is half the step times charge over mass. */
INTRINSIC Vec higuera_cary(Vec u, Felt f, float h) {
    Vec tau = times(h, f.b), w = along(u, h, f.e), t = times(1 / implicit_gamma(w, tau), tau);
    /* The tangent's series takes out the lag in gyrophase. */
    float t2 = dot(t, t);
    return along(rotate(w, times(1 + t2 * (1.0f / 3 + t2 * (2.0f / 15)), t)), h, f.e);
}

/* Vay's push, which keeps the E x B drift at any speed. */
INTRINSIC Vec vay(Vec u, Felt f, float h) {
    Vec tau = times(h, f.b), w = along(along(u, 2 * h, f.e), 1 / lorentz(u), cross(u, tau));
    Vec t = times(1 / implicit_gamma(w, tau), tau);
    return times(1 / (1 + dot(t, t)), plus(along(w, dot(w, t), t), cross(w, t)));
}

/* A path ends where it meets a conductor. */
INTRINSIC void advance(Species *s, int p, Vec v) {
    float x = s->x[p] + dt * v.x;
    s->x[p] = wall == CONDUCTOR ? amax(0, amin(x, nx)) : x;
    s->y[p] += dt * v.y;
}

/* The current of a linear shape along a straight path within the cell (i, j). */
INTRINSIC void segment(float i, float j, float x0, float y0, float x1, float y1, float rate, float out_of_plane) {
    int n = AT((int)i, (int)j);
    float dx = x1 - x0, dy = y1 - y0, x = (x0 + x1) / 2 - i, y = (y0 + y1) / 2 - j, twist = dx * dy / 12;
    deposit[JX][n] += rate * dx * (1 - y), deposit[JX][n + PITCH] += rate * dx * y;
    deposit[JY][n] += rate * dy * (1 - x), deposit[JY][n + 1] += rate * dy * x;
    deposit[JZ][n] += out_of_plane * ((1 - x) * (1 - y) + twist);
    deposit[JZ][n + 1] += out_of_plane * (x * (1 - y) - twist);
    deposit[JZ][n + PITCH] += out_of_plane * ((1 - x) * y - twist);
    deposit[JZ][n + PITCH + 1] += out_of_plane * (x * y + twist);
}

/* Linear shapes, Boris's push without relativity, and Villasenor and Buneman's current. */
void move1(Particles s) {
    float h = s->ratio * dt / 2, rate = s->charge / dt;
    for (int p = 0; p < s->count; p++) {
        float x0 = s->x[p], y0 = s->y[p];
        Felt f = gather(1, 0, x0, y0);
        Vec v = along(rotate(along(momentum(s, p), h, f.e), times(h, f.b)), h, f.e);
        set_momentum(s, p, v);
        advance(s, p, v);
        float x1 = s->x[p], y1 = s->y[p], i0 = floorf(x0), j0 = floorf(y0), i1 = floorf(x1), j1 = floorf(y1);
        float dx = x1 - x0, dy = y1 - y0, out_of_plane = s->charge * v.z;

        /* The parts of the step at which the path leaves its column and its row, or 1 if it does not. */
        float tx = i0 == i1 ? 1 : (amax(i0, i1) - x0) / dx, ty = j0 == j1 ? 1 : (amax(j0, j1) - y0) / dy;
        float early = amin(tx, ty), late = amax(tx, ty);
        float xa = x0 + early * dx, ya = y0 + early * dy, xb = x0 + late * dx, yb = y0 + late * dy;
        segment(i0, j0, x0, y0, xa, ya, rate, out_of_plane * early);
        if (early < late)
            segment(tx < ty ? i1 : i0, tx < ty ? j0 : j1, xa, ya, xb, yb, rate, out_of_plane * (late - early));
        if (late < 1) segment(i1, j1, xb, yb, x1, y1, rate, out_of_plane * (1 - late));
    }
}

/* The mean and the change of a shape over a move, on order + 3 nodes. Returns the first of them. */
INTRINSIC int sweep(int order, float from, float to, float *mean, float *change) {
    Spline a, b;
    spline(order, from, &a), spline(order, to, &b);
    int shift = b.first - a.first;
    EACH(k, 0, order + 3) {
        float before = k >= 1 && k <= order + 1 ? a.weight[k - 1] : 0, after = 0;
        EACH(m, 0, order + 1) if (k - m >= 0 && k - m <= 2 && shift == k - m - 1) after = b.weight[m];
        mean[k] = (before + after) / 2, change[k] = after - before;
    }
    return a.first - 1;
}

/* Esirkepov's decomposition of the change in charge into currents. */
INTRINSIC void esirkepov(int order, float x0, float y0, float x1, float y1, float q, float vz) {
    float sx[6], dx[6], sy[6], dy[6], flux_x = 0, flux_y = 0, rate = q / dt;
    int n = AT(sweep(order, x0, x1, sx, dx), sweep(order, y0, y1, sy, dy));
    EACH(k, 0, order + 2) {
        flux_x -= rate * dx[k], flux_y -= rate * dy[k];
        EACH(m, 0, order + 3) {
            deposit[JX][n + k + PITCH * m] += flux_x * sy[m];
            deposit[JY][n + m + PITCH * k] += flux_y * sx[m];
        }
    }
    EACH(j, 0, order + 3) EACH(i, 0, order + 3)
        deposit[JZ][n + i + PITCH * j] += q * vz * sy[j] * sx[i] + q * vz / 12 * dy[j] * dx[i];
}

/* Quadratic shapes and Higuera and Cary's push. */
void move2(Particles s) {
    float h = s->ratio * dt / 2;
    for (int p = 0; p < s->count; p++) {
        float x = s->x[p], y = s->y[p];
        Vec u = higuera_cary(momentum(s, p), gather(2, 1, x, y), h), v = times(1 / lorentz(u), u);
        set_momentum(s, p, u);
        advance(s, p, v);
        esirkepov(2, x, y, s->x[p], s->y[p], s->charge, v.z);
    }
}

/* Cubic shapes and Vay's push. */
void move3(Particles s) {
    for (int p = 0; p < s->count; p++) {
        float x = s->x[p], y = s->y[p];
        Vec u = vay(momentum(s, p), gather(3, 2, x, y), s->ratio * dt / 2), v = times(1 / lorentz(u), u);
        set_momentum(s, p, u);
        advance(s, p, v);
        esirkepov(3, x, y, s->x[p], s->y[p], s->charge, v.z);
    }
}

/* Electrostatic, with quadratic shapes and without relativity. It deposits charge, not current. */
void movees(Particles s) {
    for (int p = 0; p < s->count; p++) {
        Vec v = along(momentum(s, p), s->ratio * dt, gather(2, 1, s->x[p], s->y[p]).e);
        set_momentum(s, p, v);
        advance(s, p, v);
        scatter(2, s->x[p], s->y[p], s->charge, deposit[RHO]);
    }
}

void charge(ParticlesIn s, IntIn order) {
    for (int p = 0; p < s->count; p++)
        if (*order == 1) scatter(1, s->x[p], s->y[p], s->charge, deposit[RHO]);
        else if (*order == 2) scatter(2, s->x[p], s->y[p], s->charge, deposit[RHO]);
        else scatter(3, s->x[p], s->y[p], s->charge, deposit[RHO]);
}
