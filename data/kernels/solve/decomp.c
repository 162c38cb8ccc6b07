/* Gaussian elimination with partial pivoting, and an estimate of the condition number (Cline,
 * Moler, Stewart and Wilkinson, "An Estimate for the Condition Number of a Matrix").
 *
 * The estimate solves A' y = e, choosing each e[k] = +-1 so that y grows, and then A z = y.
 * |z| / |y| is a lower bound on the norm of the inverse, and seldom far below it.
 */
#include "solve.h"

INTRINSIC double one_norm(int n, const double *x) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += fabs(x[i]);
    return sum;
}

/* Returns whether every pivot is nonzero. */
INTRINSIC int eliminate(IntIn ndim, int n, Real a, Int pivots) {
    int regular = 1;
    for (int k = 0; k < n; k++) {
        int row = k;
        for (int i = k + 1; i < n; i++)
            if (fabs(A(i, k)) > fabs(A(row, k))) row = i;
        pivots[k] = row;
        if (row != k)
            for (int j = 0; j < n; j++) swap(&A(k, j), &A(row, j));

        double pivot = A(k, k);
        if (pivot == 0) {
            regular = 0;
            continue;
        }
        for (int i = k + 1; i < n; i++) A(i, k) /= pivot;
        for (int j = k + 1; j < n; j++) {
            double above = A(k, j);
            if (above == 0) continue;
            for (int i = k + 1; i < n; i++) A(i, j) -= A(i, k) * above;
        }
    }
    return regular;
}

/* A' = U' L' P, so the three are undone in that order. */
INTRINSIC void solve_transposed_for_growth(IntIn ndim, int n, RealIn a, IntIn pivots, Real y) {
    for (int k = 0; k < n; k++) {
        double sum = 0;
        for (int i = 0; i < k; i++) sum -= A(i, k) * y[i];
        y[k] = (sum + copysign(1, sum)) / A(k, k);
    }
    for (int k = n - 2; k >= 0; k--) {
        double sum = y[k];
        for (int i = k + 1; i < n; i++) sum -= A(i, k) * y[i];
        y[k] = sum;
    }
    for (int k = n - 2; k >= 0; k--)
        if (pivots[k] != k) swap(&y[k], &y[pivots[k]]);
}

void decomp(IntIn ndim, IntIn n, Real a, Real condition, Int pivots, Real work) {
    double norm = 0;
    for (int j = 0; j < *n; j++) norm = dmax(norm, one_norm(*n, &A(0, j)));

    if (!eliminate(ndim, *n, a, pivots)) {
        *condition = __builtin_inf();
        return;
    }
    solve_transposed_for_growth(ndim, *n, a, pivots, work);
    double y_norm = one_norm(*n, work);
    solve(ndim, n, a, work, pivots);
    *condition = dmax(1, norm * one_norm(*n, work) / y_norm);
}
