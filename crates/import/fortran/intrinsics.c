/* Integer and real intrinsics. Arguments come by reference, and a REAL result
 * is returned as a double. */
#include "runtime.h"

/* The REAL and DOUBLE PRECISION forms of a function of x, or of x and y. */
#define UNARY(name, result) \
    double r_##name(const real *a) { double x = *a; return result; } \
    double d_##name(const doublereal *a) { double x = *a; return result; }
#define BINARY(name, result) \
    double r_##name(const real *a, const real *b) { real x = *a, y = *b; return result; } \
    double d_##name(const doublereal *a, const doublereal *b) { \
        double x = *a, y = *b; \
        return result; \
    }

static double nearest(double x) { return x >= 0 ? floor(x + 0.5) : -floor(0.5 - x); }

/* The standard's definition, which fmod refines when the quotient is inexact. */
static double modulus(double x, double y) { return x - y * trunc(x / y); }

UNARY(abs, fabs(x))
UNARY(int, trunc(x))
UNARY(nint, nearest(x))
UNARY(sqrt, sqrt(x))
UNARY(exp, exp(x))
UNARY(log, log(x))
UNARY(lg10, log10(x))
UNARY(sin, sin(x))
UNARY(cos, cos(x))
UNARY(tan, tan(x))
UNARY(asin, asin(x))
UNARY(acos, acos(x))
UNARY(atan, atan(x))
UNARY(sinh, sinh(x))
UNARY(cosh, cosh(x))
UNARY(tanh, tanh(x))
BINARY(atn2, atan2(x, y))
BINARY(mod, modulus(x, y))
BINARY(sign, y >= 0 ? fabs(x) : -fabs(x))
BINARY(dim, x > y ? x - y : 0)

double d_prod(const real *x, const real *y) { return (double)*x * *y; }

double pow_dd(const doublereal *base, const doublereal *exponent) { return pow(*base, *exponent); }

static double real_power(double base, integer exponent) {
    double result = 1;
    if (exponent < 0)
        base = 1 / base;
    for (uinteger n = abs(exponent); n; n >>= 1, base *= base)
        if (n & 1)
            result *= base;
    return result;
}

double pow_ri(const real *base, const integer *exponent) { return real_power(*base, *exponent); }

double pow_di(const doublereal *base, const integer *exponent) {
    return real_power(*base, *exponent);
}

static longint integer_power(longint base, longint exponent) {
    if (exponent < 0 && base == 0)
        rt_die("zero raised to a negative power");
    if (exponent < 0 && base != 1 && base != -1)
        return 0;
    ulongint result = 1, square = base;
    for (ulongint n = abs(exponent); n; n >>= 1, square *= square)
        if (n & 1)
            result *= square;
    return result;
}

longint pow_qq(const longint *base, const longint *exponent) {
    return integer_power(*base, *exponent);
}

/* The INTEGER (i) and INTEGER*2 (h) forms. */
#define INTEGER_INTRINSICS(k, T) \
    T k##_abs(const T *x) { return abs(*x); } \
    T k##_mod(const T *x, const T *y) { return *x % *y; } \
    T k##_sign(const T *x, const T *y) { return *y >= 0 ? abs(*x) : -abs(*x); } \
    T k##_dim(const T *x, const T *y) { return *x > *y ? *x - *y : 0; } \
    T k##_nint(const real *x) { return nearest(*x); } \
    T k##_dnnt(const doublereal *x) { return nearest(*x); } \
    T pow_##k##k(const T *base, const T *exponent) { return integer_power(*base, *exponent); }

INTEGER_INTRINSICS(i, integer)
INTEGER_INTRINSICS(h, shortint)

/* ISHFT, IBITS and ISHFTC, whose arguments come by value. */
#define BIT_INTRINSICS(p, Word, Bits)                                                              \
    static Bits p##low_bits(integer count) {                                                       \
        return count >= 8 * (integer)sizeof(Word) ? ~(Bits)0 : ((Bits)1 << count) - 1;             \
    }                                                                                              \
    Word p##bit_shift(Word word, integer left) {                                                   \
        if (abs(left) >= 8 * (integer)sizeof(Word))                                                \
            return 0;                                                                              \
        return left >= 0 ? (Bits)word << left : (Bits)word >> -left;                               \
    }                                                                                              \
    Word p##bit_bits(Word word, integer from, integer count) {                                     \
        return p##bit_shift(word, -from) & p##low_bits(count);                                     \
    }                                                                                              \
    Word p##bit_cshift(Word word, integer left, integer count) {                                   \
        if (count <= 0)                                                                            \
            return word;                                                                           \
        Bits mask = p##low_bits(count), field = word & mask;                                       \
        left = (left % count + count) % count;                                                     \
        Bits rotated = p##bit_shift(field, left) | p##bit_shift(field, left - count);              \
        return (word & ~mask) | (rotated & mask);                                                  \
    }

BIT_INTRINSICS(l, integer, uinteger)
BIT_INTRINSICS(q, longint, ulongint)
