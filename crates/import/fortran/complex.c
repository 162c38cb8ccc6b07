/* COMPLEX and DOUBLE COMPLEX intrinsics. Both are computed in double precision
 * and by value, since f2c may pass one variable as operand and result. */
#include "runtime.h"

typedef doublecomplex Z;

static Z multiply(Z a, Z b) { return (Z){a.r * b.r - a.i * b.i, a.r * b.i + a.i * b.r}; }

/* Smith's method, which avoids overflow in the square of the divisor. */
static Z divide(Z a, Z b) {
    if (b.r == 0 && b.i == 0)
        rt_die("complex division by zero");
    if (fabs(b.r) <= fabs(b.i)) {
        double ratio = b.r / b.i, scale = b.i * (1 + ratio * ratio);
        return (Z){(a.r * ratio + a.i) / scale, (a.i * ratio - a.r) / scale};
    }
    double ratio = b.i / b.r, scale = b.r * (1 + ratio * ratio);
    return (Z){(a.r + a.i * ratio) / scale, (a.i - a.r * ratio) / scale};
}

/* Takes the larger part from a sum, so that nothing cancels. */
static Z square_root(Z z) {
    double larger = sqrt((hypot(z.r, z.i) + fabs(z.r)) / 2);
    if (larger == 0)
        return (Z){0, 0};
    if (z.r > 0)
        return (Z){larger, z.i / larger / 2};
    double imaginary = z.i < 0 ? -larger : larger;
    return (Z){z.i / imaginary / 2, imaginary};
}

static Z conjugate(Z z) { return (Z){z.r, -z.i}; }
static Z exponential(Z z) { return (Z){exp(z.r) * cos(z.i), exp(z.r) * sin(z.i)}; }
static Z logarithm(Z z) { return (Z){log(hypot(z.r, z.i)), atan2(z.i, z.r)}; }
static Z sine(Z z) { return (Z){sin(z.r) * cosh(z.i), cos(z.r) * sinh(z.i)}; }
static Z cosine(Z z) { return (Z){cos(z.r) * cosh(z.i), -sin(z.r) * sinh(z.i)}; }

static Z power(Z base, integer exponent) {
    Z result = {1, 0};
    if (exponent < 0)
        base = divide(result, base);
    for (uinteger n = abs(exponent); n; n >>= 1, base = multiply(base, base))
        if (n & 1)
            result = multiply(result, base);
    return result;
}

static Z widen(const complex *c) { return (Z){c->r, c->i}; }
static complex narrow(Z z) { return (complex){z.r, z.i}; }

#define UNARY(single_name, double_name, function) \
    void single_name(complex *result, const complex *c) { *result = narrow(function(widen(c))); } \
    void double_name(Z *result, const Z *z) { *result = function(*z); }

UNARY(r_cnjg, d_cnjg, conjugate)
UNARY(c_sqrt, z_sqrt, square_root)
UNARY(c_exp, z_exp, exponential)
UNARY(c_log, z_log, logarithm)
UNARY(c_sin, z_sin, sine)
UNARY(c_cos, z_cos, cosine)

double c_abs(const complex *c) { return hypot(c->r, c->i); }
double z_abs(const Z *z) { return hypot(z->r, z->i); }
double r_imag(const complex *c) { return c->i; }
double d_imag(const Z *z) { return z->i; }

void c_div(complex *result, const complex *a, const complex *b) {
    *result = narrow(divide(widen(a), widen(b)));
}

void z_div(Z *result, const Z *a, const Z *b) { *result = divide(*a, *b); }

void pow_ci(complex *result, const complex *base, const integer *exponent) {
    *result = narrow(power(widen(base), *exponent));
}

void pow_zi(Z *result, const Z *base, const integer *exponent) {
    *result = power(*base, *exponent);
}

void pow_zz(Z *result, const Z *base, const Z *exponent) {
    if (base->r == 0 && base->i == 0 && exponent->r > 0)
        *result = (Z){0, 0}; /* zero has no logarithm */
    else
        *result = exponential(multiply(logarithm(*base), *exponent));
}
