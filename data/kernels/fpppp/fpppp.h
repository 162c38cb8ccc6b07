/* The two-electron part of a molecule's energy, and its gradient at a fixed density.
 *
 * With total density D, spin density S and a fraction x of exchange, over basis functions a b c d,
 *
 *     E = 1/2 sum (ab|cd) (D_ab D_cd - x/2 (D_ac D_bd + S_ac S_bd)).
 *
 * A shell is a contracted Gaussian: one s function, or s, x, y and z with shared exponents.
 * The gradient comes from McMurchie and Davidson's Hermite expansions (twldrv, fpppp). The energy
 * is computed again by Rys quadrature (fock, rys), which has only the Boys function in common.
 */
#ifndef FPPPP_H
#define FPPPP_H

#include "fortran.h"

#define MAX_ATOMS 8
#define MAX_SHELLS 8
#define MAX_PRIMITIVES 3
#define MAX_FUNCTIONS (4 * MAX_SHELLS)
#define MAX_PAIRS (MAX_SHELLS * (MAX_SHELLS + 1) / 2)

/* Four p functions and one derivative need F_0 to F_5. */
#define ORDERS 6

/* 2 pi^(5/2). */
#define COULOMB_FACTOR (2 * PI * PI * sqrt(PI))

/* Write a statement out for each axis, or for each of s, x, y and z. */
#define EACH_AXIS(i, ...)                 \
    do {                                  \
        { const int i = 0; __VA_ARGS__; } \
        { const int i = 1; __VA_ARGS__; } \
        { const int i = 2; __VA_ARGS__; } \
    } while (0)
#define EACH_FUNCTION(a, ...)             \
    do {                                  \
        { const int a = 0; __VA_ARGS__; } \
        { const int a = 1; __VA_ARGS__; } \
        { const int a = 2; __VA_ARGS__; } \
        { const int a = 3; __VA_ARGS__; } \
    } while (0)

/* Writes a statement out for each entry of a block whose shape is known when compiling. */
#define EACH_ENTRY(c, rows, d, columns, ...) \
    EACH_FUNCTION(c, EACH_FUNCTION(d, if (c < rows && d < columns) { __VA_ARGS__; }))

typedef double Vector[3];
typedef double Matrix[MAX_FUNCTIONS][MAX_FUNCTIONS];

/* Indexed by the functions of two shells, or of four. An s shell's x, y and z entries are zero. */
typedef double Block[4][4];
typedef Block Quartet[4][4];

/* Primitive k is scale[k] (ratio[k], x, y, z) exp(-exponent[k] r^2). The shell has `size` basis
 * functions from `first` on. */
typedef struct {
    int atom, first, size, primitives;
    double exponent[MAX_PRIMITIVES], scale[MAX_PRIMITIVES], ratio[MAX_PRIMITIVES];
} Shell;

/* The product of a primitive at A and one at B: a Gaussian of exponent p at P. */
typedef struct {
    double exponent, variance; /* p and 1/2p */
    double weight;             /* both scales and the Gaussian overlap factor, over p */
    double share[2], ratio[2]; /* each primitive's part of p, and its ratio */
    Vector centre, offset[2];  /* P; P - A and P - B */
    double bound;              /* the largest sqrt (ab|ab) */
} Product;

typedef struct {
    int shell[2], products;
    Vector separation; /* A - B */
    double bound;
    Product product[MAX_PRIMITIVES * MAX_PRIMITIVES];
} Pair;

/* The energy of two products, without their weights, and its derivatives by the offset from each
 * of the four centres and by P - Q. */
typedef struct {
    double energy;
    Vector by_offset[4], by_distance;
} Partials;

enum { TOTAL, SPIN };

/* COMMON. */
extern int atoms, shells, functions, open_shell;
extern double exchange, charge[MAX_ATOMS];
extern Vector position[MAX_ATOMS];
extern Shell shell[MAX_SHELLS];
extern Block density[2][MAX_SHELLS][MAX_SHELLS];
extern int pair_count, ranking[MAX_PAIRS];
extern Pair pair[MAX_PAIRS];
extern double largest_density[MAX_SHELLS][MAX_SHELLS];

/* How many primitive quartets took each path. */
typedef struct {
    int general, one_sided, two_sided, spherical, screened;
} Census;

INTRINSIC double dot(const double *x, const double *y) {
    return x[0] * y[0] + x[1] * y[1] + x[2] * y[2];
}

void fmtset(void);
void fmtgen(RealIn t, IntIn top, Real f);
void hcore(IntIn electrons, Matrix overlap, Matrix hamiltonian, Matrix total, Int sweeps);
void pairs(RealIn cutoff);
void bounds(void);
void dabcd(IntIn bra, IntIn ket, RealIn weight, Block (*restrict gamma)[4]);
void fpppp(const Block (*restrict gamma)[4], const Product *restrict bra,
           const Product *restrict ket, RealIn distance, RealIn radial, Partials *restrict out);
void twldrv(RealIn cutoff, Real energy, Vector *restrict gradient, Census *restrict census);
void rys(IntIn i, IntIn j, IntIn k, IntIn l, Block (*restrict integral)[4]);
void fock(Block (*restrict field)[MAX_SHELLS][MAX_SHELLS], Real energy);

#endif
