/* The two block-triangular solves of an SSOR step, in place, for plane k.
 *
 * The neighbours' blocks come multiplied by D^-1.
 * v must be zero on the boundary, and the plane before k in the sweep's direction done.
 */
#include "applu.h"

INTRINSIC double row_times(const double *row, const Vector x) {
    return row[0] * x[0] + row[1] * x[1] + row[2] * x[2] + row[3] * x[3] + row[4] * x[4];
}

/* v = (D + omega L)^-1 v. */
void blts(IntIn size, IntIn k, RealIn omega, Vector *restrict v, const Block *restrict inverse,
          const Block *restrict west, const Block *restrict south, const Block *restrict below) {
    static Vector own;
    FOR_INNER_PLANE(size, i, j) {
        int at = POINT(i, j, 0), point = POINT(i, j, *k);
        for (int m = 0; m < 5; m++) own[m] = row_times(inverse[at][m], v[point]);
        for (int m = 0; m < 5; m++)
            v[point][m] = own[m] - *omega * (row_times(west[at][m], v[point - STRIDE(0)]) +
                                             row_times(south[at][m], v[point - STRIDE(1)]) +
                                             row_times(below[at][m], v[point - STRIDE(2)]));
    }
}

/* v = (D + omega U)^-1 D v. */
void buts(IntIn size, IntIn k, RealIn omega, Vector *restrict v, const Block *restrict east,
          const Block *restrict north, const Block *restrict above) {
    for (int j = size[1] - 2; j > 0; j--)
        for (int i = size[0] - 2; i > 0; i--) {
            int at = POINT(i, j, 0), point = POINT(i, j, *k);
            for (int m = 0; m < 5; m++)
                v[point][m] -= *omega * (row_times(east[at][m], v[point + STRIDE(0)]) +
                                         row_times(north[at][m], v[point + STRIDE(1)]) +
                                         row_times(above[at][m], v[point + STRIDE(2)]));
        }
}
