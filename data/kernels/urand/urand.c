/* A linear congruential generator modulo m = 2^bits (Knuth, "Seminumerical Algorithms").
 *
 * Derives its constants from the word size, and saves them until that changes: a multiplier that
 * is 5 modulo 8, near m pi / 8, and an odd increment near m (1/2 - sqrt(3) / 6). The period is m.
 */
#include "urand.h"

double urand(Int state, IntIn bits) {
    static int saved_bits;
    static unsigned multiplier, increment, mask;
    static double scale;

    if (*bits != saved_bits) {
        saved_bits = *bits;
        double modulus = 1;
        mask = 0;
        for (int bit = 0; bit < *bits; bit++) {
            modulus *= 2;
            mask = 2 * mask + 1;
        }
        multiplier = 8 * (int)(modulus * (PI / 64)) + 5;
        increment = 2 * (int)(modulus * (0.25 - sqrt(3.0) / 12)) + 1;
        scale = 1 / modulus;
    }
    *state = (multiplier * *state + increment) & mask;
    return *state * scale;
}
