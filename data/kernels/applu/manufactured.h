/* The manufactured solution, in dual numbers, which carry its slope along one axis. */
#include "applu.h"

typedef struct {
    double value, slope;
} Dual;

INTRINSIC Dual plus(Dual a, Dual b) { return (Dual){a.value + b.value, a.slope + b.slope}; }
INTRINSIC Dual scaled(double a, Dual b) { return (Dual){a * b.value, a * b.slope}; }

INTRINSIC Dual times(Dual a, Dual b) {
    return (Dual){a.value * b.value, a.slope * b.value + a.value * b.slope};
}

INTRINSIC Dual over(Dual a, Dual b) {
    double quotient = a.value / b.value;
    return (Dual){quotient, (a.slope - quotient * b.slope) / b.value};
}

INTRINSIC Dual quadratic(const double *c, double x) {
    return (Dual){c[0] + x * (c[1] + x * c[2]), c[1] + 2 * x * c[2]};
}

INTRINSIC Dual manufactured(const Shape *s, const double *x, int axis) {
    double across = quadratic(s->quadratic[INNER(axis)], x[INNER(axis)]).value *
                    quadratic(s->quadratic[OUTER(axis)], x[OUTER(axis)]).value;
    double angle = s->phase + s->wave_number[OUTER(axis)] * x[OUTER(axis)] +
                   s->wave_number[INNER(axis)] * x[INNER(axis)] + s->wave_number[axis] * x[axis];
    Dual wave = {sin(angle), s->wave_number[axis] * cos(angle)};
    return plus(scaled(across, quadratic(s->quadratic[axis], x[axis])), scaled(s->amplitude, wave));
}
