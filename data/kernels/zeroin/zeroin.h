#include "fortran.h"

/* A point within tolerance + 4 EPSILON |x| of where `f` changes sign between left and right. */
double zeroin(RealIn left, RealIn right, Function f, RealIn tolerance);
