#include "fortran.h"

/* An EXTERNAL that stores y' at (t, y). */
typedef void (*Derivative)(RealIn t, RealIn y, Real slope);

/* Pass START at first, and afterwards what came back. The first five can be continued from. */
enum Status {
    START,
    REACHED,          /* t is t_out. */
    STEPPED,          /* One step was taken, as asked. */
    TOLERANCE_RAISED, /* The relative tolerance was below what rounding allows. */
    OUT_OF_BUDGET,    /* A call has made MAX_EVALUATIONS, which suggests stiffness. */
    STEP_TOO_SMALL,
    NEEDS_ABSOLUTE_TOLERANCE, /* A component vanished, so its relative error means nothing. */
    BAD_ARGUMENTS,
};

#define MAX_EVALUATIONS 1500
#define WORK_SIZE(n) (1 + 8 * (n))

/* Advances the n equations y' = f(t, y) to t_out, or by one step towards it. `work` has
 * WORK_SIZE(n) elements and carries the state between calls. `evaluations` counts calls of f. */
void rkf45(Derivative f, IntIn n, Real y, Real t, RealIn t_out, Real relative, RealIn absolute,
           IntIn one_step, Int status, Int evaluations, Real work);

void rkfs(Derivative f, IntIn n, Real y, Real t, RealIn t_out, Real relative, RealIn absolute,
          IntIn one_step, Int status, Int evaluations, Real h, Real k1, Real k2, Real k3, Real k4,
          Real k5, Real k6, Real next, Real error);

void fehl(Derivative f, IntIn n, RealIn y, RealIn t, RealIn h, RealIn k1, Real k2, Real k3, Real k4,
          Real k5, Real k6, Real next, Real error);
