/* Step-size control for `fehl`.
 *
 * A step stands if each component's error estimate is within absolute + relative |y|. The estimate
 * goes as h^5, which gives the next size. Between calls, h is that size and k1 the slope at (t, y).
 */
#include "rkf45.h"

#define LEAST_RELATIVE 1e-12
#define SAFETY 0.9
#define MOST_SHRINKAGE 0.1
#define MOST_GROWTH 5.0

/* A size at which slope h^5 is within every component's tolerance. */
INTRINSIC double first_step(int n, RealIn y, RealIn slope, double span, double relative,
                            double absolute) {
    double size = fabs(span);
    for (int i = 0; i < n; i++) {
        double allowed = absolute + relative * fabs(y[i]);
        if (allowed > 0 && fabs(slope[i]) * size * square(square(size)) > allowed)
            size = pow(allowed / fabs(slope[i]), 0.2);
    }
    return size;
}

/* The worst ratio of error to tolerance: infinite after an overflow, -1 if a tolerance is zero. */
INTRINSIC double error_ratio(int n, RealIn y, RealIn next, RealIn error, double relative,
                             double absolute) {
    double worst = 0;
    for (int i = 0; i < n; i++) {
        double allowed = absolute + relative * 0.5 * (fabs(y[i]) + fabs(next[i]));
        if (allowed == 0) return -1;
        double ratio = fabs(error[i]) / allowed;
        if (ratio != ratio) return __builtin_inf();
        worst = dmax(worst, ratio);
    }
    return worst;
}

#define FINISH(outcome)      \
    do {                     \
        *status = (outcome); \
        return;              \
    } while (0)

void rkfs(Derivative f, IntIn n, Real y, Real t, RealIn t_out, Real relative, RealIn absolute,
          IntIn one_step, Int status, Int evaluations, Real h, Real k1, Real k2, Real k3, Real k4,
          Real k5, Real k6, Real next, Real error) {
    if (*status == START) {
        f(t, y, k1);
        *evaluations = 1;
        *h = 0;
    }
    if (*relative < LEAST_RELATIVE) {
        *relative = LEAST_RELATIVE;
        FINISH(TOLERANCE_RAISED);
    }
    if (*t == *t_out) FINISH(REACHED);
    if (*h == 0) *h = first_step(*n, y, k1, *t_out - *t, *relative, *absolute);

    double most_growth = MOST_GROWTH;
    for (int budget = *evaluations + MAX_EVALUATIONS; *evaluations < budget;) {
        /* Two even steps to the end are better than a full one and a sliver. */
        double span = *t_out - *t, least = 32 * EPSILON * dmax(fabs(*t), fabs(*t_out));
        double size = dmax(*h, least);
        int lands = fabs(span) <= size;
        double step = lands ? span : fabs(span) < 2 * size ? span / 2 : copysign(size, span);

        fehl(f, n, y, t, &step, k1, k2, k3, k4, k5, k6, next, error);
        *evaluations += 5;
        double ratio = error_ratio(*n, y, next, error, *relative, *absolute);
        if (ratio < 0) FINISH(NEEDS_ABSOLUTE_TOLERANCE);
        double factor = ratio > 0 ? SAFETY / pow(ratio, 0.2) : most_growth;
        *h = fabs(step) * dmax(MOST_SHRINKAGE, dmin(factor, most_growth));

        if (ratio > 1) {
            if (*h < least) FINISH(STEP_TOO_SMALL);
            most_growth = 1; /* Growing straight after a failure invites another. */
            continue;
        }
        most_growth = MOST_GROWTH;
        *t = lands ? *t_out : *t + step;
        for (int i = 0; i < *n; i++) y[i] = next[i];
        f(t, y, k1);
        ++*evaluations;
        if (lands) FINISH(REACHED);
        if (*one_step) FINISH(STEPPED);
    }
    FINISH(OUT_OF_BUDGET);
}
