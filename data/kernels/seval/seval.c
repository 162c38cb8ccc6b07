/* Evaluation of a spline by Horner's rule. Tries the piece of the last call before it bisects. */
#include "seval.h"

double seval(IntIn n, RealIn u, RealIn x, RealIn y, RealIn b, RealIn c, RealIn d) {
    static int piece;

    if (piece >= *n - 1 || *u < x[piece] || *u > x[piece + 1]) {
        int beyond = *n;
        piece = 0;
        while (beyond - piece > 1) {
            int middle = (piece + beyond) / 2;
            if (*u < x[middle]) beyond = middle;
            else piece = middle;
        }
    }
    double t = *u - x[piece];
    return y[piece] + t * (b[piece] + t * (c[piece] + t * d[piece]));
}
