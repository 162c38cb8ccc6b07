#include "fortran.h"

/* Factors the m by n matrix A, m >= n, as U diag(w) V', with w non-negative and descending.
 *
 * Matrices are stored by columns, `ndim` apart. U is m by n, and is overwritten even when it is not
 * wanted. `unconverged` is the number of singular values not found. `work` has 3 n elements. */
void svd(IntIn ndim, IntIn m, IntIn n, RealIn a, Real w, IntIn want_u, Real u, IntIn want_v, Real v,
         Int unconverged, Real work);
