/* Test particles, which feel a static field and do not act on it. They must stay inside the box.
 *
 * Here position and momentum are at the same time.
 */
#include "spline.h"

/* A point of phase space, or its rate of change. */
typedef struct {
    float x, y;
    Vec u;
} Phase;

INTRINSIC Phase ahead(Phase a, float h, Phase rate) {
    return (Phase){a.x + h * rate.x, a.y + h * rate.y, along(a.u, h, rate.u)};
}

INTRINSIC Phase newton(Phase a, float ratio) {
    Felt f = gather(3, 3, a.x, a.y);
    Vec v = times(1 / lorentz(a.u), a.u);
    return (Phase){v.x, v.y, times(ratio, plus(f.e, cross(v, f.b)))};
}

/* The relativistic orbit, by the classical Runge-Kutta formula. */
void trace(Particles s, SingleIn step) {
    float h = *step;
    for (int p = 0; p < s->count; p++) {
        Phase a = {s->x[p], s->y[p], momentum(s, p)};
        Phase k1 = newton(a, s->ratio), k2 = newton(ahead(a, h / 2, k1), s->ratio);
        Phase k3 = newton(ahead(a, h / 2, k2), s->ratio), k4 = newton(ahead(a, h, k3), s->ratio);
        a = ahead(a, h / 6, ahead(ahead(k1, 1, k4), 2, ahead(k2, 1, k3)));
        s->x[p] = a.x, s->y[p] = a.y, set_momentum(s, p, a.u);
    }
}

/* Northrop's equations: motion along the field, and the electric, gradient and curvature drifts. */
INTRINSIC Phase northrop(Phase a, float ratio) {
    Felt f, by_x, by_y;
    gather_slopes(a.x, a.y, &f, &by_x, &by_y);
    float inverse = 1 / sqrtf(dot(f.b, f.b)), parallel = a.u.x, mu = a.u.y;
    Vec b = times(inverse, f.b), gradient = vec(dot(b, by_x.b), dot(b, by_y.b), 0);
    Vec bend = along(times(b.x, by_x.b), b.y, by_y.b), curvature = times(inverse, along(bend, -dot(b, bend), b));
    Vec force = along(times(ratio, f.e), -mu, gradient);
    Vec v = along(times(parallel, b), inverse / ratio, cross(along(force, -parallel * parallel, curvature), b));
    return (Phase){v.x, v.y, vec(dot(force, b), 0, v.z)};
}

/* Guiding centres, by the midpoint rule. Their u is parallel speed, magnetic moment over mass, and z. */
void drift(Particles s, SingleIn step) {
    for (int p = 0; p < s->count; p++) {
        Phase a = {s->x[p], s->y[p], momentum(s, p)};
        a = ahead(a, *step, northrop(ahead(a, *step / 2, northrop(a, s->ratio)), s->ratio));
        s->x[p] = a.x, s->y[p] = a.y, set_momentum(s, p, a.u);
    }
}

/* Landau and Lifshitz's reaction and Lienard's field and power. `observer` is a unit vector. */
void radiat(ParticlesIn s, const Vec *restrict observer, Radiation *restrict out) {
    for (int p = 0; p < s->count; p++) {
        Felt f, by_x, by_y;
        gather_slopes(s->x[p], s->y[p], &f, &by_x, &by_y);
        float gamma = lorentz(momentum(s, p));
        Vec v = times(1 / gamma, momentum(s, p)), pull = plus(f.e, cross(v, f.b));
        Vec e_rate = along(times(v.x, by_x.e), v.y, by_y.e), b_rate = along(times(v.x, by_x.b), v.y, by_y.b);
        float work = dot(v, f.e);
        Vec drag = along(along(cross(pull, f.b), work, f.e), -gamma * gamma * (dot(pull, pull) - work * work), v);
        out[p].reaction = times(s->ratio, along(times(s->ratio, drag), gamma, plus(e_rate, cross(v, b_rate))));

        Vec a = times(s->ratio / gamma, along(pull, -work, v)), bend = cross(v, a);
        float doppler = 1 - dot(*observer, v), cube = gamma * gamma * gamma;
        out[p].far_field = times(1 / (doppler * doppler * doppler), cross(*observer, cross(minus(*observer, v), a)));
        out[p].power = cube * cube * (dot(a, a) - dot(bend, bend));
        out[p].critical = dot(v, v) > 0 ? 1.5f * cube * sqrtf(dot(bend, bend)) / dot(v, v) : 0;
    }
}
