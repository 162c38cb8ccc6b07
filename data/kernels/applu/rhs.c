/* The residual: the forcing less the discrete operator, a grid line at a time along each axis.
 *
 * The residual on the boundary is set to zero, which the triangular solves rely on.
 */
#include "gas.h"

#define SENSOR_GAIN 0.25

/* Along the current line, for the damping. */
static double pressure[MAX_SIDE], wave_speed[MAX_SIDE];

INTRINSIC void subtract_flux_differences(int axis, const Vector *restrict line, Vector *restrict out) {
    static Vector flux[MAX_SIDE], potential[MAX_SIDE];
    for (int i = 0; i < size[axis]; i++) {
        const double *state = line[i * STRIDE(axis)];
        Gas gas = gas_at(state);
        convective_flux(state, gas, normal[axis], flux[i]);
        diffusive_potential(state, gas, normal[axis], potential[i]);
        pressure[i] = gas.pressure;
        wave_speed[i] = fabs(dot(gas.v, normal[axis])) +
                        sqrt(GAMMA * gas.pressure * gas.volume * dot(normal[axis], normal[axis]));
    }
    double first = 0.5 / spacing[axis], second = 1 / square(spacing[axis]);
    for (int i = 1; i < size[axis] - 1; i++)
        EACH_COMPONENT(m, out[i * STRIDE(axis)][m] +=
                          second * (potential[i + 1][m] - 2 * potential[i][m] + potential[i - 1][m]) -
                          first * (flux[i + 1][m] - flux[i - 1][m]));
}

/* Scalar dissipation (Jameson, Schmidt and Turkel), across the faces between interior points: a
 * fourth difference where the pressure is smooth, giving way to a second where it is not. */
INTRINSIC void subtract_damping(int axis, const Vector *restrict line, Vector *restrict out) {
    static double sensor[MAX_SIDE];
    const int step = STRIDE(axis);
    for (int i = 1; i < size[axis] - 1; i++) {
        double sides = pressure[i - 1] + pressure[i + 1];
        sensor[i] = fabs(sides - 2 * pressure[i]) / (sides + 2 * pressure[i]);
    }
    for (int i = 1; i < size[axis] - 2; i++) {
        double scale = 0.5 * (wave_speed[i] + wave_speed[i + 1]) / spacing[axis];
        double rough = SENSOR_GAIN * dmax(sensor[i], sensor[i + 1]), smooth = dmax(0, damping - rough);
        const Vector *at = &line[i * step];
        EACH_COMPONENT(m, {
            double first = at[step][m] - at[0][m], third = at[2 * step][m] - at[-step][m] - 3 * first;
            double damped = scale * (smooth * third - rough * first);
            out[i * step][m] -= damped;
            out[(i + 1) * step][m] += damped;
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
