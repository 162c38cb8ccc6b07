/* Boundary and initial values. */
#include "applu.h"

INTRINSIC void set_faces(int axis) {
    static double x[3];
    for (int outer = 0; outer < size[OUTER(axis)]; outer++)
        for (int inner = 0; inner < size[INNER(axis)]; inner++) {
            int start = outer * STRIDE(OUTER(axis)) + inner * STRIDE(INNER(axis));
            x[OUTER(axis)] = outer * spacing[OUTER(axis)];
            x[INNER(axis)] = inner * spacing[INNER(axis)];
            x[axis] = 0;
            exact(&x[0], &x[1], &x[2], u[start]);
            x[axis] = (size[axis] - 1) * spacing[axis];
            exact(&x[0], &x[1], &x[2], u[start + (size[axis] - 1) * STRIDE(axis)]);
        }
}

/* The manufactured solution on the six faces. */
void setbv(void) {
    set_faces(0);
    set_faces(1);
    set_faces(2);
}

/* Inside, the mean of the three linear interpolations between opposite faces. Run `setbv` first. */
void setiv(void) {
    int last_i = size[0] - 1, last_j = size[1] - 1, last_k = size[2] - 1;
    FOR_INTERIOR(size, i, j, k) {
        double x = (double)i / last_i, y = (double)j / last_j, z = (double)k / last_k;
        for (int m = 0; m < 5; m++) {
            double along_x = (1 - x) * u[POINT(0, j, k)][m] + x * u[POINT(last_i, j, k)][m];
            double along_y = (1 - y) * u[POINT(i, 0, k)][m] + y * u[POINT(i, last_j, k)][m];
            double along_z = (1 - z) * u[POINT(i, j, 0)][m] + z * u[POINT(i, j, last_k)][m];
            u[POINT(i, j, k)][m] = (along_x + along_y + along_z) / 3;
        }
    }
}
