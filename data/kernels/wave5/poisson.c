/* The electrostatic field of `source`'s charge, from the five-point Poisson equation. */
#include "wave5.h"

static const int forward = 0, backward = 1, up = PITCH;
static Complex modes[CELLS];

/* Elimination without pivoting, so the matrix must be diagonally dominant. */
void tridag(IntIn n, RealIn below, RealIn diagonal, RealIn above, Complex *restrict x) {
    static double ratio[MAX_SIDE + 1];
    double pivot = 1 / diagonal[0];
    x[0] = cscale(pivot, x[0]);
    for (int i = 1; i < *n; i++) {
        ratio[i] = above[i - 1] * pivot;
        pivot = 1 / (diagonal[i] - below[i] * ratio[i]);
        x[i] = cscale(pivot, csub(x[i], cscale(below[i], x[i - 1])));
    }
    for (int i = *n - 1; i > 0; i--) x[i - 1] = csub(x[i - 1], cscale(ratio[i], x[i]));
}

/* In a periodic box, which must be neutral. */
void poisp(void) {
    FOR_CELLS(i, j) modes[AT(i, j)] = cmplx(source[RHO][AT(i, j)], 0);
    fft2d(&forward, modes);
    FOR_CELLS(i, j) {
        double eigenvalue = 4 - 2 * plan_x.root[i].re - 2 * plan_y.root[j].re;
        modes[AT(i, j)] = cscale(i || j ? 1 / eigenvalue : 0, modes[AT(i, j)]);
    }
    fft2d(&backward, modes);
    FOR_NODES(i, j) potential[AT(i, j)] = modes[AT(i < nx ? i : 0, j)].re;
}

/* Between earthed conductors or mirrors, by Hockney's method: transform in y and eliminate in x. */
void poisw(void) {
    static double below[MAX_SIDE + 1], diagonal[MAX_SIDE + 1], above[MAX_SIDE + 1];
    int n = nx + 1;
    FOR_NODES(i, j) modes[AT(i, j)] = cmplx(source[RHO][AT(i, j)], 0);
    for (int i = 0; i < n; i++) cfft(&plan_y, &forward, &up, &modes[AT(i, 0)]);
    for (int j = 0; j < ny; j++) {
        Complex *row = &modes[AT(0, j)];
        for (int i = 0; i < n; i++) below[i] = above[i] = -1, diagonal[i] = 4 - 2 * plan_y.root[j].re;
        above[0] = below[nx] = -2;
        /* Mirrors leave the mean potential free, so one point fixes it. */
        if (wall == CONDUCTOR || j == 0) above[0] = 0, row[0] = cmplx(0, 0);
        if (wall == CONDUCTOR) below[nx] = 0, row[nx] = cmplx(0, 0);
        tridag(&n, below, diagonal, above, row);
    }
    for (int i = 0; i < n; i++) cfft(&plan_y, &backward, &up, &modes[AT(i, 0)]);
    FOR_NODES(i, j) potential[AT(i, j)] = modes[AT(i, j)].re;
}

/* Adds the potential's field to the one that is there. */
void egrad(void) {
    FOR_NODES(i, j) {
        double here = potential[AT(i, j)];
        if (i < nx) field[EX][AT(i, j)] += (float)(here - potential[AT(i + 1, j)]);
        field[EY][AT(i, j)] += (float)(here - potential[AT(i, wrap(j + 1, ny))]);
    }
    guards();
}
