/* What Fortran 77 gives a routine: unaliased reference arguments, EXTERNALs and intrinsics. */
#ifndef FORTRAN_H
#define FORTRAN_H

#include "spillway.h"

/* Dummy arguments, scalar or array. `In` ones are only read. */
typedef double *restrict Real;
typedef const double *restrict RealIn;
typedef int *restrict Int;
typedef const int *restrict IntIn;

/* An EXTERNAL function of one variable. */
typedef double (*Function)(RealIn x);

/* Expanded in place although inlining is off, like an intrinsic or a statement function. */
#define INTRINSIC static inline __attribute__((always_inline))

#define EPSILON 0x1p-52
#define PI 3.14159265358979323846

INTRINSIC double dmax(double a, double b) { return a > b ? a : b; }
INTRINSIC double dmin(double a, double b) { return a < b ? a : b; }
INTRINSIC double square(double a) { return a * a; }

INTRINSIC void swap(double *a, double *b) {
    double old = *a;
    *a = *b;
    *b = old;
}

#endif
