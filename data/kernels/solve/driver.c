/* Inverts matrices a column at a time. Checks each column by its residual, and the estimate of the
 * condition number against the true one.
 *
 * Input: the number of problems, then for each: kind of matrix, order.
 */
#include "driver.h"
#include "solve.h"

#define MAX_ORDER 40
#define MAX_HILBERT_ORDER 10 /* Beyond it, rounding swamps the inverse. */

enum Kind { RANDOM, HILBERT, TRIDIAGONAL, SINGULAR };

static const int ndim = MAX_ORDER;
static double matrix[MAX_ORDER][MAX_ORDER], factors[MAX_ORDER][MAX_ORDER], x[MAX_ORDER];
static int pivots[MAX_ORDER];
static unsigned seed = 2;

static double entry(enum Kind kind, int n, int i, int j) {
    switch (kind) {
    case RANDOM: return noise(&seed);
    case HILBERT: return 1.0 / (i + j + 1);
    case TRIDIAGONAL: return i == j ? 2 : i == j + 1 || j == i + 1 ? -1 : 0;
    default: return j == n / 2 ? 0 : noise(&seed);
    }
}

/* Returns the matrix's 1-norm. */
static double fill(enum Kind kind, int n) {
    double norm = 0;
    for (int j = 0; j < n; j++) {
        double sum = 0;
        for (int i = 0; i < n; i++) sum += fabs(factors[j][i] = matrix[j][i] = entry(kind, n, i, j));
        norm = worse(norm, sum);
    }
    return norm;
}

/* Returns the inverse's 1-norm. */
static double check_inverse(int n, double norm) {
    double inverse_norm = 0, worst = 0;
    for (int column = 0; column < n; column++) {
        for (int i = 0; i < n; i++) x[i] = i == column;
        solve(&ndim, &n, factors[0], x, pivots);
        double sum = 0;
        for (int i = 0; i < n; i++) {
            double residual = i == column;
            for (int j = 0; j < n; j++) residual -= matrix[j][i] * x[j];
            worst = worse(worst, residual);
            sum += fabs(x[i]);
        }
        inverse_norm = worse(inverse_norm, sum);
    }
    check_error("relative residual", worst / (norm * inverse_norm), n * EPSILON);
    return inverse_norm;
}

void _start(void) {
    for (int problems = input_int("problems", 1, 1000); problems > 0; problems--) {
        enum Kind kind = input_int("kind", RANDOM, SINGULAR);
        int n = input_int("order", 1, kind == HILBERT ? MAX_HILBERT_ORDER : MAX_ORDER);
        double norm = fill(kind, n), estimate;
        decomp(&ndim, &n, factors[0], &estimate, pivots, x);
        if (kind == SINGULAR) {
            check("the zero pivot is reported", estimate == __builtin_inf());
            print_text("singular\n");
            continue;
        }
        double condition = norm * check_inverse(n, norm);
        print_real("condition", condition);
        print_real("estimate", estimate);
        check("the estimate is a lower bound", estimate <= 1.01 * condition);
        check("the estimate is close", estimate >= condition / dmax(n, 10));
    }
}
