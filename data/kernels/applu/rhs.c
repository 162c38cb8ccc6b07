/* The residual: the forcing less the discrete operator, a grid line at a time along each axis.
 *
 * The residual on the boundary is set to zero, which the triangular solves rely on.
 */
#include "gas.h"

INTRINSIC void subtract_flux_differences(int axis, const Vector *restrict line, Vector *restrict out) {
    static Vector flux[MAX_SIDE], potential[MAX_SIDE];
    for (int i = 0; i < size[axis]; i++) {
        const double *state = line[i * STRIDE(axis)];
        Gas gas = gas_at(state);
        convective_flux(state, gas, normal[axis], flux[i]);
        diffusive_potential(state, gas, normal[axis], potential[i]);
    }
    double first = 0.5 / spacing[axis], second = 1 / square(spacing[axis]);
    for (int i = 1; i < size[axis] - 1; i++)
        EACH_COMPONENT(m, out[i * STRIDE(axis)][m] +=
                          second * (potential[i + 1][m] - 2 * potential[i][m] + potential[i - 1][m]) -
                          first * (flux[i + 1][m] - flux[i - 1][m]));
}

/* The fourth difference, as a flux of third differences that stops short of the boundary. */
INTRINSIC void subtract_damping(int axis, const Vector *restrict line, Vector *restrict out) {
    const int step = STRIDE(axis);
    double weight = damping / spacing[axis];
    for (int i = 1; i < size[axis] - 2; i++) {
        const Vector *at = &line[i * step];
        EACH_COMPONENT(m, {
            double third = weight * (at[2 * step][m] - at[-step][m] - 3 * (at[step][m] - at[0][m]));
            out[i * step][m] -= third;
            out[(i + 1) * step][m] += third;
        });
    }
}

INTRINSIC void subtract_operator(int axis) {
    for (int outer = 1; outer < size[OUTER(axis)] - 1; outer++)
        for (int inner = 1; inner < size[INNER(axis)] - 1; inner++) {
            int start = outer * STRIDE(OUTER(axis)) + inner * STRIDE(INNER(axis));
            int end = start + (size[axis] - 1) * STRIDE(axis);
            EACH_COMPONENT(m, residual[start][m] = residual[end][m] = 0);
            subtract_flux_differences(axis, &u[start], &residual[start]);
            if (damping != 0) subtract_damping(axis, &u[start], &residual[start]);
        }
}

void rhs(void) {
    FOR_INTERIOR(size, i, j, k)
        EACH_COMPONENT(m, residual[POINT(i, j, k)][m] = forcing[POINT(i, j, k)][m]);
    subtract_operator(0);
    subtract_operator(1);
    subtract_operator(2);
}
