/* Newton's iterations, and the Gauss-Legendre iteration for pi that is built on them.
 *
 * A Newton step doubles the correct bits, so each works at twice the precision of the one before,
 * and all of them together cost about twice the last.
 */
#include "pifft.h"

#define SEED_BITS 40  /* Safely fewer than a first guess in doubles has right. */
#define SLACK_BITS 8  /* Covers what cutting the products loses in one step. */
#define GUARD_BITS 48 /* Covers the whole iteration, and any run of nines after the last digit. */

static const Big one = {.sign = 1, .length = 1, .limb = {1}};

INTRINSIC int newton_steps(int precision) {
    int steps = 0;
    while (precision >> steps > SEED_BITS) steps++;
    return steps;
}

INTRINSIC int step_limbs(const Arithmetic *m, int precision, int steps_left) {
    return limbs_for(m, steps_left > 0 ? (precision >> steps_left) + SLACK_BITS : precision);
}

/* x += x (1 - a x). */
void big_reciprocal(Arithmetic *m, Big *x, const Big *a, int precision) {
    Big *error = &m->error;
    big_from_double(m, x, 1 / big_to_double(m, a));
    for (int left = newton_steps(precision) - 1; left >= 0; left--) {
        int limbs = step_limbs(m, precision, left);
        big_multiply(m, error, a, x, limbs);
        big_add(m, error, &one, -1, error, limbs);
        big_multiply(m, error, x, error, limbs);
        big_add(m, x, x, 1, error, limbs);
    }
}

/* x += x (1 - a x^2) / 2, which needs no division. */
static void big_inverse_root(Arithmetic *m, Big *x, const Big *a, int precision) {
    Big *error = &m->error;
    big_from_double(m, x, 1 / sqrt(big_to_double(m, a)));
    for (int left = newton_steps(precision) - 1; left >= 0; left--) {
        int limbs = step_limbs(m, precision, left);
        big_multiply(m, error, x, x, limbs);
        big_multiply(m, error, a, error, limbs);
        big_add(m, error, &one, -1, error, limbs);
        big_multiply(m, error, x, error, limbs);
        big_shift(m, error, error, -1, limbs);
        big_add(m, x, x, 1, error, limbs);
    }
}

/* The last step corrects the root itself, so its inverse is needed to only half the precision. */
void big_root(Arithmetic *m, Big *root, const Big *a, int precision) {
    Big *inverse = &m->estimate, *error = &m->error;
    int half = precision / 2 + SLACK_BITS, limbs = limbs_for(m, precision);
    big_inverse_root(m, inverse, a, half);
    big_multiply(m, root, a, inverse, limbs_for(m, half));
    big_multiply(m, error, root, root, limbs);
    big_add(m, error, a, -1, error, limbs);
    big_multiply(m, error, inverse, error, limbs);
    big_shift(m, error, error, -1, limbs);
    big_add(m, root, root, 1, error, limbs);
}

/* a and b, from 1 and sqrt(1/2), close on their arithmetic-geometric mean. With c half their
 * difference at step k, t = 1/4 - the sum of 2^k c^2, and pi is the limit of (a + b)^2 / 4t. */
int agm_pi(Arithmetic *m, char *text, int digits, int bits) {
    static Big a, b, c, t, product;
    m->bits = bits;
    m->rounding = 0;
    int precision = digits * 3322 / 1000 + GUARD_BITS; /* log2(10) is just under 3.322. */
    int limbs = limbs_for(m, precision), order = 8;
    while (order < 2 * limbs) order *= 2;
    tabulate_roots(&m->twiddles, order);

    big_from_double(m, &a, 1);
    big_from_double(m, &t, 0.25);
    big_from_double(m, &product, 0.5);
    big_root(m, &b, &product, precision);

    int steps = 0;
    do {
        big_add(m, &c, &a, -1, &b, limbs);
        big_multiply(m, &product, &a, &b, limbs);
        big_add(m, &a, &a, 1, &b, limbs);
        big_shift(m, &a, &a, -1, limbs);
        big_root(m, &b, &product, precision);
        big_multiply(m, &c, &c, &c, limbs);
        big_shift(m, &c, &c, steps - 2, limbs);
        big_add(m, &t, &t, -1, &c, limbs);
        steps++;
        /* The next term of the sum is less than the square of this one. */
    } while (c.length > 0 && 2 * (c.exponent + 1) * bits > -precision);

    big_add(m, &a, &a, 1, &b, limbs);
    big_multiply(m, &a, &a, &a, limbs);
    big_shift(m, &t, &t, 2, limbs);
    big_reciprocal(m, &b, &t, precision);
    big_multiply(m, &a, &a, &b, limbs);
    big_to_decimal(m, text, &a, digits);
    return steps;
}
