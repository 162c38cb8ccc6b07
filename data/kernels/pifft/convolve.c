/* Convolution of real sequences by a radix-4 fast Fourier transform.
 *
 * The even and odd points are the two parts of a complex sequence of half the length, and symmetry
 * separates their spectra afterwards. Bins 0 and n / 2 are both real, so they share the first pair.
 */
#include "pifft.h"

INTRINSIC Complex plus(Complex a, Complex b) { return (Complex){a.re + b.re, a.im + b.im}; }
INTRINSIC Complex minus(Complex a, Complex b) { return (Complex){a.re - b.re, a.im - b.im}; }
INTRINSIC Complex conjugate(Complex a) { return (Complex){a.re, -a.im}; }
INTRINSIC Complex halve(Complex a) { return (Complex){0.5 * a.re, 0.5 * a.im}; }
INTRINSIC Complex over_i(Complex a) { return (Complex){a.im, -a.re}; }

INTRINSIC Complex times(Complex a, Complex b) {
    return (Complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/* Computes an eighth of the circle, and reflects and turns it to get the rest. */
void tabulate_roots(Twiddles *twiddles, int order) {
    Complex *root = twiddles->root;
    int quarter = order / 4;
    twiddles->order = order;
    for (int k = 0; k <= quarter / 2; k++) {
        double angle = 2 * PI * k / order, c = cos(angle), s = sin(angle);
        root[k] = (Complex){c, -s};
        root[quarter - k] = (Complex){s, -c};
    }
    for (int k = quarter + 1; k < order; k++) root[k] = over_i(root[k - quarter]);
}

static void unscramble(Complex *z, int n) {
    for (int i = 1, mirror = 0; i < n; i++) {
        int bit = n / 2;
        for (; mirror & bit; bit >>= 1) mirror ^= bit;
        mirror |= bit;
        if (i < mirror) {
            Complex old = z[i];
            z[i] = z[mirror];
            z[mirror] = old;
        }
    }
}

static void radix2_pass(Complex *z, int n) {
    for (int i = 0; i < n; i += 2) {
        Complex a = z[i], b = z[i + 1];
        z[i] = plus(a, b);
        z[i + 1] = minus(a, b);
    }
}

/* Merges transforms of length `span` in fours. In bit-reversed order the middle two are exchanged. */
static void radix4_pass(const Twiddles *twiddles, Complex *z, int n, int span) {
    int stride = twiddles->order / (4 * span);
    for (int k = 0; k < span; k++) {
        Complex w1 = twiddles->root[k * stride];
        Complex w2 = twiddles->root[2 * k * stride];
        Complex w3 = twiddles->root[3 * k * stride];
        for (int i = k; i < n; i += 4 * span) {
            Complex *p = z + i;
            Complex a = p[0], b = times(p[2 * span], w1), c = times(p[span], w2), d = times(p[3 * span], w3);
            Complex even_sum = plus(a, c), even_gap = minus(a, c);
            Complex odd_sum = plus(b, d), odd_gap = over_i(minus(b, d));
            p[0] = plus(even_sum, odd_sum);
            p[span] = plus(even_gap, odd_gap);
            p[2 * span] = minus(even_sum, odd_sum);
            p[3 * span] = minus(even_gap, odd_gap);
        }
    }
}

static void complex_transform(const Twiddles *twiddles, Complex *z, int n) {
    int span = 1;
    unscramble(z, n);
    if (__builtin_ctz(n) % 2) { /* Not a power of four. */
        radix2_pass(z, n);
        span = 2;
    }
    for (; span < n; span *= 4) radix4_pass(twiddles, z, n, span);
}

static void to_spectrum(const Twiddles *twiddles, Complex *z, int pairs) {
    int stride = twiddles->order / (2 * pairs);
    complex_transform(twiddles, z, pairs);
    z[0] = (Complex){z[0].re + z[0].im, z[0].re - z[0].im};
    for (int k = 1; k <= pairs / 2; k++) {
        Complex low = z[k], high = conjugate(z[pairs - k]);
        Complex even = halve(plus(low, high));
        Complex odd = times(over_i(halve(minus(low, high))), twiddles->root[k * stride]);
        z[k] = plus(even, odd);
        z[pairs - k] = conjugate(minus(even, odd));
    }
}

/* Stores each bin at the opposite frequency, so that the forward transform serves as the inverse. */
static void from_spectrum(const Twiddles *twiddles, Complex *z, int pairs) {
    int stride = twiddles->order / (2 * pairs);
    z[0] = (Complex){z[0].re + z[0].im, z[0].re - z[0].im};
    for (int k = 1; k <= pairs / 2; k++) {
        Complex low = z[k], high = conjugate(z[pairs - k]);
        Complex even = plus(low, high);
        Complex odd = over_i(times(minus(low, high), conjugate(twiddles->root[k * stride])));
        z[k] = conjugate(plus(even, odd));
        z[pairs - k] = minus(even, odd);
    }
    complex_transform(twiddles, z, pairs);
}

void convolve(const Twiddles *twiddles, Signal *x, Signal *y, int n) {
    int pairs = n / 2;
    Complex *a = x->pair, *b = y->pair;
    to_spectrum(twiddles, a, pairs);
    if (y != x) to_spectrum(twiddles, b, pairs);
    a[0] = (Complex){a[0].re * b[0].re, a[0].im * b[0].im};
    for (int k = 1; k < pairs; k++) a[k] = times(a[k], b[k]);
    from_spectrum(twiddles, a, pairs);
}
