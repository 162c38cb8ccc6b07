#include "fortran.h"

/* Matrices are stored by columns, `ndim` apart. */
#define A(i, j) a[(i) + *ndim * (j)]

/* Overwrites A with L and U of PA = LU. Step k exchanged rows k and pivots[k].
 * `condition` is a lower estimate of the condition number in the 1-norm, or infinite if a pivot
 * is zero. `work` has n elements. */
void decomp(IntIn ndim, IntIn n, Real a, Real condition, Int pivots, Real work);

/* Overwrites b with the solution of A x = b, given the factors of a regular A. */
void solve(IntIn ndim, IntIn n, RealIn a, Real b, IntIn pivots);
