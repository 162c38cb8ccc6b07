/* The integrator's entry: checks the arguments and divides the work array, as Fortran 77 must. */
#include "rkf45.h"

void rkf45(Derivative f, IntIn n, Real y, Real t, RealIn t_out, Real relative, RealIn absolute,
           IntIn one_step, Int status, Int evaluations, Real work) {
    if (*n < 1 || *relative < 0 || *absolute < 0 || *status < START || *status > OUT_OF_BUDGET) {
        *status = BAD_ARGUMENTS;
        return;
    }
    double *k1 = work + 1, *k2 = k1 + *n, *k3 = k2 + *n, *k4 = k3 + *n, *k5 = k4 + *n;
    double *k6 = k5 + *n, *next = k6 + *n, *error = next + *n;
    rkfs(f, n, y, t, t_out, relative, absolute, one_step, status, evaluations, work, k1, k2, k3, k4,
         k5, k6, next, error);
}
