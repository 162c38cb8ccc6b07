/* Checks streams of random numbers against the theory of linear congruences, and for uniformity.
 *
 * Input: the number of streams, then for each: bits, seed, draws.
 */
#include "driver.h"
#include "urand.h"

#define BINS 16

/* The state after `draws` steps of x -> a x + c, by repeated squaring of that map. */
static unsigned jump_ahead(unsigned x, unsigned a, unsigned c, int draws) {
    for (; draws > 0; draws /= 2) {
        if (draws % 2) x = a * x + c;
        c *= a + 1;
        a *= a;
    }
    return x;
}

static void check_stream(int bits, int seed, int draws) {
    static int counts[BINS];
    unsigned modulus = 1u << bits;
    for (int bin = 0; bin < BINS; bin++) counts[bin] = 0;

    int state = seed;
    double sum = 0;
    for (int draw = 0; draw < draws; draw++) {
        double x = urand(&state, &bits);
        check("the number is the state as a fraction", x < 1 && x >= 0 && x * modulus == state);
        counts[(int)(x * BINS)]++;
        sum += x;
    }
    print_int("state", state);
    print_real("mean", sum / draws);

    /* The images of 0 and 1 give the map away. */
    int c = 0, a_plus_c = 1;
    urand(&c, &bits);
    urand(&a_plus_c, &bits);
    unsigned a = a_plus_c - c;
    check("the constants give a full period", a % 8 == 5 && c % 2 == 1);
    check("jumping ahead gives the state", jump_ahead(seed, a, c, draws) % modulus == (unsigned)state);
    if (draws % modulus == 0)
        check("whole periods meet every value", sum == 0.5 * (modulus - 1) * (draws / modulus));

    /* With 15 degrees of freedom, chance exceeds 57 less than once in a million. */
    double expected = (double)draws / BINS, chi_square = 0;
    for (int bin = 0; bin < BINS; bin++) chi_square += square(counts[bin] - expected) / expected;
    check_error("chi-square", chi_square, 57);
}

void _start(void) {
    for (int streams = input_int("streams", 1, 1000); streams > 0; streams--) {
        int bits = input_int("bits", 8, 31);
        int seed = input_int("seed", 0, (1u << bits) - 1);
        check_stream(bits, seed, input_int("draws", 5 * BINS, 1 << 20));
    }
}
