/* Statement functions for vectors in single precision and complex numbers in double. */
#ifndef ALGEBRA_H
#define ALGEBRA_H

#include "fortran.h"

/* A loop of constant length that is written out, as a stencil would be by hand. */
#define EACH(i, from, to) _Pragma("clang loop unroll(full)") for (int i = (from); i < (to); i++)

#define TURN ((float)(2 * PI))

typedef struct {
    float x, y, z;
} Vec;

INTRINSIC Vec vec(float x, float y, float z) { return (Vec){x, y, z}; }
INTRINSIC Vec plus(Vec a, Vec b) { return vec(a.x + b.x, a.y + b.y, a.z + b.z); }
INTRINSIC Vec minus(Vec a, Vec b) { return vec(a.x - b.x, a.y - b.y, a.z - b.z); }
INTRINSIC Vec times(float k, Vec a) { return vec(k * a.x, k * a.y, k * a.z); }
INTRINSIC Vec along(Vec a, float k, Vec b) { return plus(a, times(k, b)); }
INTRINSIC float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
INTRINSIC float lorentz(Vec u) { return sqrtf(1 + dot(u, u)); }

INTRINSIC Vec cross(Vec a, Vec b) {
    return vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

/* The momentum u, from a frame whose own is `frame`. */
INTRINSIC Vec boost(Vec u, Vec frame) {
    return along(u, dot(u, frame) / (1 + lorentz(frame)) + lorentz(u), frame);
}

/* Kinetic energy over mass, in a form that does not cancel at low speed. */
INTRINSIC double kinetic(Vec u, int relativistic) {
    double u2 = square(u.x) + square(u.y) + square(u.z);
    return relativistic ? u2 / (1 + sqrt(1 + u2)) : u2 / 2;
}

INTRINSIC float amin(float a, float b) { return a < b ? a : b; }
INTRINSIC float amax(float a, float b) { return a > b ? a : b; }

typedef struct {
    double re, im;
} Complex;

INTRINSIC Complex cmplx(double re, double im) { return (Complex){re, im}; }
INTRINSIC Complex cadd(Complex a, Complex b) { return cmplx(a.re + b.re, a.im + b.im); }
INTRINSIC Complex csub(Complex a, Complex b) { return cmplx(a.re - b.re, a.im - b.im); }
INTRINSIC Complex cscale(double k, Complex a) { return cmplx(k * a.re, k * a.im); }
INTRINSIC Complex times_i(Complex a) { return cmplx(-a.im, a.re); }
INTRINSIC Complex conjg(Complex a) { return cmplx(a.re, -a.im); }
INTRINSIC Complex cis(double angle) { return cmplx(cos(angle), sin(angle)); }

INTRINSIC Complex cmul(Complex a, Complex b) {
    return cmplx(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

#endif
