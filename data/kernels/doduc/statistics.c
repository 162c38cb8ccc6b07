/* Drawing the histories, and the statistics of their results. */
#include "water.h"

/* Park and Miller's generator with Schrage's factorisation. The result is strictly within (0, 1). */
INTRINSIC double uniform(int *seed) {
    *seed = 48271 * (*seed % 44488) - 3399 * (*seed / 44488);
    if (*seed < 0) *seed += 2147483647;
    return *seed / 2147483647.0;
}

/* A random number. Normal ones come from the polar method and are cut off at three deviations.
 * For Weibull's law `centre` is the scale and `spread` the inverse of the shape. */
double deviat(IntIn law, RealIn centre, RealIn spread, Int seed) {
    double u = uniform(seed), z;
    if (*law == UNIFORM) return *centre + *spread * (2 * u - 1);
    if (*law == TRIANGULAR) return *centre + *spread * (u < 0.5 ? sqrt(2 * u) - 1 : 1 - sqrt(2 - 2 * u));
    if (*law == WEIBULL) return *centre * pow(-log(u), *spread);
    for (;; u = uniform(seed)) {
        double a = 2 * u - 1, b = 2 * uniform(seed) - 1, radius = a * a + b * b;
        if (radius >= 1) continue;
        z = a * sqrt(-2 * log(radius) / radius);
        if (fabs(z) <= 3) break;
    }
    return *law == NORMAL ? *centre + *spread * z : *centre * exp(*spread * z);
}

/* Draws a plant and its accident. The accidents take turns, and burnup is stratified. `factor`
 * gets the parameters on which the results are regressed. */
void sample(IntIn history, IntIn histories, IntIn first, IntIn kinds, RealIn severity, RealIn failure,
            Int seed, Real factor) {
    double age = (*history + uniform(seed)) / *histories;
    plant.burnup = 2 + 38 * age;
    plant.power = deviat(INT(NORMAL), REAL(RATED_POWER), REAL(0.012 * RATED_POWER), seed);
    plant.inlet = deviat(INT(TRIANGULAR), REAL(563), REAL(2.5), seed);
    plant.gap = deviat(INT(NORMAL), REAL(9e-5), REAL(8e-6), seed);
    plant.peaking = deviat(INT(LOGNORMAL), REAL(1.6 - 0.15 * age), REAL(0.04), seed);
    plant.fouling = deviat(INT(WEIBULL), REAL(0.006 + 0.006 * age), REAL(0.4), seed);
    plant.roughness = deviat(INT(LOGNORMAL), REAL(2e-6), REAL(0.5), seed);
    plant.doppler = deviat(INT(NORMAL), REAL(1.4e-3 + 2e-4 * age), REAL(1e-4), seed);
    plant.moderator = deviat(INT(UNIFORM), REAL(0.04 + 0.08 * age), REAL(0.015), seed);
    plant.inertia = deviat(INT(TRIANGULAR), REAL(9), REAL(3), seed);
    plant.trip_delay = 0.3 + deviat(INT(WEIBULL), REAL(0.6), REAL(0.5), seed);
    plant.onset = deviat(INT(UNIFORM), REAL(1.5), REAL(1), seed);
    plant.severity = *severity * deviat(INT(UNIFORM), REAL(0.8), REAL(0.2), seed);
    plant.accident = (*first + *history % *kinds) % ACCIDENTS;
    plant.scram_fails = uniform(seed) < *failure;

    /* A chopped cosine that flattens with age, tilted by xenon. */
    float tilt = (float)deviat(INT(NORMAL), REAL(-0.05), REAL(0.06), seed), flattening = 0.2f * (float)age;
    double total = 0;
    for (int level = 0; level < LEVELS; level++) {
        float z = (level + 0.5f) / LEVELS - 0.5f;
        total += plant.shape[level] = cosf(2.6f * z) - flattening * cosf(7.8f * z) + tilt * sinf(5.2f * z);
    }
    for (int level = 0; level < LEVELS; level++) plant.shape[level] /= total;
    factor[0] = plant.power / RATED_POWER, factor[1] = plant.peaking, factor[2] = plant.burnup,
        factor[3] = plant.severity;
}

/* Adds a history's factors and results, by Welford's and Pebay's one-pass updates. Each result's
 * values are kept in order. */
void tally(RealIn x, Tally *restrict sums) {
    static double delta[FACTORS + RESULTS];
    double n = ++sums->count;
    for (int i = 0; i < FACTORS + RESULTS; i++) delta[i] = x[i] - sums->mean[i], sums->mean[i] += delta[i] / n;
    for (int r = 0; r < RESULTS; r++) {
        int i = FACTORS + r, at = sums->count - 1;
        double d = delta[i] / n, second = sums->comoment[i][i], term = delta[i] * d * (n - 1);
        sums->fourth[r] += term * d * d * (n * n - 3 * n + 3) + 6 * d * d * second - 4 * d * sums->third[r];
        sums->third[r] += term * d * (n - 2) - 3 * d * second;
        for (; at > 0 && sums->value[r][at - 1] > x[i]; at--) sums->value[r][at] = sums->value[r][at - 1];
        sums->value[r][at] = x[i];
    }
    for (int i = 0; i < FACTORS + RESULTS; i++)
        for (int j = 0; j <= i; j++) sums->comoment[j][i] = sums->comoment[i][j] += delta[i] * delta[j] * (n - 1) / n;
}

/* One result's moments, a quantile, and its regression on the factors by Cholesky's method. It needs
 * more histories than factors. */
void summar(const Tally *restrict sums, IntIn result, RealIn fraction, Real deviation, Real skewness,
            Real kurtosis, Real quantile, Real effect, Real explained) {
    static double lower[FACTORS][FACTORS];
    int y = FACTORS + *result;
    double n = sums->count, second = sums->comoment[y][y], place = *fraction * (n - 1), fitted = 0;
    const double *value = sums->value[*result];
    int below = (int)dmin(place, n - 2);
    *quantile = blend(value[below], value[below + 1], place - below);
    *deviation = sqrt(second / (n - 1));
    *skewness = second > 0 ? sqrt(n / second) * sums->third[*result] / second : 0;
    *kurtosis = second > 0 ? n * sums->fourth[*result] / square(second) - 3 : 0;
    for (int i = 0; i < FACTORS; i++) {
        double right = sums->comoment[i][y];
        for (int j = 0; j <= i; j++) {
            double sum = sums->comoment[i][j];
            for (int k = 0; k < j; k++) sum -= lower[i][k] * lower[j][k];
            lower[i][j] = j < i ? sum / lower[j][j] : sqrt(sum);
            if (j < i) right -= lower[i][j] * effect[j];
        }
        effect[i] = right / lower[i][i];
        fitted += square(effect[i]);
    }
    for (int i = FACTORS - 1; i >= 0; i--) {
        for (int j = i + 1; j < FACTORS; j++) effect[i] -= lower[j][i] * effect[j];
        effect[i] /= lower[i][i];
    }
    *explained = second > 0 ? fitted / second : 0;
}
