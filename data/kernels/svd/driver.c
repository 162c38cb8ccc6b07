/* Decomposes matrices, and checks that the factors are orthonormal and multiply back.
 *
 * Input: the number of problems, then for each: kind of matrix, rows, columns, and whether to
 * compute the singular values again without the vectors (1 or 0).
 */
#include "driver.h"
#include "svd.h"

#define MAX_ROWS 30

enum Kind { RANDOM, HILBERT, RANK_TWO, BIDIAGONAL_WITH_ZEROS };

typedef double Matrix[MAX_ROWS][MAX_ROWS];

static Matrix a, u, v;
static double w[MAX_ROWS], w_alone[MAX_ROWS], work[3 * MAX_ROWS];
static unsigned seed = 3;

static double entry(enum Kind kind, int m, int i, int j) {
    switch (kind) {
    case RANDOM: return noise(&seed);
    case HILBERT: return 1.0 / (i + j + 1);
    case RANK_TWO: return 1 + i + m * j;
    default: return j == i + 1 || (j == i && i % 3 != 1) ? noise(&seed) : 0;
    }
}

static void decompose(int m, int n, int vectors, double *values) {
    int ndim = MAX_ROWS, unconverged;
    svd(&ndim, &m, &n, a[0], values, &vectors, u[0], &vectors, v[0], &unconverged, work);
    check("the sweeps converge", unconverged == 0);
}

static double orthonormality_error(Matrix q, int rows, int columns) {
    double worst = 0;
    for (int j = 0; j < columns; j++)
        for (int k = 0; k <= j; k++) {
            double error = j == k;
            for (int i = 0; i < rows; i++) error -= q[j][i] * q[k][i];
            worst = worse(worst, error);
        }
    return worst;
}

static double reconstruction_error(int m, int n) {
    double worst = 0;
    for (int j = 0; j < n; j++)
        for (int i = 0; i < m; i++) {
            double error = a[j][i];
            for (int k = 0; k < n; k++) error -= u[k][i] * w[k] * v[k][j];
            worst = worse(worst, error);
        }
    return worst;
}

void _start(void) {
    for (int problems = input_int("problems", 1, 1000); problems > 0; problems--) {
        enum Kind kind = input_int("kind", RANDOM, BIDIAGONAL_WITH_ZEROS);
        int m = input_int("rows", 1, MAX_ROWS), n = input_int("columns", 1, m);
        int again = input_int("again", 0, 1);
        for (int j = 0; j < n; j++)
            for (int i = 0; i < m; i++) a[j][i] = entry(kind, m, i, j);

        decompose(m, n, 1, w);
        for (int k = 0; k < n; k++) {
            print_real("singular value", w[k]);
            check("the values descend to zero", w[k] >= (k + 1 < n ? w[k + 1] : 0));
        }
        double bound = 10 * m * EPSILON;
        check_error("U'U - I", orthonormality_error(u, m, n), bound);
        check_error("V'V - I", orthonormality_error(v, n, n), bound);
        check_error("A - UWV'", reconstruction_error(m, n), bound * w[0]);

        if (!again) continue;
        decompose(m, n, 0, w_alone);
        for (int k = 0; k < n; k++) check("the values do not depend on the vectors", w_alone[k] == w[k]);
    }
}
