/* Fits splines on [0, 3] and compares them with the curves that they were drawn from.
 *
 * Input: the number of problems, then for each: curve, knots, jitter of the knots (as a share of
 * their spacing), samples, and whether to take those at random (1) or in order (0).
 */
#include "driver.h"
#include "seval.h"

#define MAX_KNOTS 200
#define LENGTH 3.0

enum Curve { LINE, PARABOLA, CUBIC, SINE };

static double x[MAX_KNOTS], y[MAX_KNOTS], b[MAX_KNOTS], c[MAX_KNOTS], d[MAX_KNOTS];
static unsigned seed = 1;

static double height(enum Curve curve, double u) {
    switch (curve) {
    case LINE: return 2 - 0.75 * u;
    case PARABOLA: return 1 + u * (u - 2.5);
    case CUBIC: return 0.5 + u * (3 + u * (u - 4));
    default: return sin(u);
    }
}

/* The largest jump in value, slope or curvature between neighbouring pieces. */
static double roughness(int n) {
    double worst = 0;
    for (int i = 0; i < n - 1; i++) {
        double h = x[i + 1] - x[i];
        worst = worse(worst, y[i] + h * (b[i] + h * (c[i] + h * d[i])) - y[i + 1]);
        worst = worse(worst, b[i] + h * (2 * c[i] + 3 * h * d[i]) - b[i + 1]);
        worst = worse(worst, c[i] + 3 * h * d[i] - c[i + 1]);
    }
    return worst;
}

static void check_problem(void) {
    enum Curve curve = input_int("curve", LINE, SINE);
    int n = input_int("knots", curve == LINE ? 2 : curve == PARABOLA ? 3 : 4, MAX_KNOTS);
    double jitter = input_real("jitter", 0, 0.3), spacing = LENGTH / (n - 1);
    int samples = input_int("samples", 2, 10000), at_random = input_int("at random", 0, 1);

    for (int i = 0; i < n; i++) {
        x[i] = spacing * (i + jitter * noise(&seed));
        y[i] = height(curve, x[i]);
    }
    spline(&n, x, y, b, c, d);
    check_error("roughness", roughness(n), 1e-11);

    double sum = 0, worst = 0;
    for (int i = 0; i < samples; i++) {
        double u = LENGTH * (at_random ? 0.5 + 0.5 * noise(&seed) : i / (samples - 1.0));
        double value = seval(&n, &u, x, y, b, c, d);
        sum += value;
        worst = worse(worst, value - height(curve, u));
    }
    print_real("mean", sum / samples);

    /* Polynomials are reproduced. Otherwise the error is of fourth order in the widest piece. */
    double truncation = curve == SINE ? 0.25 * square(square(spacing * (1 + 2 * jitter))) : 0;
    check_error("error", worst, 1e-11 + truncation);
}

void _start(void) {
    for (int problems = input_int("problems", 1, 1000); problems > 0; problems--) check_problem();
}
