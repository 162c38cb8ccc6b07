/* Finds one molecule's two-electron gradient, and compares it with differences of the energy.
 *
 * Input, in atomic units: atoms; each one's charge, x, y and z. Shells; for each its atom (from 0),
 * its size (1 or 4) and its primitives, then each primitive's exponent, s coefficient and, in a shell
 * of 4, p coefficient. Electrons of the majority and of the minority spin; the fraction of exchange;
 * the screening cutoff.
 */
#include "driver.h"
#include "fpppp.h"

int atoms, shells, functions, open_shell;
double exchange, charge[MAX_ATOMS];
Vector position[MAX_ATOMS];
Shell shell[MAX_SHELLS];
Block density[2][MAX_SHELLS][MAX_SHELLS];
int pair_count, ranking[MAX_PAIRS];
Pair pair[MAX_PAIRS];
double largest_density[MAX_SHELLS][MAX_SHELLS];

static Quartet integral;
static Matrix overlap, hamiltonian, total;

/* Scales the coefficients of normalised primitives so that their sum is normalised too. */
static void normalise(const Shell *s, int momentum, double *c) {
    double norm = 0;
    for (int m = 0; m < s->primitives; m++)
        for (int n = 0; n < s->primitives; n++) {
            double a = s->exponent[m], b = s->exponent[n];
            norm += c[m] * c[n] * pow(2 * sqrt(a * b) / (a + b), 1.5 + momentum);
        }
    if (!(norm > 1e-6)) stop(2, "input out of range: ", "a shell's coefficients cancel");
    for (int m = 0; m < s->primitives; m++)
        c[m] *= pow(2 * s->exponent[m] / PI, 0.75) * pow(4 * s->exponent[m], momentum / 2.0) / sqrt(norm);
}

static void set_coefficients(Shell *s, double *of_s, double *of_p) {
    normalise(s, 0, of_s);
    if (s->size > 1) normalise(s, 1, of_p);
    for (int m = 0; m < s->primitives; m++) {
        s->scale[m] = s->size > 1 ? of_p[m] : of_s[m];
        s->ratio[m] = s->size > 1 ? of_s[m] / of_p[m] : 1;
    }
}

static void read_shell(Shell *s) {
    double of_s[MAX_PRIMITIVES], of_p[MAX_PRIMITIVES];
    s->atom = input_int("atom", 0, atoms - 1);
    s->size = input_int("size", 1, 4);
    if (s->size != 1 && s->size != 4) stop(2, "input out of range: ", "size");
    s->primitives = input_int("primitives", 1, MAX_PRIMITIVES);
    for (int m = 0; m < s->primitives; m++) {
        s->exponent[m] = input_real("exponent", 0.01, 1000);
        of_s[m] = input_real("s coefficient", -10, 10);
        if (s->size > 1) of_p[m] = input_real("p coefficient", 0.001, 10);
    }
    set_coefficients(s, of_s, of_p);
    s->first = functions;
    functions += s->size;
}

/* Against the defining integral by Boole's rule, with a value of t for each of fmtgen's methods. */
static void check_boys(void) {
    static const double samples[] = {0, 0.06, 3.3, 35.9, 36.1, 75};
    static const int weights[4] = {14, 32, 12, 32};
    const int steps = 256, top = ORDERS - 1;
    double worst = 0;
    for (const double *t = samples; t < samples + sizeof samples / sizeof *samples; t++) {
        double f[ORDERS];
        fmtgen(t, &top, f);
        for (int n = 0; n <= steps; n++) {
            double u = (double)n / steps;
            double term = (n % steps ? weights[n % 4] : 7) * 2 * exp(-*t * u * u) / (45 * steps);
            for (int m = 0; m <= top; m++, term *= u * u) f[m] -= term;
        }
        for (int m = 0; m <= top; m++) worst = worse(worst, f[m]);
    }
    check_error("Boys function", worst, 1e-11);
}

/* Makes shell n a single sp primitive on atom n. */
static void set_test_shell(int n, double exponent) {
    double of_s = 1, of_p = 1;
    shell[n].atom = n;
    shell[n].first = 4 * n;
    shell[n].size = 4;
    shell[n].primitives = 1;
    shell[n].exponent[0] = exponent;
    set_coefficients(&shell[n], &of_s, &of_p);
}

/* One primitive sp shell's integrals are rational multiples of sqrt(exponent / pi). */
static void check_one_centre(void) {
    const int only = 0;
    double exponent = 0.7, unit = sqrt(exponent / PI);
    set_test_shell(only, exponent);
    rys(&only, &only, &only, &only, integral);
    check_error("(ss|ss)", integral[0][0][0][0] / unit - 2, 1e-13);
    check_error("(ss|zz)", integral[0][0][3][3] / unit - 5.0 / 3, 1e-13);
    check_error("(sy|sy)", integral[0][2][0][2] / unit - 1.0 / 3, 1e-13);
    check_error("(xx|xx)", integral[1][1][1][1] / unit - 49.0 / 30, 1e-13);
    check_error("(xx|yy)", integral[1][1][2][2] / unit - 43.0 / 30, 1e-13);
    check_error("(xz|xz)", integral[1][3][1][3] / unit - 1.0 / 10, 1e-13);
}

/* H in closed form between the s functions of shells 0 and 1, each moved along its function's axis. */
static double moved_element(int a, double move_a, int b, double move_b) {
    const int top = 0;
    double alpha = shell[0].exponent[0], beta = shell[1].exponent[0], p = alpha + beta;
    double xi = alpha * beta / p, r2 = 0;
    Vector centre;
    for (int x = 0; x < 3; x++) {
        double one = position[0][x] + (a == x + 1) * move_a, two = position[1][x] + (b == x + 1) * move_b;
        centre[x] = (alpha * one + beta * two) / p;
        r2 += square(one - two);
    }
    double energy = xi * (3 - 2 * xi * r2);
    for (int atom = 0; atom < atoms; atom++) {
        double t = 0, f;
        for (int x = 0; x < 3; x++) t += p * square(centre[x] - position[atom][x]);
        fmtgen(&t, &top, &f);
        energy -= 2 * charge[atom] * sqrt(p / PI) * f;
    }
    return pow(4 * xi / p, 0.75) * exp(-xi * r2) * energy;
}

/* A normalised p function is the s function's derivative by its centre, over sqrt(exponent). */
static void check_hamiltonian(void) {
    const double step = 1e-4;
    const int electrons[2] = {1, 1};
    int sweeps;
    atoms = shells = 2;
    functions = 8;
    for (int n = 0; n < 2; n++) {
        set_test_shell(n, 0.7 + 0.4 * n);
        charge[n] = 1 + n;
        for (int x = 0; x < 3; x++) position[n][x] = n * (0.5 + 0.2 * x);
    }
    hcore(electrons, overlap, hamiltonian, total, &sweeps);
    double worst = 0;
    for (int a = 0; a < 4; a++)
        for (int b = 0; b < 4; b++) {
            double expected = 0;
            for (int i = -1; i <= 1; i += 2)
                for (int j = -1; j <= 1; j += 2)
                    expected += moved_element(a, i * step, b, j * step) / 4 *
                                (a ? i / (step * sqrt(shell[0].exponent[0])) : 1) *
                                (b ? j / (step * sqrt(shell[1].exponent[0])) : 1);
            worst = worse(worst, hamiltonian[a][4 + b] - expected);
        }
    check_error("one-electron integrals", worst, 1e-6);
}

/* D S has the electrons as its trace, and H D S is symmetric if D is made of eigenvectors. */
static void check_density(int electrons) {
    static Matrix ds;
    double trace = 0, norm = 0, asymmetry = 0;
    for (int i = 0; i < functions; i++) {
        for (int j = 0; j < functions; j++)
            for (int k = 0; k < functions; k++) ds[i][j] += total[i][k] * overlap[k][j];
        trace += ds[i][i];
        norm = worse(norm, overlap[i][i] - 1);
    }
    for (int i = 0; i < functions; i++)
        for (int j = 0; j < i; j++) {
            double difference = 0;
            for (int k = 0; k < functions; k++)
                difference += hamiltonian[i][k] * ds[k][j] - hamiltonian[j][k] * ds[k][i];
            asymmetry = worse(asymmetry, difference);
        }
    check_error("normalisation", norm, 1e-12);
    check_error("electron count", trace - electrons, 1e-10);
    check_error("commutator", asymmetry, 1e-9);
}

/* A pair of single primitives attains its bound. The others stay within theirs. */
static void check_bounds(double cutoff) {
    double worst = 0;
    for (const Pair *p = pair; p < pair + pair_count; p++) {
        const int *i = &p->shell[0], *j = &p->shell[1];
        double most = 0;
        rys(i, j, i, j, integral);
        for (int a = 0; a < shell[*i].size; a++)
            for (int b = 0; b < shell[*j].size; b++) most = worse(most, integral[a][b][a][b]);
        double excess = sqrt(most) - p->bound;
        if (shell[*i].primitives * shell[*j].primitives == 1 || !(excess <= 0))
            worst = worse(worst, excess);
    }
    check_error("Schwarz bounds", worst, 1e-12 + cutoff);
}

static double energy_after(double step, Vector *direction) {
    static Block field[2][MAX_SHELLS][MAX_SHELLS];
    double energy;
    for (int atom = 0; atom < atoms; atom++)
        for (int x = 0; x < 3; x++) position[atom][x] += step * direction[atom][x];
    fock(field, &energy);
    return energy;
}

/* Moves every coordinate at once, in a random direction, so that an error in any would show. */
static void check_gradient(double energy, Vector *gradient, double screening_error) {
    static Vector direction[MAX_ATOMS];
    const double step = 1e-5;
    unsigned state = 2463534242u;
    double slope = 0, drift = 0;
    for (int x = 0; x < 3; x++) {
        double net = 0;
        for (int atom = 0; atom < atoms; atom++) {
            direction[atom][x] = noise(&state);
            slope += direction[atom][x] * gradient[atom][x];
            net += gradient[atom][x];
        }
        drift = worse(drift, net);
    }
    double ahead = energy_after(step, direction), behind = energy_after(-2 * step, direction);
    check_error("net force", drift, 1e-11);
    check_error("energy by quadrature", (ahead + behind) / 2 - energy, 1e-8 + screening_error);
    check_error("slope by differences", (ahead - behind) / (2 * step) - slope, 1e-7 + screening_error);
}

static void read_molecule(void) {
    atoms = input_int("atoms", 1, MAX_ATOMS);
    for (int atom = 0; atom < atoms; atom++) {
        charge[atom] = input_real("charge", 0, 10);
        for (int x = 0; x < 3; x++) position[atom][x] = input_real("position", -50, 50);
    }
    shells = input_int("shells", 1, MAX_SHELLS);
    functions = 0;
    for (int n = 0; n < shells; n++) read_shell(&shell[n]);
}

static void find_density(void) {
    int electrons[2], sweeps;
    electrons[0] = input_int("majority electrons", 1, functions);
    electrons[1] = input_int("minority electrons", 0, electrons[0]);
    hcore(electrons, overlap, hamiltonian, total, &sweeps);
    if (sweeps < 0) stop(2, "input out of range: ", "the basis is nearly dependent");
    print_int("sweeps", sweeps);
    check_density(electrons[0] + electrons[1]);
}

void _start(void) {
    static Vector gradient[MAX_ATOMS];
    fmtset();
    check_boys();
    check_one_centre();
    check_hamiltonian();

    read_molecule();
    find_density();
    exchange = input_real("exchange", 0, 1);
    double cutoff = input_real("cutoff", 0, 1e-6), least_weight = cutoff / 100, energy;

    Census census;
    pairs(&least_weight);
    bounds();
    check_bounds(cutoff);
    twldrv(&cutoff, &energy, gradient, &census);
    print_int("pairs", pair_count);
    print_int("general quartets", census.general);
    print_int("one-sided quartets", census.one_sided);
    print_int("two-sided quartets", census.two_sided);
    print_int("spherical quartets", census.spherical);
    print_int("screened quartets", census.screened);
    print_real("energy", energy);
    for (int atom = 0; atom < atoms; atom++)
        for (int x = 0; x < 3; x++) print_real("gradient", gradient[atom][x]);
    /* An allowance, not a bound: Schwarz's inequality limits the terms but not their derivatives. */
    check_gradient(energy, gradient, cutoff * (1 + census.screened));
}
