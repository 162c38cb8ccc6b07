/* Multiple-precision floating point. Each operation builds its result in m->column, most
 * significant limb first, and only then stores it: that is why it may overwrite an operand. */
#include "pifft.h"

INTRINSIC int least(int a, int b) { return a < b ? a : b; }
INTRINSIC int greatest(int a, int b) { return a > b ? a : b; }

/* Stores `count` columns, the first of weight radix^exponent, without the zeros at either end. */
static void normalise(Big *result, int sign, int exponent, const int *column, int count, int limbs) {
    int first = 0;
    while (first < count && column[first] == 0) first++;
    int length = least(count - first, limbs);
    while (length > 0 && column[first + length - 1] == 0) length--;
    for (int i = 0; i < length; i++) result->limb[i] = column[first + i];
    result->sign = sign;
    result->exponent = exponent - first;
    result->length = length;
}

/* Exact, because the radix is a power of two. */
void big_from_double(Arithmetic *m, Big *result, double value) {
    double radix = 1 << m->bits, rest = fabs(value);
    int exponent = 0, count = 0;
    for (; rest >= radix; exponent++) rest /= radix;
    while (rest != 0) {
        int limb = (int)rest;
        m->column[count++] = limb;
        rest = (rest - limb) * radix;
    }
    normalise(result, value < 0 ? -1 : 1, exponent, m->column, count, MAX_LIMBS);
}

double big_to_double(const Arithmetic *m, const Big *a) {
    double radix = 1 << m->bits, value = 0;
    for (int i = least(a->length, limbs_for(m, 53)) - 1; i >= 0; i--) value = value / radix + a->limb[i];
    return a->sign * value * pow(radix, a->exponent);
}

/* Negative, zero or positive as |a| is below, equal to or above |b|. */
static int compare_magnitudes(const Big *a, const Big *b) {
    if (a->length > 0 && b->length > 0 && a->exponent != b->exponent) return a->exponent - b->exponent;
    for (int i = 0; i < a->length && i < b->length; i++)
        if (a->limb[i] != b->limb[i]) return a->limb[i] - b->limb[i];
    return a->length - b->length;
}

/* Brings every column within the radix. The shift rounds down, so a borrow is a negative carry. */
static void carry_columns(int *column, int count, int bits) {
    int mask = (1 << bits) - 1, carry = 0;
    for (int i = count - 1; i >= 0; i--) {
        carry += column[i];
        column[i] = carry & mask;
        carry >>= bits;
    }
}

void big_add(Arithmetic *m, Big *result, const Big *a, int sign, const Big *b, int limbs) {
    /* With the larger magnitude on top, a difference cannot go below zero. */
    int a_larger = compare_magnitudes(a, b) >= 0, direction = a->sign * sign * b->sign;
    const Big *large = a_larger ? a : b, *small = a_larger ? b : a;
    int offset = small->length > 0 ? large->exponent - small->exponent : 0;
    int width = least(greatest(large->length, offset + small->length), limbs + 1);

    int *sum = m->column + 1; /* The first column takes the carry. */
    m->column[0] = 0;
    for (int i = 0; i < width; i++) sum[i] = i < large->length ? large->limb[i] : 0;
    for (int i = 0; i < small->length && offset + i < width; i++) sum[offset + i] += direction * small->limb[i];
    carry_columns(m->column, width + 1, m->bits);
    normalise(result, a_larger ? a->sign : sign * b->sign, large->exponent + 1, m->column, width + 1, limbs);
}

void big_shift(Arithmetic *m, Big *result, const Big *a, int power, int limbs) {
    int whole = power / m->bits, part = power % m->bits;
    if (part < 0) whole--, part += m->bits;
    m->column[0] = 0;
    for (int i = 0; i < a->length; i++) m->column[i + 1] = a->limb[i] << part;
    carry_columns(m->column, a->length + 1, m->bits);
    normalise(result, a->sign, a->exponent + whole + 1, m->column, a->length + 1, limbs);
}

/* Pads with zeros, so that the convolution does not wrap round. */
static void spread_limbs(double *points, int n, const int *limb, int length) {
    for (int i = 0; i < length; i++) points[i] = limb[i];
    for (int i = length; i < n; i++) points[i] = 0;
}

/* Rounds the terms of a convolution, and carries them into terms + 1 columns. */
static void carry_products(Arithmetic *m, const double *points, int terms, double scale) {
    int bits = m->bits, mask = (1 << bits) - 1;
    double rounding = m->rounding;
    long long carry = 0;
    for (int i = terms - 1; i >= 0; i--) {
        double term = points[i] * scale, whole = floor(term + 0.5);
        rounding = dmax(rounding, fabs(term - whole));
        carry += (long long)whole;
        m->column[i + 1] = carry & mask;
        carry >>= bits;
    }
    m->column[0] = carry;
    m->rounding = rounding;
}

void big_multiply(Arithmetic *m, Big *result, const Big *a, const Big *b, int limbs) {
    int a_length = least(a->length, limbs), b_length = least(b->length, limbs);
    if (a_length == 0 || b_length == 0) {
        big_from_double(m, result, 0);
        return;
    }
    int terms = a_length + b_length - 1, n = 4;
    while (n < terms) n *= 2;

    spread_limbs(m->x.real, n, a->limb, a_length);
    if (b != a) spread_limbs(m->y.real, n, b->limb, b_length);
    convolve(&m->twiddles, &m->x, b != a ? &m->y : &m->x, n); /* A square saves one transform. */
    carry_products(m, m->x.real, terms, 1.0 / n);
    normalise(result, a->sign * b->sign, a->exponent + b->exponent + 1, m->column, terms + 1, limbs);
}

/* Multiplying the fraction by 10,000 carries its next four decimals out of the top. */
void big_to_decimal(Arithmetic *m, char *text, const Big *a, int digits) {
    int *column = m->column, count = a->length;
    for (int i = 1; i < count; i++) column[i] = a->limb[i];
    *text++ = '0' + a->limb[0];
    *text++ = '.';
    int bits = m->bits, mask = (1 << bits) - 1;
    while (digits > 0) {
        int carry = 0;
        for (int i = count - 1; i > 0; i--) {
            carry += 10000 * column[i];
            column[i] = carry & mask;
            carry >>= bits;
        }
        for (int unit = 1000; unit > 0 && digits > 0; unit /= 10, digits--) *text++ = '0' + carry / unit % 10;
    }
    *text = 0;
}
