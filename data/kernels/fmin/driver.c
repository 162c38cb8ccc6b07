/* Minimises functions whose minimisers are known in closed form.
 *
 * Input: the number of problems, then for each: shape, parameter p, left, right, tolerance.
 */
#include "driver.h"
#include "fmin.h"

enum Shape { EXPONENTIAL, ENTROPY, RECIPROCAL, KINK, CUSP, QUARTIC };

static enum Shape shape;
static double p;
static int evaluations;

static double objective(RealIn x) {
    evaluations++;
    switch (shape) {
    case EXPONENTIAL: return exp(*x) - p * *x;
    case ENTROPY: return *x * (log(*x) - p);
    case RECIPROCAL: return *x + p / *x;
    case KINK: return dmax(*x - p, 20 * (p - *x));
    case CUSP: return sqrt(fabs(*x - p));
    default: return square(square(*x - p));
    }
}

static double minimiser(void) {
    switch (shape) {
    case EXPONENTIAL: return log(p);
    case ENTROPY: return exp(p - 1);
    case RECIPROCAL: return sqrt(p);
    default: return p;
    }
}

void _start(void) {
    for (int problems = input_int("problems", 1, 1000); problems > 0; problems--) {
        shape = input_int("shape", EXPONENTIAL, QUARTIC);
        p = input_real("parameter", 1e-3, 100);
        double left = input_real("left", 0, 100), right = input_real("right", left, 100);
        double tolerance = input_real("tolerance", 1e-12, 1);

        evaluations = 0;
        double x = fmin(&left, &right, objective, &tolerance);
        print_real("minimiser", x);
        print_int("evaluations", evaluations);

        /* Rounding makes a smooth function flat for about sqrt(EPSILON) around its minimum. */
        double truth = dmin(dmax(minimiser(), left), right);
        check_error("error", x - truth, tolerance + 8 * sqrt(EPSILON) * (1 + truth));
    }
}
