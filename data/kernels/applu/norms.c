/* Norms over the interior, one for each component. */
#include "applu.h"

INTRINSIC void root_mean(IntIn size, Real sums) {
    int points = (size[0] - 2) * (size[1] - 2) * (size[2] - 2);
    for (int m = 0; m < 5; m++) sums[m] = sqrt(sums[m] / points);
}

/* The root mean square. */
void l2norm(IntIn size, const Vector *restrict v, Real norm) {
    for (int m = 0; m < 5; m++) norm[m] = 0;
    FOR_INTERIOR(size, i, j, k)
        for (int m = 0; m < 5; m++) norm[m] += square(v[POINT(i, j, k)][m]);
    root_mean(size, norm);
}

/* The largest magnitude, and the first point that has it. */
void maxnorm(IntIn size, const Vector *restrict v, Real norm, Int where) {
    for (int m = 0; m < 5; m++) norm[m] = 0, where[m] = POINT(1, 1, 1);
    FOR_INTERIOR(size, i, j, k)
        for (int m = 0; m < 5; m++)
            if (fabs(v[POINT(i, j, k)][m]) > norm[m]) {
                norm[m] = fabs(v[POINT(i, j, k)][m]);
                where[m] = POINT(i, j, k);
            }
}

/* The root mean square of u less the manufactured solution. */
void error(Real norm) {
    static Vector truth;
    for (int m = 0; m < 5; m++) norm[m] = 0;
    FOR_INTERIOR(size, i, j, k) {
        double x = i * spacing[0], y = j * spacing[1], z = k * spacing[2];
        exact(&x, &y, &z, truth);
        for (int m = 0; m < 5; m++) norm[m] += square(u[POINT(i, j, k)][m] - truth[m]);
    }
    root_mean(size, norm);
}
