/* A particle's shape, a B-spline on each axis, and the fields that it feels. */
#ifndef SPLINE_H
#define SPLINE_H

#include "wave5.h"

/* Weights on the nodes from `first` on. Only the cubic has slopes. */
typedef struct {
    int first;
    float weight[4], slope[4];
} Spline;

INTRINSIC void spline(int order, float x, Spline *s) {
    float node = floorf(order % 2 ? x : x + 0.5f), d = x - node, e = 1 - d, *w = s->weight;
    s->first = (int)node - order / 2;
    if (order == 0) {
        w[0] = 1;
    } else if (order == 1) {
        w[0] = e, w[1] = d;
    } else if (order == 2) {
        w[0] = 0.5f * (0.5f - d) * (0.5f - d), w[1] = 0.75f - d * d, w[2] = 0.5f * (0.5f + d) * (0.5f + d);
    } else {
        w[0] = e * e * e / 6, w[1] = 2.0f / 3 - d * d * (1 - 0.5f * d);
        w[3] = d * d * d / 6, w[2] = 2.0f / 3 - e * e * (1 - 0.5f * e);
        s->slope[0] = -0.5f * e * e, s->slope[1] = d * (1.5f * d - 2);
        s->slope[3] = 0.5f * d * d, s->slope[2] = e * (2 - 1.5f * e);
    }
}

INTRINSIC float weighted(const float *f, int columns, const float *wx, int rows, const float *wy) {
    float sum = -0.0f;
    EACH(j, 0, rows) {
        float row = -0.0f;
        EACH(i, 0, columns) row += wx[i] * f[i + PITCH * j];
        sum += wy[j] * row;
    }
    return sum;
}

typedef struct {
    Vec e, b;
} Felt;

INTRINSIC Felt felt(const float *f) { return (Felt){vec(f[EX], f[EY], f[EZ]), vec(f[BX], f[BY], f[BZ])}; }

/* Energy is conserved best when the order between the nodes is one less than that on them. */
INTRINSIC Felt gather(int on, int between, float x, float y) {
    Spline sx[2], sy[2];
    spline(on, x, &sx[0]), spline(between, x - 0.5f, &sx[1]);
    spline(on, y, &sy[0]), spline(between, y - 0.5f, &sy[1]);
    float f[6];
    EACH(c, 0, 6) {
        const Spline *a = &sx[HALF_X(c)], *b = &sy[HALF_Y(c)];
        f[c] = weighted(&field[c][AT(a->first, b->first)], 1 + (HALF_X(c) ? between : on), a->weight,
                        1 + (HALF_Y(c) ? between : on), b->weight);
    }
    return felt(f);
}

/* The cubic fields and their derivatives. */
INTRINSIC void gather_slopes(float x, float y, Felt *value, Felt *by_x, Felt *by_y) {
    float f[6], fx[6], fy[6];
    EACH(c, 0, 6) {
        Spline a, b;
        spline(3, HALF_X(c) ? x - 0.5f : x, &a), spline(3, HALF_Y(c) ? y - 0.5f : y, &b);
        const float *corner = &field[c][AT(a.first, b.first)];
        f[c] = weighted(corner, 4, a.weight, 4, b.weight);
        fx[c] = weighted(corner, 4, a.slope, 4, b.weight);
        fy[c] = weighted(corner, 4, a.weight, 4, b.slope);
    }
    *value = felt(f), *by_x = felt(fx), *by_y = felt(fy);
}

INTRINSIC void scatter(int order, float x, float y, float amount, double *grid) {
    Spline a, b;
    spline(order, x, &a), spline(order, y, &b);
    double *corner = &grid[AT(a.first, b.first)];
    EACH(j, 0, order + 1) EACH(i, 0, order + 1) corner[i + PITCH * j] += amount * b.weight[j] * a.weight[i];
}

#endif
