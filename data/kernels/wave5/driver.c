/* Checks the parts one by one, and then runs three plasmas, one with each order of particle shape.
 *
 * Input: cells in x and y, time step, seed; the number of transforms and their lengths; a light wave's
 * modes in x and y, and its steps; the direction of a pulse and the depth of the matched layer; a test
 * particle's momentum and steps; particles in a cell, plasma frequency, thermal speed, flow, smoothing,
 * collision rate; for each plasma its walls (0 periodic, 1 mirrors, 2 conductors), its steps, and the
 * particles that conductors emit in a step.
 */
#include "checks.h"

int nx, ny;
Wall wall;
float dt;
unsigned seed;
Plan plan_x, plan_y;
Grid field[6], source[4];
double deposit[4][CELLS], potential[CELLS];
Species electrons;

static int per_cell;
static float frequency, thermal, flow[3], smoothing, background;
static double deposited[4];

void set_uniform(Vec e, Vec b) {
    float f[6] = {e.x, e.y, e.z, b.x, b.y, b.z};
    for (int j = -GUARD; j <= ny + GUARD; j++)
        for (int i = -GUARD; i <= nx + GUARD; i++) EACH(c, 0, 6) field[c][AT(i, j)] = f[c];
}

void set_box(int columns, int rows, Wall kind) {
    int factored_x, factored_y;
    nx = columns, ny = rows, wall = kind;
    fftini(&nx, &plan_x, &factored_x), fftini(&ny, &plan_y, &factored_y);
    if (!factored_x || !factored_y) stop(2, "input out of range: ", "a side has a prime factor above 7");
    set_uniform(vec(0, 0, 0), vec(0, 0, 0));
    FOR_NODES(i, j) EACH(c, 0, 4) source[c][AT(i, j)] = 0;
}

void leapfrog(void) {
    float half = dt / 2;
    bstep(&half), guards();
    estep(), guards();
    bstep(&half), guards();
}

/* Electrons among fixed ions, with `count` of them in a cell. */
static void set_plasma(int count) {
    background = frequency * frequency;
    electrons.ratio = -1, electrons.mass = background / count, electrons.charge = -electrons.mass;
}

static void collect(void) { fold(deposited), smooth(&smoothing, &background); }

/* How far the grid's charge, and its current along the walls, are from the particles'. */
static double missing_from_grid(int relativistic) {
    double y = 0, z = 0;
    for (int p = 0; p < electrons.count; p++) {
        Vec u = momentum(&electrons, p);
        double gamma = relativistic ? lorentz(u) : 1;
        y += u.y / gamma, z += u.z / gamma;
    }
    double q = electrons.charge, charge_error = fabs(deposited[RHO] / q - electrons.count);
    return worse(worse(charge_error, deposited[JY] / q - y), deposited[JZ] / q - z) / electrons.count;
}

static void add_static_field(void) {
    if (wall == PERIODIC) poisp();
    else poisw();
    egrad();
}

/* In a cold plasma the second difference of a velocity is -(frequency dt)^2 times the velocity. */
static void check_oscillation(void) {
    static const int one = 1, order = 2, relativistic = 0;
    static const float cold = 0, still[3], ripple = 0.05f;
    double lost = 0, older = 0, old = 0, curvature = 0, size = 0;
    set_plasma(one);
    loadq(&electrons, &one, &cold, still, &ripple);
    charge(&electrons, &order);
    for (int n = 0; n < 5; n++) {
        collect();
        set_uniform(vec(0, 0, 0), vec(0, 0, 0));
        add_static_field();
        movees(&electrons), pbound(&electrons, &relativistic, &lost);
        double v = electrons.u[0][nx / 4];
        if (n > 0) curvature += old * (2 * old - v - older), size += old * old;
        older = old, old = v;
    }
    collect();
    /* The particles' width lowers the frequency, by a part that goes as the wave number squared. */
    check_error("plasma frequency", sqrt(curvature / size) / (dt * frequency) - 1, square(2 * PI / nx) / 8);
}

/* The mean of u.v in the plasma's own frame is three times its temperature, relativistic or not. */
static void check_temperature(int relativistic) {
    Vec back = vec(-flow[0], -flow[1], -flow[2]);
    double sum = 0;
    for (int p = 0; p < electrons.count; p++) {
        Vec u = relativistic ? boost(momentum(&electrons, p), back) : plus(momentum(&electrons, p), back);
        sum += dot(u, u) / (relativistic ? lorentz(u) : 1);
    }
    check_error("temperature", sum / (3 * electrons.count * square(thermal)) - 1, 3 / sqrt(electrons.count));
}

static double kinetic_energy(int relativistic) {
    double energy, total_momentum[3];
    kenerg(&electrons, &relativistic, &energy, total_momentum);
    return energy;
}

static void start_plasma(int order) {
    static const float ripple = 0.3f;
    int count = per_cell * nx * ny;
    set_plasma(per_cell);
    if (order == 1) loadq(&electrons, &per_cell, &thermal, flow, &ripple);
    else loadj(&electrons, &count, &thermal, flow);
    check_temperature(order > 1);
    charge(&electrons, &order), collect();
    add_static_field();
}

/* What the particles gain, the field loses. Their energy at a whole step is the mean of the half steps'. */
static void run_plasma(int order, int steps, int emitted) {
    static Grid old_charge;
    int relativistic = order > 1;
    double lost = 0, first_total = 0, first_field = 0, exchanged = 0, imbalance = 0, worst[3] = {0, 0, 0};
    start_plasma(order);
    for (int n = 0; n < steps; n++) {
        double electric, magnetic, residual[3], before = kinetic_energy(relativistic) + lost;
        fenerg(&electric, &magnetic);
        if (wall == CONDUCTOR) {
            inject(&electrons, &emitted, &thermal);
            lost = before - kinetic_energy(relativistic);
        }
        (order == 1 ? move1 : order == 2 ? move2 : move3)(&electrons);
        pbound(&electrons, &relativistic, &lost);
        double total = electric + magnetic + (before + kinetic_energy(relativistic) + lost) / 2;
        if (n == 0) first_total = total, first_field = electric + magnetic;
        imbalance = worse(imbalance, total - first_total);
        exchanged = worse(exchanged, electric + magnetic - first_field);

        FOR_NODES(i, j) old_charge[AT(i, j)] = source[RHO][AT(i, j)];
        charge(&electrons, &order), collect();
        if (wall != CONDUCTOR) check("the grid has all the charge and current", missing_from_grid(relativistic) < 1e-6);
        leapfrog();
        gauss(old_charge, &residual[0], &residual[1], &residual[2]);
        for (int k = 0; k < 3; k++) worst[k] = worse(worst[k], residual[k] / background);
    }
    print_int("particles", electrons.count);
    check_error("Gauss's law", worst[0], 1e-5);
    check_error("divergence of B", worst[1], 1e-5);
    check_error("continuity", worst[2], 1e-5);
    check_error("energy balance", imbalance / exchanged, 0.1);
}

static Vec input_vector(const char *label, double most) {
    float v[3];
    for (int c = 0; c < 3; c++) v[c] = input_real(label, -most, most);
    return vec(v[0], v[1], v[2]);
}

static void check_fields(int columns, int rows) {
    static Wave wave = {.in_plane = 1, .out_of_plane = 0.6f, .lag = 1.1f};
    for (int n = input_int("transforms", 1, 16); n > 0; n--) check_transform(input_int("length", 2, MAX_LENGTH));
    wave.mode[0] = input_int("mode in x", 1, columns / 8), wave.mode[1] = input_int("mode in y", -rows / 8, rows / 8);
    set_box(columns, rows, PERIODIC);
    check_vacuum(&wave, input_int("steps of the wave", 1, 100));
    int direction = input_int("direction", 0, 1) ? 1 : -1;
    check_absorption(direction, 0);
    check_absorption(direction, input_int("depth", 4, 6));
}

static void check_plasmas(int columns, int rows) {
    per_cell = input_int("particles in a cell", 1, 6);
    frequency = input_real("plasma frequency", 0.1, 0.6), thermal = input_real("thermal speed", 0.02, 0.3);
    for (int c = 0; c < 3; c++) flow[c] = input_real("flow", -0.3, 0.3);
    smoothing = input_real("smoothing", 0, 1);
    float collision_rate = input_real("collision rate", 1e-4, 1);
    set_box(columns, rows, PERIODIC);
    check_fluid(vec(flow[0], flow[1], flow[2]));
    check_oscillation();
    for (int order = 1; order <= 3; order++) {
        set_box(columns, rows, input_int("walls", PERIODIC, CONDUCTOR));
        int steps = input_int("steps of the plasma", 2, 100);
        run_plasma(order, steps, input_int("particles emitted", 0, 16));
    }
    check_moments();
    check_collisions(collision_rate);
}

void _start(void) {
    int columns = input_int("cells in x", 8, MAX_SIDE), rows = input_int("cells in y", 8, MAX_SIDE);
    dt = input_real("time step", 0.1, 0.5);
    seed = input_int("seed", 0, 1 << 30);
    check_fields(columns, rows);
    Vec u = input_vector("momentum", 0.8);
    set_box(columns, rows, PERIODIC);
    check_gyration(u);
    check_pinch(u, input_int("steps of the orbit", 1, 100));
    check_plasmas(columns, rows);
}
