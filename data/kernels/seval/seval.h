#include "fortran.h"

/* Fits y[i] + b[i] t + c[i] t^2 + d[i] t^3, with t = u - x[i], through n >= 2 increasing knots. */
void spline(IntIn n, RealIn x, RealIn y, Real b, Real c, Real d);

/* The spline at u. The end pieces extend beyond the knots. */
double seval(IntIn n, RealIn u, RealIn x, RealIn y, RealIn b, RealIn c, RealIn d);
