/* The forcing under which the manufactured solution holds: the balance of its true fluxes across
 * the faces of each point's cell.
 *
 * The fluxes are differentiated analytically and share no code with `rhs`, so each tests the other.
 */
#include "manufactured.h"

/* F - dW/dx at x. */
INTRINSIC void true_flux(const double *x, int axis, Real flux) {
    const double *n = normal[axis];
    double g = n[0] * n[0] + n[1] * n[1] + n[2] * n[2];
    Dual state[5];
    EACH_COMPONENT(m, state[m] = manufactured(&shape[m], x, axis));

    Dual vx = over(state[1], state[0]), vy = over(state[2], state[0]), vz = over(state[3], state[0]);
    Dual speed = plus(plus(scaled(n[0], vx), scaled(n[1], vy)), scaled(n[2], vz));
    Dual kinetic = scaled(0.5, plus(plus(times(vx, vx), times(vy, vy)), times(vz, vz)));
    Dual internal = plus(over(state[4], state[0]), scaled(-1, kinetic));
    double pressure = (GAMMA - 1) * state[0].value * internal.value;

    double stress_x = viscosity * (g * vx.slope + n[0] * speed.slope / 3);
    double stress_y = viscosity * (g * vy.slope + n[1] * speed.slope / 3);
    double stress_z = viscosity * (g * vz.slope + n[2] * speed.slope / 3);
    double work = stress_x * vx.value + stress_y * vy.value + stress_z * vz.value;

    EACH_COMPONENT(m, flux[m] = state[m].value * speed.value - diffusion * g * state[m].slope);
    flux[1] += pressure * n[0] - stress_x;
    flux[2] += pressure * n[1] - stress_y;
    flux[3] += pressure * n[2] - stress_z;
    flux[4] += pressure * speed.value - work - conduction * g * internal.slope;
}

INTRINSIC void add_flux_balance(int axis) {
    static Vector flux[MAX_SIDE];
    double x[3], h = spacing[axis];
    for (int outer = 1; outer < size[OUTER(axis)] - 1; outer++) {
        x[OUTER(axis)] = outer * spacing[OUTER(axis)];
        for (int inner = 1; inner < size[INNER(axis)] - 1; inner++) {
            x[INNER(axis)] = inner * spacing[INNER(axis)];
            for (int face = 0; face < size[axis] - 1; face++) {
                x[axis] = (face + 0.5) * h;
                true_flux(x, axis, flux[face]);
            }
            Vector *line = &forcing[outer * STRIDE(OUTER(axis)) + inner * STRIDE(INNER(axis))];
            for (int i = 1; i < size[axis] - 1; i++)
                EACH_COMPONENT(m, line[i * STRIDE(axis)][m] += (flux[i][m] - flux[i - 1][m]) / h);
        }
    }
}

void erhs(void) {
    FOR_INTERIOR(size, i, j, k) EACH_COMPONENT(m, forcing[POINT(i, j, k)][m] = 0);
    add_flux_balance(0);
    add_flux_balance(1);
    add_flux_balance(2);
}
