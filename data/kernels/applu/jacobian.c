/* The blocks of 1 / time_step + the operator's Jacobian, for one plane of the grid.
 *
 * With A = dF/du and N = dW/du, a neighbour's block is +-A / 2h - N / h^2, and a point's own, D, is
 * 1 / time_step + the sum over the axes of 2 N / h^2. The damping is left out, so it is explicit.
 * Each row of blocks is multiplied by D^-1, so that the triangular solves only multiply.
 */
#include "gas.h"

/* N is linear in the symmetric tensor n n', so axes can be weighted and summed before it is formed. */
typedef struct {
    double xx, yy, zz, xy, xz, yz;
} Metric;

INTRINSIC Metric metric(int axis, double weight) {
    const double *n = normal[axis];
    double w = weight / square(spacing[axis]);
    return (Metric){w * n[0] * n[0], w * n[1] * n[1], w * n[2] * n[2],
                    w * n[0] * n[1], w * n[0] * n[2], w * n[1] * n[2]};
}

INTRINSIC Metric sum(Metric a, Metric b) {
    return (Metric){a.xx + b.xx, a.yy + b.yy, a.zz + b.zz, a.xy + b.xy, a.xz + b.xz, a.yz + b.yz};
}

INTRINSIC void set_row(double *row, double a, double b, double c, double d, double e) {
    row[0] = a, row[1] = b, row[2] = c, row[3] = d, row[4] = e;
}

INTRINSIC void set_diffusive(Block block, Gas gas, Metric t) {
    const double *v = gas.v;
    double g = t.xx + t.yy + t.zz, own = diffusion * g;
    double heat = conduction * g * gas.volume, mu = viscosity / 3 * gas.volume;

    /* The derivatives of s by the momenta, and s / rho. */
    double xx = mu * (3 * g + t.xx), yy = mu * (3 * g + t.yy), zz = mu * (3 * g + t.zz);
    double xy = mu * t.xy, xz = mu * t.xz, yz = mu * t.yz;
    double s[3] = {xx * v[0] + xy * v[1] + xz * v[2], xy * v[0] + yy * v[1] + yz * v[2],
                   xz * v[0] + yz * v[1] + zz * v[2]};

    set_row(block[0], own, 0, 0, 0, 0);
    set_row(block[1], -s[0], own + xx, xy, xz, 0);
    set_row(block[2], -s[1], xy, own + yy, yz, 0);
    set_row(block[3], -s[2], xz, yz, own + zz, 0);
    set_row(block[4], heat * (gas.kinetic - gas.internal) - dot(s, v), s[0] - heat * v[0],
            s[1] - heat * v[1], s[2] - heat * v[2], own + heat);
}

/* A is linear in n, so n carries the weight. The entries that are zero in N are assigned. */
INTRINSIC void add_convective(Block block, Gas gas, const double *n) {
    const double *v = gas.v;
    double speed = dot(v, n), enthalpy = GAMMA * gas.internal + gas.kinetic;

    /* The derivatives of the pressure by density, momenta and energy. */
    double by_energy = GAMMA - 1, by_density = by_energy * gas.kinetic;
    double by[3] = {-by_energy * v[0], -by_energy * v[1], -by_energy * v[2]};

    block[0][1] = n[0];
    block[0][2] = n[1];
    block[0][3] = n[2];

    block[1][0] += n[0] * by_density - v[0] * speed;
    block[1][1] += n[0] * by[0] + v[0] * n[0] + speed;
    block[1][2] += n[0] * by[1] + v[0] * n[1];
    block[1][3] += n[0] * by[2] + v[0] * n[2];
    block[1][4] = n[0] * by_energy;

    block[2][0] += n[1] * by_density - v[1] * speed;
    block[2][1] += n[1] * by[0] + v[1] * n[0];
    block[2][2] += n[1] * by[1] + v[1] * n[1] + speed;
    block[2][3] += n[1] * by[2] + v[1] * n[2];
    block[2][4] = n[1] * by_energy;

    block[3][0] += n[2] * by_density - v[2] * speed;
    block[3][1] += n[2] * by[0] + v[2] * n[0];
    block[3][2] += n[2] * by[1] + v[2] * n[1];
    block[3][3] += n[2] * by[2] + v[2] * n[2] + speed;
    block[3][4] = n[2] * by_energy;

    block[4][0] += speed * (by_density - enthalpy);
    block[4][1] += speed * by[0] + enthalpy * n[0];
    block[4][2] += speed * by[1] + enthalpy * n[1];
    block[4][3] += speed * by[2] + enthalpy * n[2];
    block[4][4] += speed * GAMMA;
}

/* D is lower triangular but for the momenta, where it is symmetric and positive definite. */
INTRINSIC void invert_own(Block inverse, Gas gas, Metric all_axes) {
    Block d;
    set_diffusive(d, gas, all_axes);
    EACH_COMPONENT(m, d[m][m] += 1 / time_step);

    double xx = d[2][2] * d[3][3] - d[2][3] * d[2][3], xy = d[1][3] * d[2][3] - d[1][2] * d[3][3];
    double yy = d[1][1] * d[3][3] - d[1][3] * d[1][3], xz = d[1][2] * d[2][3] - d[1][3] * d[2][2];
    double zz = d[1][1] * d[2][2] - d[1][2] * d[1][2], yz = d[1][2] * d[1][3] - d[1][1] * d[2][3];
    double scale = 1 / (d[1][1] * xx + d[1][2] * xy + d[1][3] * xz);
    double x[3] = {scale * xx, scale * xy, scale * xz}, y[3] = {scale * xy, scale * yy, scale * yz};
    double z[3] = {scale * xz, scale * yz, scale * zz};

    double first = 1 / d[0][0], last = 1 / d[4][4];
    double column[3] = {-first * d[1][0], -first * d[2][0], -first * d[3][0]};
    double row[3] = {-last * d[4][1], -last * d[4][2], -last * d[4][3]};
    double corner[3] = {dot(x, column), dot(y, column), dot(z, column)};
    set_row(inverse[0], first, 0, 0, 0, 0);
    set_row(inverse[1], corner[0], x[0], x[1], x[2], 0);
    set_row(inverse[2], corner[1], y[0], y[1], y[2], 0);
    set_row(inverse[3], corner[2], z[0], z[1], z[2], 0);
    set_row(inverse[4], dot(row, corner) - last * d[4][0] * first, dot(row, x), dot(row, y),
            dot(row, z), last);
}

/* A row of D^-1, less its last entry, times column m of a block. */
INTRINSIC double leading_product(const double *row, Block block, int m) {
    return row[0] * block[0][m] + row[1] * block[1][m] + row[2] * block[2][m] + row[3] * block[3][m];
}

INTRINSIC void set_neighbour(Block out, Block inverse, int point, int axis, int side) {
    Gas gas = gas_at(u[point + side * STRIDE(axis)]);
    double weight = 0.5 * side / spacing[axis];
    double n[3] = {weight * normal[axis][0], weight * normal[axis][1], weight * normal[axis][2]};
    Block block;
    set_diffusive(block, gas, metric(axis, -1));
    add_convective(block, gas, n);
    EACH_COMPONENT(m, {
        out[0][m] = inverse[0][0] * block[0][m];
        out[1][m] = leading_product(inverse[1], block, m);
        out[2][m] = leading_product(inverse[2], block, m);
        out[3][m] = leading_product(inverse[3], block, m);
        out[4][m] = leading_product(inverse[4], block, m) + inverse[4][4] * block[4][m];
    });
}

INTRINSIC void set_point(int i, int j, int k, int side, Block inverse) {
    int at = POINT(i, j, 0), point = POINT(i, j, k);
    invert_own(inverse, gas_at(u[point]), sum(sum(metric(0, 2), metric(1, 2)), metric(2, 2)));
    set_neighbour(neighbour[0][at], inverse, point, 0, side);
    set_neighbour(neighbour[1][at], inverse, point, 1, side);
    set_neighbour(neighbour[2][at], inverse, point, 2, side);
}

/* D^-1 and D^-1 L. */
void jacld(IntIn k) {
    FOR_INNER_PLANE(size, i, j) set_point(i, j, *k, -1, own_inverse[POINT(i, j, 0)]);
}

/* D^-1 U. */
void jacu(IntIn k) {
    Block inverse;
    FOR_INNER_PLANE(size, i, j) set_point(i, j, *k, +1, inverse);
}
