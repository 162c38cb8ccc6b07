/* Checks of single orbits against their invariants, and of moments against direct sums. */
#include "checks.h"

static void place(float x, float y, Vec u) {
    electrons.count = 1, electrons.ratio = -1, electrons.charge = 0;
    electrons.x[0] = x, electrons.y[0] = y, set_momentum(&electrons, 0, u);
}

static double length(Vec v) { return sqrt(dot(v, v)); }

/* Each mover turns u about a slanted field at the gyrofrequency. */
void check_gyration(Vec u) {
    Vec axis = vec(0.36f, -0.48f, 0.8f), parallel = times(dot(u, axis), axis);
    float strength = 0.2f;
    set_uniform(vec(0, 0, 0), times(strength, axis));
    for (int order = 1; order <= 3; order++) {
        int steps = 6;
        place(nx / 2.0f, ny / 2.0f, u);
        for (int n = 0; n < steps; n++) (order == 1 ? move1 : order == 2 ? move2 : move3)(&electrons);
        float angle = strength * steps * dt / (order == 1 ? 1 : lorentz(u));
        Vec exact = along(along(parallel, cosf(angle), minus(u, parallel)), sinf(angle), cross(axis, u));
        check_error("gyration", length(minus(momentum(&electrons, 0), exact)) / length(u), 1e-3);
    }
}

/* A screw pinch about the middle of the box: E is RADIAL r outwards, and B is TWIST r around and AXIAL along z. */
#define RADIAL 0.05f
#define TWIST 0.3f
#define AXIAL 0.9f

static void set_pinch(void) {
    for (int j = -GUARD; j <= ny + GUARD; j++)
        for (int i = -GUARD; i <= nx + GUARD; i++) {
            float x = i + 0.5f - nx / 2.0f, y = j + 0.5f - ny / 2.0f;
            float f[6] = {RADIAL * x, RADIAL * y, 0, -TWIST * y, TWIST * x, AXIAL};
            for (int c = 0; c < 6; c++) field[c][AT(i, j)] = f[c];
        }
}

/* Energy, and canonical momentum along and about the axis. */
static Vec invariants(void) {
    float x = electrons.x[0] - nx / 2.0f, y = electrons.y[0] - ny / 2.0f, area = (x * x + y * y) / 2;
    Vec u = momentum(&electrons, 0);
    return vec(lorentz(u) + RADIAL * area, u.z + TWIST * area, x * u.y - y * u.x - AXIAL * area);
}

/* The part of the retarded vector potential that lies across the line of sight, negated. */
static Vec far_potential(Vec observer, Vec u) {
    return times(1 / (lorentz(u) - dot(observer, u)), cross(observer, cross(observer, u)));
}

/* By differences along the orbit, with Dirac's form of the reaction. */
static void check_radiation(float h) {
    static const Vec observer = {0.6f, 0.64f, -0.48f};
    Radiation found;
    Vec before = momentum(&electrons, 0);
    trace(&electrons, &h);
    radiat(&electrons, &observer, &found);
    Vec u = momentum(&electrons, 0);
    trace(&electrons, &h);
    Vec after = momentum(&electrons, 0), rate = times(0.5f / h, minus(after, before));
    Vec second = times(1 / (h * h), along(plus(after, before), -2, u));
    float gamma = lorentz(u), gain = dot(u, rate) / gamma;
    Vec dirac = along(along(times(gamma, second), gain, rate), -gamma * (dot(rate, rate) - gain * gain), u);
    check_error("radiation reaction", length(minus(found.reaction, dirac)) / length(dirac), 5e-3);
    Vec change = minus(far_potential(observer, after), far_potential(observer, before));
    Vec far = times(0.5f / h / (1 - dot(observer, u) / gamma), change);
    check_error("far field", length(minus(found.far_field, far)) / length(far), 5e-3);
    check_error("radiated power", found.power / (gamma * gamma * (dot(rate, rate) - gain * gain)) - 1, 5e-3);
    double turning = length(cross(u, rate)) / dot(u, u);
    check_error("critical frequency", found.critical / (1.5 * gamma * gamma * gamma * turning) - 1, 5e-3);
}

/* A guiding centre keeps to its cylinder and winds round it at a steady rate. */
static void check_drift(float parallel, int steps) {
    float h = 0.25f, mu = 0.1f, r = 1.5f, around = TWIST * r, b = sqrtf(around * around + AXIAL * AXIAL);
    place(nx / 2.0f + r, ny / 2.0f, vec(parallel, mu, 0));
    for (int n = 0; n < steps; n++) drift(&electrons, &h);
    float across = (square(parallel * around / b) / r - RADIAL * r - mu * TWIST * around / b) / (b * b);
    float angle = steps * h * (parallel * around / b + across * AXIAL) / r;
    Vec exact = vec(r * cosf(angle), r * sinf(angle), steps * h * (parallel * AXIAL / b - across * around));
    Vec found = vec(electrons.x[0] - nx / 2.0f, electrons.y[0] - ny / 2.0f, electrons.u[2][0]);
    check_error("guiding centre", length(minus(found, exact)), 2e-3);
}

void check_pinch(Vec u, int steps) {
    float h = 0.2f;
    set_pinch();
    place(nx / 2.0f + 1, ny / 2.0f - 0.5f, u);
    Vec initial = invariants();
    for (int n = 0; n < steps; n++) trace(&electrons, &h);
    check_error("orbit invariants", length(minus(invariants(), initial)), 2e-4);
    check_radiation(0.1f);
    check_drift(u.z, steps);
}

/* The axes are orthonormal, and rebuild the pressure from its eigenvalues. */
static void check_principal(const Closure *c) {
    double worst = 0;
    for (int a = 0; a < 3; a++)
        for (int b = 0; b < 3; b++) {
            double pressure = -c->pressure[a][b], unit = -(a == b);
            for (int k = 0; k < 3; k++) {
                pressure += c->principal[k] * c->axes[k][a] * c->axes[k][b];
                unit += c->axes[k][a] * c->axes[k][b];
            }
            worst = worse(worse(worst, pressure / c->pressure[0][0]), unit);
        }
    check_error("principal pressures", worst, 1e-12);
}

void check_moments(void) {
    static double sums[MAX_SIDE * MAX_SIDE][MOMENTS];
    static Closure all;
    moment(&electrons, sums);
    for (int n = 1; n < nx * ny; n++)
        for (int m = 0; m < MOMENTS; m++) sums[0][m] += sums[n][m];
    pressr(sums[0], &all);
    double worst = fabs(all.density / electrons.count - 1);
    double(*p)[3] = all.pressure;
    for (int k = 0; k < 81; k++) {
        int index[4] = {k % 3, k / 3 % 3, k / 9 % 3, k / 27}, a = index[0], b = index[1], c = index[2], d = index[3];
        double normal = p[a][b] * p[c][d] + p[a][c] * p[b][d] + p[a][d] * p[b][c];
        double rest[4] = {0, p[a][b], all.heat[a][b][c], all.kurtosis[a][b][c][d] + normal};
        for (int n = 0; n < electrons.count; n++) {
            double product = 1.0 / electrons.count;
            EACH(m, 0, 4) rest[m] -= product *= electrons.u[index[m]][n] - all.flow[index[m]];
        }
        EACH(m, 0, 4) worst = worse(worst, rest[m]);
    }
    check_error("moments", worst, 1e-7);
    check_principal(&all);
}

/* Sorting and collisions keep energy and momentum, and collisions do change the particles. */
void check_collisions(float rate) {
    static const int relativistic = 1;
    static int first[CELLS];
    static float old[MAX_PARTICLES];
    double before, after, from[3], to[3], change = 0;
    kenerg(&electrons, &relativistic, &before, from);
    psort(&electrons, first);
    check("all are sorted", first[0] == 0 && first[nx * ny] == electrons.count);
    FOR_CELLS(i, j) for (int p = first[i + nx * j]; p < first[i + nx * j + 1]; p++) {
        check("sorted by cell", fabs(electrons.x[p] - i - 0.5) <= 0.5 && fabs(electrons.y[p] - j - 0.5) <= 0.5);
        old[p] = electrons.u[0][p];
    }
    collid(&electrons, first, &rate);
    kenerg(&electrons, &relativistic, &after, to);
    for (int p = 0; p < electrons.count; p++) change = worse(change, electrons.u[0][p] - old[p]);
    check("collisions deflect", change > 1e-3);
    double worst = fabs(after - before);
    for (int c = 0; c < 3; c++) worst = worse(worst, to[c] - from[c]);
    check_error("collisions", worst / before, 1e-5);
}
