/* The boundaries of the grids, and smoothing, which reaches across them.
 *
 * A wall acts by images. A mirror's image of a charge has the same sign, and a conductor's the opposite.
 */
#include "wave5.h"

INTRINSIC float parity(int half) { return (wall == MIRROR) == half ? -1 : 1; }

/* These are macros because they serve both precisions. */
#define REPEAT(a, n, stride)                                             \
    do {                                                                 \
        EACH(k, 1, GUARD + 1) (a)[-k * stride] = (a)[(n - k) * stride]; \
        EACH(k, 0, GUARD + 1) (a)[(n + k) * stride] = (a)[k * stride];  \
    } while (0)
#define REFLECT(a, half, sign)                                                                           \
    do {                                                                                                 \
        if (!half && sign < 0) (a)[0] = (a)[nx] = 0;                                                     \
        EACH(k, 1, GUARD + 1) (a)[-k] = sign * (a)[k - half], (a)[nx + k - half] = sign * (a)[nx - k]; \
    } while (0)
#define FILL_GUARDS(grids, count)                                                                  \
    do {                                                                                           \
        if (wall == PERIODIC)                                                                      \
            for (int j = 0; j < ny; j++) EACH(c, 0, count) REPEAT(&grids[c][AT(0, j)], nx, 1);    \
        else if (wall != OPEN)                                                                     \
            for (int j = 0; j < ny; j++)                                                           \
                EACH(c, 0, count) REFLECT(&grids[c][AT(0, j)], HALF_X(c), parity(HALF_X(c)));      \
        for (int i = -GUARD; i <= nx + GUARD; i++)                                                 \
            EACH(c, 0, count) REPEAT(&grids[c][AT(i, 0)], ny, PITCH);                              \
    } while (0)

void guards(void) { FILL_GUARDS(field, 6); }

INTRINSIC void fold_ring(double *a, int n, int stride) {
    EACH(k, 1, GUARD + 1) a[(n - k) * stride] += a[-k * stride];
    EACH(k, 0, GUARD + 1) a[k * stride] += a[(n + k) * stride];
}

INTRINSIC void fold_walls(double *a, int half) {
    double sign = parity(half);
    EACH(k, half, GUARD + 1) a[k - half] += sign * a[-k], a[nx - k] += sign * a[nx + k - half];
}

/* Adds what particles left outside the box to its image inside, and then fills the guard cells.
 * `total` gets the current and the charge in the box. */
void fold(Real total) {
    for (int i = -GUARD; i <= nx + GUARD; i++) EACH(c, 0, 4) fold_ring(&deposit[c][AT(i, 0)], ny, PITCH);
    for (int j = 0; j < ny; j++)
        if (wall == PERIODIC) EACH(c, 0, 4) fold_ring(&deposit[c][AT(0, j)], nx, 1);
        else EACH(c, 0, 4) fold_walls(&deposit[c][AT(0, j)], c == JX);
    FILL_GUARDS(deposit, 4);
    EACH(c, 0, 4) total[c] = 0;
    FOR_CELLS(i, j) EACH(c, 0, 4) {
        const double *a = &deposit[c][AT(i, j)];
        total[c] += c == JX ? a[0] : (a[0] + a[1]) / 2;
    }
}

INTRINSIC double five_point(double far_left, double left, double middle, double right, double far_right, double w) {
    return middle - w * (6 * middle - 4 * (left + right) + far_left + far_right);
}

/* Moves `deposit` to `source` through a compensated binomial filter and adds the ions' charge.
 * One filter serves charge and current, so continuity survives it. */
void smooth(SingleIn strength, SingleIn background) {
    double w = *strength / 16;
    for (int j = -1; j < ny; j++)
        for (int i = -1; i <= nx; i++) EACH(c, 0, 4) {
            double row[5];
            EACH(r, 0, 5) {
                const double *a = &deposit[c][AT(i, j + r - 2)];
                row[r] = five_point(a[-2], a[-1], a[0], a[1], a[2], w);
            }
            double value = five_point(row[0], row[1], row[2], row[3], row[4], w);
            source[c][AT(i, j)] = (float)(c == RHO ? value + *background : value);
        }
    for (int j = -GUARD; j <= ny + GUARD; j++)
        for (int i = -GUARD; i <= nx + GUARD; i++) EACH(c, 0, 4) deposit[c][AT(i, j)] = 0;
}

/* Higdon's product of two of Mur's conditions, which lets out waves that arrive head on or at 45
 * degrees. Call it before `estep` and again after. `past` starts as zeros. */
void mur(IntIn after, Border *restrict past) {
    float a = (dt - 1) / (dt + 1), b = (dt - 0.70710678f) / (dt + 0.70710678f), sum = a + b, product = a * b;
    for (int j = 0; j < ny; j++) EACH(side, 0, 2) EACH(c, EY, EZ + 1) {
        float *e = &field[c][AT(side * nx, j)], *old = past[j][side][c - EY][0], *older = past[j][side][c - EY][1];
        int in = side ? -1 : 1;
        if (*after)
            e[0] = sum * (e[in] - old[0] - old[2] + older[1]) - product * (e[2 * in] - 2 * old[1] + older[0]) +
                   2 * old[1] - older[2];
        else
            EACH(k, 0, 3) older[k] = old[k], old[k] = e[k * in];
    }
}

INTRINSIC void convolve(float *target, float *memory, float decay, float difference) {
    *memory = decay * *memory + (decay - 1) * difference;
    *target += dt * *memory;
}

/* Roden and Gedney's convolutional matched layers, `depth` cells deep: corrects a whole step of E or of B. */
void pml(IntIn depth, IntIn electric, Grid *restrict memory) {
    for (int i = 0; i < nx; i++) {
        float x = *electric ? i : i + 0.5f, into = (*depth - amin(x, nx - x)) / *depth;
        if (into <= 0) continue;
        float decay = expf(-2.4f * into * into * dt);
        for (int n = AT(i, 0); n < AT(i, ny); n += PITCH)
            if (*electric) {
                convolve(&field[EY][n], &memory[0][n], decay, field[BZ][n - 1] - field[BZ][n]);
                convolve(&field[EZ][n], &memory[1][n], decay, field[BY][n] - field[BY][n - 1]);
            } else {
                convolve(&field[BY][n], &memory[2][n], decay, field[EZ][n + 1] - field[EZ][n]);
                convolve(&field[BZ][n], &memory[3][n], decay, field[EY][n] - field[EY][n + 1]);
            }
    }
}
