/* Digits of pi, from multiple-precision numbers that are multiplied by Fourier transforms. */
#include "fortran.h"

#define MAX_DIGITS 1500
#define MIN_LIMB_BITS 4
#define MAX_LIMB_BITS 16 /* Small enough for a convolution in doubles to round to the exact sums. */
#define MAX_LIMBS 1280   /* Holds MAX_DIGITS and the guard bits in the smallest limbs. */
#define MAX_POINTS 4096  /* Holds the product of two such numbers. */

typedef struct {
    double re, im;
} Complex;

/* root[k] = exp(-2 pi i k / order). It serves transforms of up to `order` real points. */
typedef struct {
    int order;
    Complex root[MAX_POINTS];
} Twiddles;

/* n real points, as the n / 2 complex ones that are transformed in their place. */
typedef union {
    double real[MAX_POINTS];
    Complex pair[MAX_POINTS / 2];
} Signal;

/* `order` is a power of two, and at least 8. */
void tabulate_roots(Twiddles *twiddles, int order);

/* Overwrites x with n times the cyclic convolution of x and y, and y with its spectrum. They may be
 * the same signal. n is a power of two, and at least 4. */
void convolve(const Twiddles *twiddles, Signal *x, Signal *y, int n);

/* sign times the sum of limb[i] radix^(exponent - i). The first and last limbs are not zero, and
 * zero itself has no limbs. */
typedef struct {
    int sign, exponent, length;
    int limb[MAX_LIMBS];
} Big;

/* The radix, 2^bits, and the space that the operations work in. */
typedef struct {
    int bits;
    double rounding; /* The furthest that a term of a convolution has been from a whole number. */
    Twiddles twiddles;
    Signal x, y;
    int column[MAX_POINTS + 1];
    Big estimate, error;
} Arithmetic;

/* How many limbs hold a precision in bits, when the first may hold only one bit. */
INTRINSIC int limbs_for(const Arithmetic *m, int precision) { return (precision + m->bits - 1) / m->bits + 1; }

/* Results are cut to `limbs` limbs, and may overwrite an operand. */
void big_from_double(Arithmetic *m, Big *result, double value);
double big_to_double(const Arithmetic *m, const Big *a);
void big_add(Arithmetic *m, Big *result, const Big *a, int sign, const Big *b, int limbs); /* a + sign b */
void big_shift(Arithmetic *m, Big *result, const Big *a, int power, int limbs);            /* a 2^power */
void big_multiply(Arithmetic *m, Big *result, const Big *a, const Big *b, int limbs);

/* Writes the whole part and `digits` decimals as a string. a is at least 1, and below 10. */
void big_to_decimal(Arithmetic *m, char *text, const Big *a, int digits);

/* Good to within a few bits of `precision`. a is positive and in a double's range, and the result
 * must not overwrite it. */
void big_reciprocal(Arithmetic *m, Big *result, const Big *a, int precision);
void big_root(Arithmetic *m, Big *result, const Big *a, int precision);

/* Sets m up for limbs of `bits` bits, and writes "3." and the decimals. Returns the iterations. */
int agm_pi(Arithmetic *m, char *text, int digits, int bits);
