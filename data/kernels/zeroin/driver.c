/* Finds roots that are known in closed form.
 *
 * Input: the number of problems, then for each: equation, parameter p, left, right, tolerance.
 */
#include "driver.h"
#include "zeroin.h"

enum Equation { CUBE, EXPONENTIAL, ARCTANGENT, TRIPLE_ROOT, STEEP, JUMP };

static enum Equation equation;
static double p;
static int evaluations;

static double residual(RealIn x) {
    evaluations++;
    switch (equation) {
    case CUBE: return *x * *x * *x - p;
    case EXPONENTIAL: return exp(*x) - p;
    case ARCTANGENT: return 1 - atan(*x / p);
    case TRIPLE_ROOT: return (*x - p) * square(*x - p);
    case STEEP: return tanh(50 * (*x - p));
    default: return *x < p ? -1 : 2 + *x;
    }
}

static double root(void) {
    switch (equation) {
    case CUBE: return pow(p, 1.0 / 3);
    case EXPONENTIAL: return log(p);
    case ARCTANGENT: return p * tan(1);
    default: return p;
    }
}

void _start(void) {
    for (int problems = input_int("problems", 1, 1000); problems > 0; problems--) {
        equation = input_int("equation", CUBE, JUMP);
        p = input_real("parameter", 1e-3, 100);
        double truth = root();
        double left = input_real("left", -200, truth), right = input_real("right", truth, 200);
        double tolerance = input_real("tolerance", 1e-14, 1);

        evaluations = 0;
        double x = zeroin(&left, &right, residual, &tolerance);
        print_real("root", x);
        print_int("evaluations", evaluations);
        check_error("error", x - truth, tolerance + 8 * EPSILON * fabs(truth));
    }
}
