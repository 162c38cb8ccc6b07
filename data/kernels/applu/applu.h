/* Steady flow of a viscous gas in a sheared box, by symmetric successive over-relaxation.
 *
 * The unknowns u are density, three momenta and energy. In grid coordinates x they satisfy the
 * thin-layer Navier-Stokes equations
 *
 *     sum over axes of  d/dx (F(u, n) - d/dx W(u, n)) = forcing,
 *
 * where n is the gradient of the axis's coordinate. With velocity v, pressure p, internal energy e,
 * and g = n.n, the convective flux and the potential of the diffusive flux are
 *
 *     F = (rho v.n,  rho v v.n + p n,  (energy + p) v.n)
 *     W = diffusion g u + (0,  s,  s.v / 2 + conduction g e),   s = viscosity (g v + n v.n / 3).
 *
 * The forcing and the boundary values come from a manufactured solution. The differences are
 * central and of second order, with artificial damping of odd-even modes.
 */
#ifndef APPLU_H
#define APPLU_H

#include "fortran.h"

#define GAMMA 1.4
#define MAX_SIDE 12
#define PLANE (MAX_SIDE * MAX_SIDE)
#define POINTS (PLANE * MAX_SIDE)

#define POINT(i, j, k) ((i) + MAX_SIDE * (j) + PLANE * (k))
#define STRIDE(axis) ((axis) == 0 ? 1 : (axis) == 1 ? MAX_SIDE : PLANE)

/* The two axes across `axis`, in storage order. */
#define INNER(axis) ((axis) == 0 ? 1 : 0)
#define OUTER(axis) ((axis) == 2 ? 1 : 2)

/* Loops over the points that are off the boundary of a grid of `size`. */
#define FOR_INNER_PLANE(size, i, j)        \
    for (int j = 1; j < size[1] - 1; j++) \
        for (int i = 1; i < size[0] - 1; i++)
#define FOR_INTERIOR(size, i, j, k) for (int k = 1; k < size[2] - 1; k++) FOR_INNER_PLANE(size, i, j)

/* Writes a statement out for each of the five components. */
#define EACH_COMPONENT(m, ...)                \
    do {                                      \
        { const int m = 0; __VA_ARGS__; }     \
        { const int m = 1; __VA_ARGS__; }     \
        { const int m = 2; __VA_ARGS__; }     \
        { const int m = 3; __VA_ARGS__; }     \
        { const int m = 4; __VA_ARGS__; }     \
    } while (0)

typedef double Vector[5];
typedef double Block[5][5];

/* A component of the manufactured solution: a product of one quadratic for each axis, plus a wave. */
typedef struct {
    double quadratic[3][3], amplitude, wave_number[3], phase;
} Shape;

/* COMMON. */
extern int size[3];
extern double spacing[3], normal[3][3];
extern double viscosity, conduction, diffusion, damping, time_step;
extern Shape shape[5];
extern Vector u[POINTS], forcing[POINTS], residual[POINTS];

/* For one plane of the Jacobian: the inverse of each point's own block, and that times the block
 * of its neighbour on each axis. */
extern Block own_inverse[PLANE], neighbour[3][PLANE];

/* Integrals over the low and the high face of a box on each axis. */
typedef struct {
    double pressure;
    Vector flux;
} Surface[3][2];

void exact(RealIn x, RealIn y, RealIn z, Real value);
void setbv(void);
void setiv(void);
void erhs(void);
void rhs(void);
void jacld(IntIn k);
void jacu(IntIn k);
void blts(IntIn size, IntIn k, RealIn omega, Vector *restrict v, const Block *restrict inverse,
          const Block *restrict west, const Block *restrict south, const Block *restrict below);
void buts(IntIn size, IntIn k, RealIn omega, Vector *restrict v, const Block *restrict east,
          const Block *restrict north, const Block *restrict above);
void l2norm(IntIn size, const Vector *restrict v, Real norm);
void maxnorm(IntIn size, const Vector *restrict v, Real norm, Int where);
void ssor(RealIn omega, RealIn reduction, IntIn max_steps, IntIn test_every, Int steps, Real norm);
void error(Real norm);
void pintgr(IntIn low, IntIn high, Surface surface);

#endif
