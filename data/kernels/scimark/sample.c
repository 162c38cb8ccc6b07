/* Monte Carlo integration with an additive lagged-Fibonacci generator. */
#include "scimark.h"

void lagged_seed(Generator *generator, unsigned seed) {
    for (int i = 0; i < LONG_LAG; i++) {
        seed = 69069 * seed + 1;
        /* The low bits of a congruential sequence have short periods, so fold the high ones in. */
        generator->ring[i] = seed ^ seed >> 16;
    }
    generator->ring[0] |= 1; /* The full period needs an odd term. */
    generator->oldest = 0;
    generator->recent = LONG_LAG - SHORT_LAG;
}

double lagged_uniform(Generator *generator) {
    int oldest = generator->oldest, recent = generator->recent;
    unsigned term = generator->ring[oldest] + generator->ring[recent];
    generator->ring[oldest] = term;
    generator->oldest = oldest + 1 < LONG_LAG ? oldest + 1 : 0;
    generator->recent = recent + 1 < LONG_LAG ? recent + 1 : 0;
    return term * 0x1p-32;
}

double quarter_circle(Generator *generator, int samples) {
    int inside = 0;
    for (int i = 0; i < samples; i++) {
        double x = lagged_uniform(generator);
        double y = lagged_uniform(generator);
        if (x * x + y * y < 1) inside++;
    }
    return (double)inside / samples;
}
