/* The pressure and the convective flux F, integrated over each face of the box of grid points from
 * `low` to `high`. Each cell of a face counts the mean of its four corners (the trapezoidal rule).
 */
#include "gas.h"

INTRINSIC void add_corner(int point, int axis, double *pressure, Vector total) {
    Vector flux;
    Gas gas = gas_at(u[point]);
    convective_flux(u[point], gas, normal[axis], flux);
    *pressure += gas.pressure;
    EACH_COMPONENT(m, total[m] += flux[m]);
}

INTRINSIC void integrate_face(IntIn low, IntIn high, int axis, int side, Surface surface) {
    const int across = STRIDE(INNER(axis)), up = STRIDE(OUTER(axis));
    int face = (side ? high : low)[axis] * STRIDE(axis);
    double pressure = 0;
    Vector total;
    EACH_COMPONENT(m, total[m] = 0);
    for (int outer = low[OUTER(axis)]; outer < high[OUTER(axis)]; outer++)
        for (int inner = low[INNER(axis)]; inner < high[INNER(axis)]; inner++) {
            int corner = face + outer * up + inner * across;
            add_corner(corner, axis, &pressure, total);
            add_corner(corner + across, axis, &pressure, total);
            add_corner(corner + up, axis, &pressure, total);
            add_corner(corner + across + up, axis, &pressure, total);
        }
    double weight = 0.25 * spacing[INNER(axis)] * spacing[OUTER(axis)];
    surface[axis][side].pressure = weight * pressure;
    EACH_COMPONENT(m, surface[axis][side].flux[m] = weight * total[m]);
}

void pintgr(IntIn low, IntIn high, Surface surface) {
    integrate_face(low, high, 0, 0, surface);
    integrate_face(low, high, 0, 1, surface);
    integrate_face(low, high, 1, 0, surface);
    integrate_face(low, high, 1, 1, surface);
    integrate_face(low, high, 2, 0, surface);
    integrate_face(low, high, 2, 1, surface);
}
