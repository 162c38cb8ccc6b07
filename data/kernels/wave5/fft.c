/* Stockham's self-sorting Fourier transform, for lengths whose prime factors are at most 7.
 *
 * The forward transform has the negative exponent, and the inverse divides by the length.
 */
#include "wave5.h"

INTRINSIC void butterfly2(Complex *a) {
    Complex sum = cadd(a[0], a[1]);
    a[1] = csub(a[0], a[1]), a[0] = sum;
}

INTRINSIC void butterfly4(Complex *a) {
    Complex s = cadd(a[0], a[2]), d = csub(a[0], a[2]), t = cadd(a[1], a[3]), r = times_i(csub(a[1], a[3]));
    a[0] = cadd(s, t), a[1] = csub(d, r), a[2] = csub(s, t), a[3] = cadd(d, r);
}

INTRINSIC void butterfly8(Complex *a) {
    Complex even[4], odd[4];
    EACH(k, 0, 4) even[k] = a[2 * k], odd[k] = a[2 * k + 1];
    butterfly4(even), butterfly4(odd);
    odd[1] = cscale(sqrt(0.5), csub(odd[1], times_i(odd[1])));
    odd[2] = cmplx(odd[2].im, -odd[2].re);
    odd[3] = cscale(-sqrt(0.5), cadd(odd[3], times_i(odd[3])));
    EACH(k, 0, 4) a[k] = cadd(even[k], odd[k]), a[k + 4] = csub(even[k], odd[k]);
}

/* Terms k and radix - k share a cosine and, but for its sign, a sine. `unit` has the first half turn. */
INTRINSIC void butterfly_odd(int radix, const Complex *unit, Complex *a) {
    Complex first = a[0], sum[3], difference[3];
    EACH(k, 0, radix / 2) {
        sum[k] = cadd(a[k + 1], a[radix - 1 - k]), difference[k] = csub(a[k + 1], a[radix - 1 - k]);
        a[0] = cadd(a[0], sum[k]);
    }
    EACH(r, 1, radix / 2 + 1) {
        Complex even = first, odd = cmplx(-0.0, -0.0);
        EACH(k, 0, radix / 2) {
            int turn = r * (k + 1) % radix;
            Complex w = turn <= radix / 2 ? unit[turn - 1] : conjg(unit[radix - turn - 1]);
            even = cadd(even, cscale(w.re, sum[k])), odd = cadd(odd, cscale(w.im, difference[k]));
        }
        a[r] = csub(even, times_i(odd)), a[radix - r] = cadd(even, times_i(odd));
    }
}

static const Complex thirds[] = {{-0.5, 0.8660254037844386}};
static const Complex fifths[] = {{0.30901699437494745, 0.9510565162951535}, {-0.8090169943749475, 0.5877852522924731}};
static const Complex sevenths[] = {{0.6234898018587336, 0.7818314824680298},
                                   {-0.2225209339563144, 0.9749279121818236},
                                   {-0.9009688679024191, 0.4338837391175581}};

/* The first group has no twiddle factors, so it has a loop of its own. */
#define PASS(radix, butterfly)                                                                             \
    void pass##radix(IntIn groups, IntIn stride, const Complex *restrict root, const Complex *restrict in, \
                     Complex *restrict out) {                                                              \
        int m = *groups, s = *stride;                                                                      \
        Complex a[radix];                                                                                  \
        for (int q = 0; q < s; q++) {                                                                      \
            EACH(r, 0, radix) a[r] = in[q + s * r * m];                                                    \
            butterfly;                                                                                     \
            EACH(r, 0, radix) out[q + s * r] = a[r];                                                       \
        }                                                                                                  \
        for (int j = 1; j < m; j++)                                                                        \
            for (int q = 0; q < s; q++) {                                                                  \
                EACH(r, 0, radix) a[r] = in[q + s * (j + r * m)];                                          \
                butterfly;                                                                                 \
                out[q + s * radix * j] = a[0];                                                             \
                EACH(r, 1, radix) out[q + s * (radix * j + r)] = cmul(a[r], root[j * r * s]);              \
            }                                                                                              \
    }

PASS(2, butterfly2(a))
PASS(3, butterfly_odd(3, thirds, a))
PASS(4, butterfly4(a))
PASS(5, butterfly_odd(5, fifths, a))
PASS(7, butterfly_odd(7, sevenths, a))
PASS(8, butterfly8(a))

void fftini(IntIn length, Plan *restrict plan, Int factored) {
    int rest = *length;
    plan->length = rest, plan->passes = 0;
    for (int radix = 8; radix > 1; radix--)
        for (; radix != 6 && rest % radix == 0; rest /= radix) plan->radix[plan->passes++] = radix;
    *factored = rest == 1;
    for (int k = 0; k < *length; k++) plan->root[k] = cis(-2 * PI * k / *length);
}

void cfft(const Plan *restrict plan, IntIn inverse, IntIn stride, Complex *restrict data) {
    static Complex work[2][MAX_LENGTH];
    int n = plan->length, groups = n, done = 1, side = 0;
    for (int k = 0; k < n; k++) work[0][k] = *inverse ? conjg(data[k * *stride]) : data[k * *stride];
    for (int pass = 0; pass < plan->passes; pass++, side = !side) {
        Complex *in = work[side], *out = work[!side];
        groups /= plan->radix[pass];
        switch (plan->radix[pass]) {
        case 2: pass2(&groups, &done, plan->root, in, out); break;
        case 3: pass3(&groups, &done, plan->root, in, out); break;
        case 4: pass4(&groups, &done, plan->root, in, out); break;
        case 5: pass5(&groups, &done, plan->root, in, out); break;
        case 7: pass7(&groups, &done, plan->root, in, out); break;
        default: pass8(&groups, &done, plan->root, in, out);
        }
        done *= plan->radix[pass];
    }
    for (int k = 0; k < n; k++) data[k * *stride] = *inverse ? cscale(1.0 / n, conjg(work[side][k])) : work[side][k];
}

void fft2d(IntIn inverse, Complex *restrict data) {
    static const int across = 1, up = PITCH;
    for (int j = 0; j < ny; j++) cfft(&plan_x, inverse, &across, &data[AT(0, j)]);
    for (int i = 0; i < nx; i++) cfft(&plan_y, inverse, &up, &data[AT(i, 0)]);
}
