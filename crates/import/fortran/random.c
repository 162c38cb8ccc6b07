/* RAND, IRAND and SRAND: Park and Miller's minimal standard generator (CACM 31(10), 1988),
 * seeded and scaled to give gfortran's sequence. */
#include "runtime.h"

enum {
    MULTIPLIER = 16807,
    MODULUS = 2147483647,
    SEED_FOR_ZERO = 123459876, /* from 0, every number would be 0 */
    STATE_BITS = 31,
    FRACTION_BITS = 22,
    FLAG_NEXT = 0,
    FLAG_RESTART = 1, /* any other flag is a seed */
};

static ulongint state = 1;

void rt_srand(integer seed) { state = seed ? seed : SEED_FOR_ZERO; }

integer rt_irand(integer flag) {
    if (flag != FLAG_NEXT)
        rt_srand(flag == FLAG_RESTART ? 0 : flag);
    return state = state * MULTIPLIER % MODULUS;
}

doublereal rt_rand(integer flag) {
    /* A seed that is a multiple of the modulus gives 0. */
    integer number = rt_irand(flag), from_zero = max(number - 1, 0);
    return (doublereal)(from_zero >> (STATE_BITS - FRACTION_BITS)) / (1 << FRACTION_BITS);
}

integer rt_irand_0(void) { return rt_irand(FLAG_NEXT); }
doublereal rt_rand_0(void) { return rt_rand(FLAG_NEXT); }
