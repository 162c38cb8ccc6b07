/* Solves one flow in the unit box and compares it with the manufactured solution.
 *
 * A coarse grid's truncation error could hide a wrong term, and a wrong Jacobian may only slow
 * convergence. So two sharper checks come first, on grids of a few points.
 *
 * Input: points on each axis; shear, viscosity, conduction, diffusion, damping; time step, omega,
 * reduction, most steps, steps between tests; the low and the high point of pintgr's box on each axis.
 */
#include "applu.h"
#include "driver.h"

int size[3];
double spacing[3], normal[3][3];
double viscosity, conduction, diffusion, damping, time_step;
Vector u[POINTS], forcing[POINTS], residual[POINTS];
Block own_inverse[PLANE], neighbour[3][PLANE];

/* Subsonic, with density and pressure well above zero throughout the unit box. */
Shape shape[5] = {
    {{{1.0, 0.3, -0.2}, {1.0, -0.2, 0.25}, {1.1, 0.2, -0.3}}, 0.03, {1.0, 0.6, -0.8}, 0.3},
    {{{0.4, 0.3, -0.25}, {1.0, 0.4, -0.3}, {1.0, -0.2, 0.35}}, 0.04, {0.7, -1.1, 0.5}, 1.1},
    {{{-0.3, 0.2, -0.15}, {1.0, 0.5, -0.6}, {1.0, 0.3, -0.2}}, 0.03, {-0.9, 0.8, 1.2}, 2.0},
    {{{0.2, -0.1, 0.2}, {1.0, -0.3, 0.5}, {1.0, 0.6, -0.4}}, 0.05, {0.5, 1.0, 0.9}, -0.7},
    {{{2.5, 0.4, -0.5}, {1.0, 0.15, -0.1}, {1.0, -0.1, 0.2}}, 0.06, {1.2, -0.5, 0.7}, 0.5},
};

static void set_grid(const int *points, double length) {
    for (int axis = 0; axis < 3; axis++) {
        size[axis] = points[axis];
        spacing[axis] = length / (points[axis] - 1);
    }
    setbv();
    erhs();
}

/* The scale of the truncation error. */
static double mean_square_spacing(void) {
    return (square(spacing[0]) + square(spacing[1]) + square(spacing[2])) / 3;
}

static void check_norm(const char *label, const Vector norm, double bound) {
    for (int m = 0; m < 5; m++) check_error(label, norm[m], bound);
}

/* Adds a quarter of the manufactured solution's flux and pressure at x. */
static void add_gauss_point(const double *x, const double *n, Vector flux, double *pressure) {
    Vector s;
    exact(&x[0], &x[1], &x[2], s);
    double p = (GAMMA - 1) * (s[4] - (square(s[1]) + square(s[2]) + square(s[3])) / (2 * s[0]));
    double speed = (s[1] * n[0] + s[2] * n[1] + s[3] * n[2]) / s[0];
    for (int m = 0; m < 5; m++) flux[m] += (s[m] * speed + p * (m == 0 ? 0 : m == 4 ? speed : n[m - 1])) / 4;
    *pressure += p / 4;
}

/* Compares each face's means with Gauss's two-point rule on the manufactured solution. */
static void check_surface(const int *low, const int *high) {
    static Surface surface;
    pintgr(low, high, surface);
    double worst = 0, total = 0, offset = 0.5 / sqrt(3.0);
    for (int axis = 0; axis < 3; axis++)
        for (int side = 0; side < 2; side++) {
            int a = INNER(axis), b = OUTER(axis);
            double width = (high[a] - low[a]) * spacing[a], height = (high[b] - low[b]) * spacing[b];
            double x[3], pressure = -surface[axis][side].pressure / (width * height);
            Vector flux;
            for (int m = 0; m < 5; m++) flux[m] = -surface[axis][side].flux[m] / (width * height);
            x[axis] = (side ? high : low)[axis] * spacing[axis];
            for (int node = 0; node < 4; node++) {
                x[a] = low[a] * spacing[a] + width * (0.5 + (node % 2 ? offset : -offset));
                x[b] = low[b] * spacing[b] + height * (0.5 + (node / 2 ? offset : -offset));
                add_gauss_point(x, normal[axis], flux, &pressure);
            }
            worst = worse(worst, pressure);
            for (int m = 0; m < 5; m++) worst = worse(worst, flux[m]);
            total += surface[axis][side].pressure;
        }
    print_real("pressure integral", total);
    check_error("surface error", worst, mean_square_spacing());
}

/* In a tiny box truncation all but vanishes, so the manufactured solution leaves no residual. */
static void check_consistency(void) {
    static const int probe[3] = {4, 4, 4}, low[3] = {0, 1, 0}, high[3] = {3, 2, 2};
    Vector norm;
    set_grid(probe, 1e-3);
    FOR_INTERIOR(size, i, j, k) {
        double x = i * spacing[0], y = j * spacing[1], z = k * spacing[2];
        exact(&x, &y, &z, u[POINT(i, j, k)]);
    }
    rhs();
    l2norm(size, residual, norm);
    check_norm("truncation", norm, 1e-6);
    check_surface(low, high);
}

/* Differences the residual at the point (1, 1, 1) by u at `offset` from it. Returns how far D^-1
 * times that is from `block`, or from the identity if there is none. */
static double block_error(Block block, int offset) {
    const int point = POINT(1, 1, 1);
    const double nudge = 1e-7;
    double worst = 0;
    Vector before;
    rhs();
    for (int m = 0; m < 5; m++) before[m] = residual[point][m];
    for (int column = 0; column < 5; column++) {
        double saved = u[point + offset][column];
        u[point + offset][column] += nudge;
        rhs();
        u[point + offset][column] = saved;
        for (int row = 0; row < 5; row++) {
            const double *inverse = own_inverse[POINT(1, 1, 0)][row];
            double error = block ? block[row][column] : (row == column) - inverse[column] / time_step;
            for (int m = 0; m < 5; m++) error -= inverse[m] * (before[m] - residual[point][m]) / nudge;
            worst = worse(worst, error);
        }
    }
    return worst;
}

/* One interior point keeps the differencing cheap, and leaves no room for the explicit damping. */
static void check_jacobian(void) {
    static const int probe[3] = {3, 3, 3};
    int k = 1, at = POINT(1, 1, 0);
    double worst = 0;
    set_grid(probe, 1);
    setiv();
    for (int side = -1; side <= 1; side += 2) {
        (side < 0 ? jacld : jacu)(&k);
        for (int axis = 0; axis < 3; axis++)
            worst = worse(worst, block_error(neighbour[axis][at], side * STRIDE(axis)));
    }
    worst = worse(worst, block_error(0, 0));
    check_error("Jacobian error", worst, 1e-6);
}

static void check_steady_state(void) {
    double omega = input_real("omega", 0.5, 1.5), reduction = input_real("reduction", 1e-10, 1e-3);
    int max_steps = input_int("most steps", 1, 1000), test_every = input_int("test every", 1, 1000);
    int steps, where[5];
    Vector initial, norm, largest;
    setiv();
    error(norm);
    check_norm("initial error", norm, 0.1);
    double initial_error = norm[4];
    rhs();
    l2norm(size, residual, initial);
    ssor(&omega, &reduction, &max_steps, &test_every, &steps, norm);
    print_int("steps", steps);

    maxnorm(size, residual, largest, where);
    for (int m = 0; m < 5; m++) {
        check_error("residual", norm[m], reduction * initial[m]);
        double worst = 0, squares = 0;
        int points = 0;
        FOR_INTERIOR(size, i, j, k) {
            worst = worse(worst, residual[POINT(i, j, k)][m]);
            squares += square(residual[POINT(i, j, k)][m]);
            points++;
        }
        check("the maximum norm", largest[m] == worst && fabs(residual[where[m]][m]) == worst);
        check("the mean square", fabs(square(norm[m]) * points - squares) <= 1e-12 * squares);
    }
    error(norm);
    check_norm("error", norm, 0.05 * mean_square_spacing());
    check("the steps reduce the error", norm[4] < 0.1 * initial_error);
}

void _start(void) {
    int points[3], low[3], high[3];
    for (int axis = 0; axis < 3; axis++) points[axis] = input_int("points", 4, MAX_SIDE);
    double shear = input_real("shear", -0.3, 0.3);
    for (int axis = 0; axis < 3; axis++) {
        normal[axis][axis] = 1;
        normal[axis][(axis + 1) % 3] = shear;
        normal[axis][(axis + 2) % 3] = -shear / 2;
    }
    viscosity = input_real("viscosity", 0, 1);
    conduction = input_real("conduction", 0, 1);
    diffusion = input_real("diffusion", 0.2, 1);
    damping = input_real("damping", 0, 0.05);
    time_step = input_real("time step", 1e-2, 1e6);

    check_consistency();
    check_jacobian();
    set_grid(points, 1);
    check_steady_state();
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = input_int("low point", 0, size[axis] - 2);
        high[axis] = input_int("high point", low[axis] + 1, size[axis] - 1);
    }
    check_surface(low, high);
}
