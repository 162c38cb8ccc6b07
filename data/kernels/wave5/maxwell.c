/* Maxwell's equations: Yee's leapfrog, and three other schemes for a periodic box. */
#include "wave5.h"

/* Sets f to a wave that solves the equations exactly. A pulse does so only if it runs along x. */
void launch(const Wave *restrict wave, RealIn time, Grid *restrict f) {
    float kx = TURN * wave->mode[0] / nx, ky = TURN * wave->mode[1] / ny, k = sqrtf(kx * kx + ky * ky);
    float cx = kx / k, cy = ky / k, t = (float)*time;
    FOR_NODES(i, j) EACH(c, 0, 6) {
        float path = cx * (i + 0.5f * HALF_X(c) - 0.5f * nx) + cy * (j + 0.5f * HALF_Y(c)) - t;
        float p = wave->in_plane * cosf(k * path), s = wave->out_of_plane * cosf(k * path - wave->lag);
        float value = c == EX ? -cy * p : c == EY ? cx * p : c == EZ ? s : c == BX ? cy * s : c == BY ? -cx * s : p;
        if (wave->width > 0) value *= expf(-path * path / (wave->width * wave->width));
        f[c][AT(i, j)] = value;
    }
}

/* The derivative midway between f[0] and f[stride]. */
INTRINSIC float slope(int order, const float *f, int stride) {
    float near = f[stride] - f[0];
    if (order == 2) return near;
    return 75.0f / 64 * near - 25.0f / 384 * (f[2 * stride] - f[-stride]) +
           3.0f / 640 * (f[3 * stride] - f[-2 * stride]);
}

INTRINSIC void faraday(int order, int n, float h) {
    field[BX][n] -= h * slope(order, &field[EZ][n], PITCH);
    field[BY][n] += h * slope(order, &field[EZ][n], 1);
    field[BZ][n] += h * (slope(order, &field[EX][n], PITCH) - slope(order, &field[EY][n], 1));
}

INTRINSIC void ampere(int order, int n, float h) {
    field[EX][n] += h * (slope(order, &field[BZ][n - PITCH], PITCH) - source[JX][n]);
    field[EY][n] -= h * (slope(order, &field[BZ][n - 1], 1) + source[JY][n]);
    float curl = slope(order, &field[BY][n - 1], 1) - slope(order, &field[BX][n - PITCH], PITCH);
    field[EZ][n] += h * (curl - source[JZ][n]);
}

void bstep(SingleIn step) { FOR_NODES(i, j) faraday(2, AT(i, j), *step); }

void estep(void) {
    float h = dt;
    FOR_NODES(i, j) ampere(2, AT(i, j), h);
}

/* A whole step of the sixth order in space and, by Yoshida's three leapfrogs, the fourth in time. */
void wide(void) {
    for (int stage = 0; stage < 3; stage++) {
        float h = dt * (stage == 1 ? -1.70241438f : 1.35120719f);
        FOR_CELLS(i, j) faraday(6, AT(i, j), h / 2);
        guards();
        FOR_CELLS(i, j) ampere(6, AT(i, j), h);
        guards();
        FOR_CELLS(i, j) faraday(6, AT(i, j), h / 2);
        guards();
    }
}

/* Crank and Nicolson's step of 2r for e' = db/ds, b' = de/ds on a ring. Sherman and Morrison's
 * formula supplies the corners of the tridiagonal matrix. */
INTRINSIC void implicit_ring(float *e, float *b, int n, int stride, double r) {
    static double y[MAX_SIDE + 1], z[MAX_SIDE], ratio[MAX_SIDE];
    double off = -r * r, middle = 1 - 2 * off, last_y = 0, last_z = 0, last_ratio = 0;
    for (int i = 0; i < n; i++) {
        int at = i * stride, before = (i ? i - 1 : n - 1) * stride, after = i < n - 1 ? at + stride : 0;
        int end = i == 0 || i == n - 1;
        double right = e[at] - off * (e[before] - 2 * e[at] + e[after]) + 2 * r * (b[at] - b[before]);
        double pivot = 1 / ((end ? middle - off : middle) - off * last_ratio);
        y[i] = last_y = (right - off * last_y) * pivot;
        z[i] = last_z = ((end ? off : 0) - off * last_z) * pivot;
        ratio[i] = last_ratio = off * pivot;
    }
    for (int i = n - 2; i >= 0; i--) y[i] -= ratio[i] * y[i + 1], z[i] -= ratio[i] * z[i + 1];
    double share = (y[0] + y[n - 1]) / (1 + z[0] + z[n - 1]);
    for (int i = 0; i < n; i++) {
        double next = y[i] - share * z[i];
        y[i] = next + e[i * stride];
        e[i * stride] = (float)next;
    }
    y[n] = y[0];
    for (int i = 0; i < n; i++) b[i * stride] += (float)(r * (y[i + 1] - y[i]));
}

/* A whole step in a vacuum, implicit on one axis at a time, in Strang's order: half in x, all in y, half in x. */
void split(void) {
    for (int stage = 0; stage < 3; stage++)
        if (stage == 1)
            for (int i = 0; i < nx; i++) {
                implicit_ring(&field[EX][AT(i, 0)], &field[BZ][AT(i, 0)], ny, PITCH, dt / 2);
                implicit_ring(&field[EZ][AT(i, 0)], &field[BX][AT(i, 0)], ny, PITCH, -dt / 2);
            }
        else
            for (int j = 0; j < ny; j++) {
                implicit_ring(&field[EY][AT(0, j)], &field[BZ][AT(0, j)], nx, 1, -dt / 4);
                implicit_ring(&field[EZ][AT(0, j)], &field[BY][AT(0, j)], nx, 1, dt / 4);
            }
    guards();
}

/* The curl of a mode over its wave number, and its longitudinal part, for the direction (cx, cy). */
INTRINSIC void analyse(const Complex *a, double cx, double cy, Complex *curl, Complex *lengthwise) {
    Complex size = cadd(cscale(cx, a[0]), cscale(cy, a[1]));
    curl[0] = times_i(cscale(cy, a[2])), curl[1] = times_i(cscale(-cx, a[2]));
    curl[2] = times_i(csub(cscale(cx, a[1]), cscale(cy, a[0])));
    lengthwise[0] = cscale(cx, size), lengthwise[1] = cscale(cy, size);
}

/* Advances E and B, which the current follows in `a`. Light turns the transverse parts about the
 * current's steady B, and the longitudinal current piles up charge. */
INTRINSIC void advance_mode(Complex *a, double kx, double ky, double time) {
    double k = sqrt(kx * kx + ky * ky), cx = kx / k, cy = ky / k;
    Complex angle = cis(k * time), curl[9], lengthwise[9];
    analyse(&a[6], cx, cy, &curl[6], &lengthwise[6]);
    EACH(c, 0, 3) a[BX + c] = csub(a[BX + c], cscale(1 / k, curl[6 + c]));
    analyse(&a[EX], cx, cy, &curl[EX], &lengthwise[EX]), analyse(&a[BX], cx, cy, &curl[BX], &lengthwise[BX]);
    EACH(c, 0, 6) {
        a[c] = cadd(cscale(angle.re, a[c]), c < BX ? cscale(angle.im, curl[c + 3]) : cscale(-angle.im, curl[c - 3]));
        if (c % 3 != 2) a[c] = cadd(a[c], cscale(1 - angle.re, lengthwise[c]));
        if (c >= BX) a[c] = cadd(a[c], cscale(1 / k, curl[c + 3]));
        if (c < EZ) a[c] = csub(a[c], cscale(time, lengthwise[6 + c]));
    }
}

/* Haber's pseudo-spectral step, which is exact for any time if the current is steady. */
void psatd(RealIn time) {
    static const int forward = 0, backward = 1;
    static Complex modes[9][CELLS];
    FOR_CELLS(i, j) EACH(c, 0, 9) modes[c][AT(i, j)] = cmplx((c < 6 ? field[c] : source[c % 6])[AT(i, j)], 0);
    for (int c = 0; c < 9; c++) fft2d(&forward, modes[c]);
    FOR_CELLS(i, j) {
        int n = AT(i, j);
        if (i == 0 && j == 0) {
            EACH(c, 0, 3) modes[c][n] = csub(modes[c][n], cscale(*time, modes[6 + c][n]));
            continue;
        }
        double kx = 2 * PI * (2 * i > nx ? i - nx : i) / nx, ky = 2 * PI * (2 * j > ny ? j - ny : j) / ny;
        Complex shift[3] = {cis(kx / 2), cis(ky / 2)}, a[9];
        shift[2] = cmul(shift[0], shift[1]);
        EACH(c, 0, 9) {
            int offset = HALF_X(c % 6) + 2 * HALF_Y(c % 6);
            a[c] = offset ? cmul(modes[c][n], conjg(shift[offset - 1])) : modes[c][n];
        }
        advance_mode(a, kx, ky, *time);
        EACH(c, 0, 6) modes[c][n] = c == EZ ? a[c] : cmul(a[c], shift[HALF_X(c) + 2 * HALF_Y(c) - 1]);
    }
    for (int c = 0; c < 6; c++) fft2d(&backward, modes[c]);
    FOR_CELLS(i, j) EACH(c, 0, 6) field[c][AT(i, j)] = (float)modes[c][AT(i, j)].re;
    guards();
}
