/* A plasma in two dimensions of space and three of velocity, by particles in cells.
 *
 * The side of a cell, the speed of light and the permittivity are 1. A particle's u is its momentum
 * over its mass, kept half a step behind its position. Fields lie on Yee's grid:
 *
 *     Ez, Jz, rho at (i, j);   Ex, Jx, By at (i + 1/2, j);   Ey, Jy, Bx at (i, j + 1/2);   Bz at both halves.
 *
 * The box is periodic in y, and `wall` says what ends it in x. Nothing may cross a whole cell in
 * one step. Particles and fields are in single precision, sums and solves in double.
 */
#ifndef WAVE5_H
#define WAVE5_H

#include "algebra.h"

#define MAX_SIDE 24
#define GUARD 3
#define PITCH 32
#define CELLS (PITCH * PITCH)
#define MAX_PARTICLES 4096
#define MAX_LENGTH 128
#define MOMENTS 35
#define GAS_GAMMA (5.0f / 3)

#define AT(i, j) ((i) + GUARD + PITCH * ((j) + GUARD))
#define FOR_CELLS(i, j)          \
    for (int j = 0; j < ny; j++) \
        for (int i = 0; i < nx; i++)
/* Also the column on the far wall. */
#define FOR_NODES(i, j)          \
    for (int j = 0; j < ny; j++) \
        for (int i = 0; i <= nx; i++)

enum { EX, EY, EZ, BX, BY, BZ };
enum { JX, JY, JZ, RHO };
typedef enum { PERIODIC, MIRROR, CONDUCTOR, OPEN } Wall;

/* Whether a component of the field, or of the current, lies between the nodes. */
#define HALF_X(c) ((c) == EX || (c) == BY || (c) == BZ)
#define HALF_Y(c) ((c) == EY || (c) == BX || (c) == BZ)

typedef float Grid[CELLS];
/* For one row: on each side, Ey and Ez one and two steps ago, at the three nodes nearest the wall. */
typedef float Border[2][2][2][3];
typedef const float *restrict SingleIn;

/* `charge` and `mass` are those of one macro-particle; `ratio` is charge over mass. */
typedef struct {
    int count;
    float charge, mass, ratio;
    float x[MAX_PARTICLES], y[MAX_PARTICLES], u[3][MAX_PARTICLES];
} Species;
typedef Species *restrict Particles;
typedef const Species *restrict ParticlesIn;

typedef struct {
    int length, passes, radix[8];
    Complex root[MAX_LENGTH];
} Plan;

/* Elliptically polarised. It is a pulse about the middle of the box if `width` is positive. */
typedef struct {
    int mode[2];
    float in_plane, out_of_plane, lag, width;
} Wave;

/* Cumulants of u, which vanish beyond `pressure` for a Maxwellian. Its eigenvalues are `principal`,
 * and its eigenvectors the rows of `axes`. */
typedef struct {
    double density, flow[3], pressure[3][3], heat[3][3][3], kurtosis[3][3][3][3], principal[3], axes[3][3];
} Closure;

/* Without their constant factors: the reaction on a particle, the electric field that it sends to a
 * distant observer, and its power. `critical` is the frequency at which its spectrum falls off. */
typedef struct {
    Vec reaction, far_field;
    float power, critical;
} Radiation;

/* COMMON. Particles add to `deposit`, and `source` is that smoothed. */
extern int nx, ny;
extern Wall wall;
extern float dt;
extern unsigned seed;
extern Plan plan_x, plan_y;
extern Grid field[6], source[4];
extern double deposit[4][CELLS], potential[CELLS];

INTRINSIC Vec momentum(const Species *s, int p) { return vec(s->u[0][p], s->u[1][p], s->u[2][p]); }

INTRINSIC void set_momentum(Species *s, int p, Vec u) {
    s->u[0][p] = u.x, s->u[1][p] = u.y, s->u[2][p] = u.z;
}

/* The periodic image of an index that is less than one period out. */
INTRINSIC int wrap(int i, int n) { return i < 0 ? i + n : i >= n ? i - n : i; }

typedef void Pass(IntIn groups, IntIn stride, const Complex *restrict root, const Complex *restrict in,
                  Complex *restrict out);
Pass pass2, pass3, pass4, pass5, pass7, pass8;
void fftini(IntIn length, Plan *restrict plan, Int factored);
void cfft(const Plan *restrict plan, IntIn inverse, IntIn stride, Complex *restrict data);
void fft2d(IntIn inverse, Complex *restrict data);

void tridag(IntIn n, RealIn below, RealIn diagonal, RealIn above, Complex *restrict x);
void poisp(void);
void poisw(void);
void egrad(void);

void launch(const Wave *restrict wave, RealIn time, Grid *restrict f);
void bstep(SingleIn step);
void estep(void);
void wide(void);
void split(void);
void psatd(RealIn time);

void guards(void);
void fold(Real total);
void smooth(SingleIn strength, SingleIn background);
void mur(IntIn after, Border *restrict past);
void pml(IntIn depth, IntIn electric, Grid *restrict memory);

void loadq(Particles s, IntIn per_cell, SingleIn thermal, SingleIn flow, SingleIn ripple);
void loadj(Particles s, IntIn count, SingleIn thermal, SingleIn flow);
void inject(Particles s, IntIn count, SingleIn thermal);
void pbound(Particles s, IntIn relativistic, Real lost);
void psort(Particles s, Int first);
void collid(Particles s, IntIn first, SingleIn rate);

void move1(Particles s);
void move2(Particles s);
void move3(Particles s);
void movees(Particles s);
void charge(ParticlesIn s, IntIn order);

void trace(Particles s, SingleIn step);
void drift(Particles s, SingleIn step);
void radiat(ParticlesIn s, const Vec *restrict observer, Radiation *restrict out);
void fluid(SingleIn ratio, const Grid *restrict state, Grid *restrict rate);

void fenerg(Real electric, Real magnetic);
void kenerg(ParticlesIn s, IntIn relativistic, Real energy, Real total_momentum);
void gauss(SingleIn old_charge, Real electric, Real magnetic, Real continuity);
void stress(Real energy, Real poynting, double (*restrict tensor)[3]);
void moment(ParticlesIn s, double (*restrict sums)[MOMENTS]);
void pressr(RealIn sums, Closure *restrict closure);

#endif
