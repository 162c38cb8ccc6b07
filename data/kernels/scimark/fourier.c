/* The radix-2 fast Fourier transform, by decimation in time. */
#include "scimark.h"

static void reverse_indices(Complex *x, int n) {
    for (int i = 1, j = 0; i < n; i++) {
        /* Adds one to j from its top bit down, which keeps it the mirror image of i. */
        int bit = n / 2;
        for (; j & bit; bit >>= 1) j ^= bit;
        j |= bit;
        if (i < j) {
            Complex old = x[i];
            x[i] = x[j];
            x[j] = old;
        }
    }
}

/* Merges transforms in pairs until one is left. `sign` is that of the exponent. */
static void butterflies(Complex *x, int n, int sign) {
    for (int half = 1; half < n; half *= 2) {
        /* The twiddle moves by w (exp(i angle) - 1), which loses less than multiplying by a
         * cosine near one would. */
        double angle = sign * PI / half;
        Complex w = {1, 0}, step = {-2 * square(sin(angle / 2)), sin(angle)};
        for (int k = 0; k < half; k++) {
            for (int i = k; i < n; i += 2 * half) {
                Complex even = x[i], odd = x[i + half];
                double re = w.re * odd.re - w.im * odd.im, im = w.re * odd.im + w.im * odd.re;
                x[i] = (Complex){even.re + re, even.im + im};
                x[i + half] = (Complex){even.re - re, even.im - im};
            }
            w = (Complex){w.re + (w.re * step.re - w.im * step.im), w.im + (w.re * step.im + w.im * step.re)};
        }
    }
}

void fourier_forward(Complex *x, int n) {
    reverse_indices(x, n);
    butterflies(x, n, -1);
}

void fourier_backward(Complex *x, int n) {
    reverse_indices(x, n);
    butterflies(x, n, 1);
    double scale = 1.0 / n;
    for (int i = 0; i < n; i++) {
        x[i].re *= scale;
        x[i].im *= scale;
    }
}
