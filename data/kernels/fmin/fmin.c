/* Minimisation in one variable (Brent, "Algorithms for Minimization without Derivatives").
 *
 * Keeps a bracket and the three lowest points seen. Steps to the vertex of the parabola through
 * them when that lies in the bracket and the steps are shrinking; otherwise takes a golden section
 * of the larger side. Needs left <= right and tolerance > 0.
 */
#include "fmin.h"

#define GOLDEN 0.3819660112501051 /* (3 - sqrt 5) / 2 */
#define SQRT_EPSILON 0x1p-26

double fmin(RealIn left, RealIn right, Function f, RealIn tolerance) {
    double low = *left, high = *right;
    double trial = low + GOLDEN * (high - low);
    double best = trial, second = trial, third = trial;
    double f_best = f(&trial), f_second = f_best, f_third = f_best;
    double step = 0, earlier_step = 0;

    for (;;) {
        double resolution = SQRT_EPSILON * fabs(best) + *tolerance / 3;
        double below = best - low, above = high - best;
        if (dmax(below, above) <= 2 * resolution) return best;
        double larger_side = above > below ? above : -below;

        int parabolic = 0;
        if (fabs(earlier_step) > resolution && best != second && best != third && second != third) {
            double slope = (f_second - f_best) / (second - best);
            double curvature = ((f_third - f_best) / (third - best) - slope) / (third - second);
            if (curvature > 0) {
                double shift = 0.5 * (second - best - slope / curvature);
                if (fabs(shift) < 0.5 * fabs(earlier_step) && -below < shift && shift < above) {
                    int near_end = dmin(below + shift, above - shift) < 2 * resolution;
                    earlier_step = step;
                    step = near_end ? copysign(resolution, larger_side) : shift;
                    parabolic = 1;
                }
            }
        }
        if (!parabolic) {
            earlier_step = larger_side;
            step = GOLDEN * larger_side;
        }

        /* Closer points than the resolution differ only by rounding. */
        trial = best + copysign(dmax(fabs(step), resolution), step);
        double f_trial = f(&trial);

        if (f_trial <= f_best) {
            if (trial < best) high = best;
            else low = best;
            third = second, f_third = f_second;
            second = best, f_second = f_best;
            best = trial, f_best = f_trial;
            continue;
        }
        if (trial < best) low = trial;
        else high = trial;
        if (f_trial <= f_second || second == best) {
            third = second, f_third = f_second;
            second = trial, f_second = f_trial;
        } else if (f_trial <= f_third || third == best || third == second) {
            third = trial, f_third = f_trial;
        }
    }
}
