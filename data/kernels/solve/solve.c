/* Forward and back substitution, by columns, with the factors from `decomp`. */
#include "solve.h"

void solve(IntIn ndim, IntIn n, RealIn a, Real b, IntIn pivots) {
    for (int k = 0; k < *n - 1; k++)
        if (pivots[k] != k) swap(&b[k], &b[pivots[k]]);

    for (int k = 0; k < *n - 1; k++) {
        double known = b[k];
        if (known == 0) continue;
        for (int i = k + 1; i < *n; i++) b[i] -= A(i, k) * known;
    }
    for (int k = *n - 1; k >= 0; k--) {
        double known = b[k] /= A(k, k);
        for (int i = 0; i < k; i++) b[i] -= A(i, k) * known;
    }
}
