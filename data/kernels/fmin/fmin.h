#include "fortran.h"

/* Where `f` is least on [left, right], to within tolerance + 3 sqrt(EPSILON) |x| if it is unimodal. */
double fmin(RealIn left, RealIn right, Function f, RealIn tolerance);
