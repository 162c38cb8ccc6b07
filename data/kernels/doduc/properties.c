/* The equation of state as subroutines, and interpolation in tables. */
#include "water.h"

/* `slope` is dT/dp along the saturation line, by Clapeyron's equation. */
void satur(RealIn p, Real t, Real hf, Real hg, Real rf, Real rg, Real slope) {
    Saturation s = saturation(*p);
    *t = s.t, *hf = s.hf, *hg = s.hg, *rf = s.rf, *rg = s.rg;
    *slope = 1000 * s.t * (1 / s.rg - 1 / s.rf) / (s.hg - s.hf);
}

/* Inverts the saturation line by Newton's method, with Clapeyron's slope for the derivative. */
double psat(RealIn t) {
    if (*t <= boiling_point(LEAST_PRESSURE)) return LEAST_PRESSURE;
    if (*t >= boiling_point(MOST_PRESSURE)) return MOST_PRESSURE;
    double p = clamp(exp(10.9 - 5000 / *t), LEAST_PRESSURE, MOST_PRESSURE);
    for (int pass = 0; pass < 40; pass++) {
        double at, hf, hg, rf, rg, slope;
        satur(REAL(p), &at, &hf, &hg, &rf, &rg, &slope);
        p = clamp(p + (*t - at) / slope, LEAST_PRESSURE, MOST_PRESSURE);
        if (fabs(*t - at) < 1e-9) break;
    }
    return p;
}

/* The quality is below 0 for subcooled liquid and above 1 for superheated steam. */
void state(RealIn p, RealIn h, Real t, Real density, Real quality) {
    Water w = water(saturation(*p), *h);
    *t = w.t, *density = w.density, *quality = w.quality;
}

double enthal(RealIn p, RealIn t) {
    Saturation s = saturation(*p);
    if (*t <= s.t) return s.hf - sensible(s.t - *t, s.cpf, LIQUID_CP);
    return s.hg + sensible(*t - s.t, s.cpg, STEAM_CP);
}

/* A weighted harmonic mean of the chords on each side of an inner knot; zero at an extremum. */
INTRINSIC float knot_slope(const float *x, const float *y, int i) {
    float before = x[i] - x[i - 1], after = x[i + 1] - x[i];
    float left = (y[i] - y[i - 1]) / before, right = (y[i + 1] - y[i]) / after;
    if (left * right <= 0) return 0;
    return 3 * (before + after) / ((2 * after + before) / left + (after + 2 * before) / right);
}

/* Monotone cubic interpolation in single precision. Beyond its ends a table is constant. */
double lookup(IntIn n, SingleIn x, SingleIn y, RealIn at) {
    float u = (float)*at;
    int low = 0, high = *n - 1;
    if (u <= x[low]) return y[low];
    if (u >= x[high]) return y[high];
    while (high - low > 1) {
        int middle = (low + high) / 2;
        if (u < x[middle]) high = middle;
        else low = middle;
    }
    float width = x[high] - x[low], chord = (y[high] - y[low]) / width, v = (u - x[low]) / width;
    float left = low > 0 ? knot_slope(x, y, low) : chord, right = high < *n - 1 ? knot_slope(x, y, high) : chord;
    return y[low] + width * v * (left + v * (3 * chord - 2 * left - right + v * (left + right - 2 * chord)));
}
