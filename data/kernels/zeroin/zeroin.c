/* Root finding in one variable (Brent, "Algorithms for Minimization without Derivatives").
 *
 * Keeps a bracket, of which `best` is the end with the smaller residual. Steps by inverse quadratic
 * interpolation, or along the secant when only two points are distinct, and bisects when that would
 * go too far or the steps are not shrinking. Needs opposite signs at the ends and tolerance > 0.
 */
#include "zeroin.h"

double zeroin(RealIn left, RealIn right, Function f, RealIn tolerance) {
    double best = *right, f_best = f(right);
    double opposite = *left, f_opposite = f(left);
    double previous = opposite, f_previous = f_opposite;
    double step = best - opposite, earlier_step = step;

    for (;;) {
        if (fabs(f_opposite) < fabs(f_best)) {
            previous = best, f_previous = f_best;
            best = opposite, f_best = f_opposite;
            opposite = previous, f_opposite = f_previous;
        }
        double resolution = 2 * EPSILON * fabs(best) + 0.5 * *tolerance;
        double half = 0.5 * (opposite - best);
        if (fabs(half) <= resolution || f_best == 0) return best;

        int interpolated = 0;
        if (fabs(earlier_step) >= resolution && fabs(f_best) < fabs(f_previous)) {
            /* Newton's form of x as a polynomial in f, at f = 0. */
            double slope = (previous - best) / (f_previous - f_best);
            double shift = -f_best * slope;
            if (previous != opposite && f_previous != f_opposite) {
                double far_slope = (opposite - previous) / (f_opposite - f_previous);
                shift += f_best * f_previous * (far_slope - slope) / (f_opposite - f_best);
            }
            double limit = dmin(1.5 * fabs(half) - 0.5 * resolution, 0.5 * fabs(earlier_step));
            if ((shift > 0) == (half > 0) && fabs(shift) < limit) {
                earlier_step = step;
                step = shift;
                interpolated = 1;
            }
        }
        if (!interpolated) earlier_step = step = half;

        double trial = best + (fabs(step) > resolution ? step : copysign(resolution, half));
        previous = best, f_previous = f_best;
        best = trial, f_best = f(&trial);
        if ((f_best > 0) == (f_opposite > 0)) {
            opposite = previous, f_opposite = f_previous;
            earlier_step = step = best - previous;
        }
    }
}
