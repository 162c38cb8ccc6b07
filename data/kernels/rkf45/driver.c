/* Integrates equations whose solutions are known in closed form, from t = 0.
 *
 * Input: the number of problems, then for each: system, parameter p in [0, 0.9], end time, output
 * points, relative tolerance, absolute tolerance, and whether to take one step a call (1 or 0).
 */
#include "driver.h"
#include "rkf45.h"

#define MAX_EQUATIONS 4
#define MOST_EVALUATIONS 1000000
#define STIFFNESS 1000

/* ORBIT has eccentricity p, OSCILLATOR damping p, and STIFF a transient of rate p STIFFNESS. */
enum System { ORBIT, OSCILLATOR, STIFF };

static const int equations[] = {[ORBIT] = 4, [OSCILLATOR] = 2, [STIFF] = 1};
static enum System system;
static double p, y[MAX_EQUATIONS], truth[MAX_EQUATIONS], work[WORK_SIZE(MAX_EQUATIONS)];

static void derivative(RealIn t, RealIn y, Real slope) {
    if (system == ORBIT) {
        double r2 = square(y[0]) + square(y[1]), pull = -1 / (r2 * sqrt(r2));
        slope[0] = y[2], slope[1] = y[3];
        slope[2] = pull * y[0], slope[3] = pull * y[1];
    } else if (system == OSCILLATOR) {
        slope[0] = y[1];
        slope[1] = -(1 + p * p) * y[0] - 2 * p * y[1];
    } else {
        slope[0] = p * STIFFNESS * (cos(*t) - y[0]) - sin(*t);
    }
}

/* Solves Kepler's equation E - p sin E = t by bisection. */
static double eccentric_anomaly(double t) {
    double anomaly = t;
    for (double step = 0.5; step > EPSILON; step /= 2)
        anomaly += anomaly - p * sin(anomaly) < t ? step : -step;
    return anomaly;
}

static void solution(double t, double *y) {
    if (system == ORBIT) {
        double anomaly = eccentric_anomaly(t), c = cos(anomaly), s = sin(anomaly);
        double minor = sqrt(1 - p * p), rate = 1 / (1 - p * c);
        y[0] = c - p, y[1] = minor * s;
        y[2] = -s * rate, y[3] = minor * c * rate;
    } else if (system == OSCILLATOR) {
        y[0] = exp(-p * t) * sin(t);
        y[1] = exp(-p * t) * (cos(t) - p * sin(t));
    } else {
        y[0] = cos(t) + exp(-p * STIFFNESS * t);
    }
}

static void check_problem(void) {
    system = input_int("system", ORBIT, STIFF);
    p = input_real("parameter", 0, 0.9);
    double end = input_real("end time", system == ORBIT ? -20 : 0, 20);
    int points = input_int("output points", 1, 1000), n = equations[system];
    double relative = input_real("relative tolerance", 0, 1e-4);
    double absolute = input_real("absolute tolerance", 0, 1e-4);
    int one_step = input_int("one step", 0, 1), status = START, evaluations;

    double t = 0, worst = 0;
    solution(t, y);
    for (int point = 1; point <= points; point++) {
        double t_out = end * point / points;
        do {
            rkf45(derivative, &n, y, &t, &t_out, &relative, &absolute, &one_step, &status,
                  &evaluations, work);
            check("the integration goes on", status <= OUT_OF_BUDGET && evaluations < MOST_EVALUATIONS);
        } while (status != REACHED);
        solution(t_out, truth);
        for (int i = 0; i < n; i++) worst = worse(worst, y[i] - truth[i]);
    }
    for (int i = 0; i < n; i++) print_real("y", y[i]);
    print_int("evaluations", evaluations);

    /* The local errors add up, and an orbit magnifies them most where it passes the centre. */
    double growth = system == ORBIT ? (1 + fabs(end)) / square(square(1 - p)) : 1;
    check_error("error", worst, (1 + evaluations / 6) * (relative + absolute) * growth);
}

void _start(void) {
    for (int problems = input_int("problems", 1, 1000); problems > 0; problems--) check_problem();
}
