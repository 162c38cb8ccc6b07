/* Checks the models one by one, then runs the histories and checks each one's balances.
 *
 * Input: seed, histories, steps in each, time step; the first kind of accident and the number of
 * kinds; their severity; the probability that the rods fail to drop.
 */
#include "driver.h"
#include "water.h"

const Cell cell[CELLS] = {
    {12, 1.2, 0.017, 9, 0.3, 0},      {12, 1.2, 0.017, -9, 0.3, 0},     {4, 0.5, 0.8, -1, 0.3, 5000},
    {4, 0.45, 0.76, 1, 0.1, 5000},    {8, 1.4, 0.45, -5.2, 0.5, 30000}, {8, 3, 1.2, 0.5, 3, 15000},
    {1.472, 1.6, 0.012, 0.92, 1.6, 0}, {1.472, 1.6, 0.012, 0.92, 1.6, 0}, {1.472, 1.6, 0.012, 0.92, 1.6, 0},
    {1.472, 1.6, 0.012, 0.92, 1.6, 0}, {12, 3, 1, 1.02, 1, 20000},       {8, 0.5, 0.8, 0, 0.1, 9000},
};
const double delayed_share[GROUPS] = {2.1e-4, 1.42e-3, 1.27e-3, 2.57e-3, 7.5e-4, 2.7e-4};
const double precursor_decay[GROUPS] = {0.0124, 0.0305, 0.111, 0.301, 1.14, 3.01};
struct Plant plant;
struct Loop loop;
struct Sources source;
struct Reactor reactor;
struct Shell shell;
struct Control control;
struct Ledger ledger;

static Tally sums;
static double drawn[MAX_HISTORIES][FACTORS + RESULTS];

/* The steam tables' rows at 7 and 15 MPa, which the fits did not use; then round trips. */
static void check_properties(void) {
    static const double table[2][6] = {{7, 558.98, 1267.5, 2772.6, 739.7, 36.53},
        {15, 615.31, 1610.3, 2610.8, 603.5, 96.71}};
    double worst = 0, trip = 0, v[6];
    for (int row = 0; row < 2; row++) {
        satur(table[row], &v[1], &v[2], &v[3], &v[4], &v[5], &v[0]);
        for (int i = 1; i < 6; i++) worst = worse(worst, v[i] / table[row][i] - 1);
    }
    check_error("steam table error", worst, 2e-3);
    for (double p = 0.5; p < 20; p += 4.5) {
        trip = worse(trip, psat(REAL(boiling_point(p))) - p);
        for (double t = 320; t < 900; t += 70) {
            state(&p, REAL(enthal(&p, &t)), &v[0], &v[1], &v[2]);
            trip = worse(trip, v[0] - t);
        }
    }
    check_error("round trip error", trip, 1e-8);
}

/* Poiseuille's law, Colebrook's equation, and Bernoulli's for water too cold to flash. */
static void check_flow(void) {
    double p = 15, t = 400, h = enthal(&p, &t), d = 0.01;
    Fluid l = liquid(saturation(p), t);
    check_error("laminar error", frict(&p, &h, REAL(5), &d, REAL(0)) * l.density * d * d / (32 * l.viscosity * 5) - 1,
        1e-9);
    double root = sqrt(frict(&p, &h, REAL(3000), &d, REAL(1e-5)) * 2 * d * l.density) / 3000;
    check_error("turbulent error", 1 + 2 * root * log(1e-3 / 3.7 + 2.51 * l.viscosity / (3000 * d * root)) / log(10),
        1e-4);
    check_error("discharge error", choke(&p, &h, REAL(5), REAL(0)) / sqrt(2e7 * l.density / 1.4) - 1, 5e-3);
}

/* Heating a wall passes through the regimes in order, and nucleate boiling ends at the critical flux. */
static void check_boiling_curve(void) {
    double p = 7, h = 1200, critical = 2000, cool = 500, hot = 1200, q, slope;
    int regime, last = CONVECTION;
    for (double wall = 550; wall < 900; wall += 10) {
        htc(&p, &h, REAL(1000), REAL(0.012), &wall, REAL(0), &critical, &q, &slope, &regime);
        check("the order of the regimes", regime == last || regime == last + 1);
        last = regime;
    }
    check("film boiling", last == FILM && q < critical);
    while (hot - cool > 1e-4) {
        double wall = (cool + hot) / 2;
        htc(&p, &h, REAL(1000), REAL(0.012), &wall, REAL(0), &critical, &q, &slope, &regime);
        *(regime <= NUCLEATE ? &cool : &hot) = wall;
    }
    check_error("crisis error", q / critical - 1, 1e-4);
}

/* At the reactivity that the inhour equation gives for a period, the flux grows with that period. */
static void check_kinetics(void) {
    double rate = 0.1, rho = GENERATION_TIME * rate, neutrons = 1, precursor[GROUPS], mean;
    for (int g = 0; g < GROUPS; g++) {
        precursor[g] = precursor_decay[g] / (precursor_decay[g] + rate);
        rho += delayed_share[g] * (1 - precursor[g]);
    }
    for (int i = 0; i < 10; i++) kinet(&rho, REAL(0.5), &neutrons, precursor, &mean);
    check_error("period error", neutrons / exp(5 * rate) - 1, 1e-4);
}

/* In a steady pellet the integral of conductivity between two radii is fixed by the power. */
static void check_pellets(void) {
    double worst = 0;
    for (int level = 0; level < LEVELS; level++) {
        const double *t = reactor.rod[level].temperature;
        double power = plant.power * plant.shape[level] / (RODS * cell[CORE].rise);
        double width = (t[0] - t[RINGS - 1]) / 20, sum = 0;
        for (int i = 0; i < 20; i++) sum += width * fuel_conductivity(t[RINGS - 1] + (i + 0.5) * width);
        worst = worse(worst, sum * 4 * PI * RINGS / (power * (RINGS - 1)) - 1);
    }
    check_error("pellet error", worst, 5e-3);
}

/* Left alone, the plant stays where it is. */
static void check_rest(double dt) {
    double flow = loop.flow, shell_p = shell.p;
    plant.onset = 1e9;
    for (int i = 0; i < 6; i++) step(&dt);
    double drift = worse(fabs(reactor.neutrons - 1), loop.flow / flow - 1);
    drift = worse(worse(drift, loop.p / RATED_PRESSURE - 1), shell.p / shell_p - 1);
    check_error("drift at rest", worse(drift, loop.flow * (loop.h[HOT_LEG] - loop.h[COLD_LEG]) / plant.power - 1),
        1e-4);
}

static void run_history(int steps, double dt, double *result) {
    double before[3], after[3];
    balanc(&before[0], &before[1], &before[2]);
    for (int i = 0; i < steps; i++) step(&dt);
    balanc(&after[0], &after[1], &after[2]);
    print_int("accident", plant.accident);
    print_int("trip", control.trip);
    print_real("final power", reactor.power / plant.power);
    print_real("final pressure", loop.p);
    check_error("mass error", (after[0] - ledger.mass) / before[0] - 1, 1e-9);
    check_error("energy error", (after[1] - ledger.energy) / before[1] - 1, 1e-9);
    check_error("boron error", (after[2] - before[2] - ledger.boron) / after[0], 1e-9);
    result[0] = ledger.margin, result[1] = ledger.clad, result[2] = ledger.centre, result[3] = ledger.pressure;
}

/* Against two-pass moments, counting, and the orthogonality of a least-squares residual. */
static void check_statistics(const char *label, int result) {
    double deviation, skewness, kurtosis, median, effect[FACTORS], explained, moment[5], normal[FACTORS];
    double unexplained = 0;
    int y = FACTORS + result, n = sums.count, below = 0, above = 0;
    summar(&sums, &result, REAL(0.5), &deviation, &skewness, &kurtosis, &median, effect, &explained);
    print_real(label, sums.mean[y]);
    print_real("deviation", deviation);
    if (deviation < 1e-4 * sums.mean[y]) return; /* Standardising would magnify rounding. */
    for (int k = 0; k < 5; k++) moment[k] = 0;
    for (int f = 0; f < FACTORS; f++) normal[f] = 0;
    for (int i = 0; i < n; i++) {
        double z = (drawn[i][y] - sums.mean[y]) / deviation, residual = z, term = 1;
        for (int k = 0; k < 5; k++) moment[k] += term / n, term *= z;
        for (int f = 0; f < FACTORS; f++) residual -= effect[f] * (drawn[i][f] - sums.mean[f]) / deviation;
        for (int f = 0; f < FACTORS; f++) normal[f] += residual * drawn[i][f];
        unexplained += square(residual) / (n - 1);
        below += drawn[i][y] < median, above += drawn[i][y] > median;
    }
    double worst = worse(fabs(moment[1]), moment[2] * n / (n - 1) - 1);
    worst = worse(worse(worst, moment[3] / pow(moment[2], 1.5) - skewness),
        moment[4] / square(moment[2]) - 3 - kurtosis);
    for (int f = 0; f < FACTORS; f++) worst = worse(worst, normal[f]);
    check_error("statistics error", worse(worst, explained + unexplained - 1), 1e-7);
    check("the median", 2 * below <= n && 2 * above <= n);
}

void _start(void) {
    static const char *const results[RESULTS] = {"boiling margin", "peak cladding", "peak fuel", "peak pressure"};
    int seed = input_int("seed", 1, 2147483646), histories = input_int("histories", FACTORS + 1, MAX_HISTORIES);
    int steps = input_int("steps", 1, 50);
    double dt = input_real("time step", 0.05, 0.5);
    int first = input_int("first accident", 0, ACCIDENTS - 1), kinds = input_int("kinds", 1, ACCIDENTS);
    double severity = input_real("severity", 0.05, 1), failure = input_real("failure", 0, 1);
    check_properties();
    check_flow();
    check_boiling_curve();
    check_kinetics();
    for (int history = 0; history < histories; history++) {
        sample(&history, &histories, &first, &kinds, &severity, &failure, &seed, drawn[history]);
        check("a steady state", steady());
        check_pellets();
        run_history(steps, dt, &drawn[history][FACTORS]);
        tally(drawn[history], &sums);
    }
    check("a steady state", steady());
    check_rest(dt);
    for (int result = 0; result < RESULTS; result++) check_statistics(results[result], result);
    for (int regime = 0; regime < REGIMES; regime++) print_int("uses of a regime", ledger.regimes[regime]);
}
