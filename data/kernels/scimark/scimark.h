/* Five small numerical kernels. Matrices and grids are stored by rows, with no gaps. */
#include "fortran.h"

typedef struct {
    double re, im;
} Complex;

/* The discrete Fourier transform, with exp(-2 pi i j k / n), and its inverse. Both work in place,
 * and n is a power of two. */
void fourier_forward(Complex *x, int n);
void fourier_backward(Complex *x, int n);

/* Solves Laplace's equation inside a grid whose edges are fixed, sweeping until no point is further
 * than `tolerance` from the mean of its neighbours. Returns the sweeps, or 0 if `limit` is too few. */
int relax_grid(double *grid, int rows, int columns, double omega, double tolerance, int limit);

/* The generator x[n] = x[n - LONG_LAG] + x[n - SHORT_LAG], modulo 2^32. */
enum { SHORT_LAG = 24, LONG_LAG = 55 };

typedef struct {
    unsigned ring[LONG_LAG];
    int oldest, recent;
} Generator;

/* Leaves the first LONG_LAG terms in the ring, in order. */
void lagged_seed(Generator *generator, unsigned seed);

/* The next term, scaled to [0, 1). */
double lagged_uniform(Generator *generator);

/* Estimates the area of a quarter of the unit circle. */
double quarter_circle(Generator *generator, int samples);

/* The entries of row i are those from start[i] up to start[i + 1]. */
typedef struct {
    int rows;
    const int *start, *column;
    const double *value;
} Sparse;

/* y = A x. */
void sparse_product(const Sparse *a, const double *x, double *y);

/* Overwrites A with L and U, where P A = L U and L has a unit diagonal. Step k exchanged rows k and
 * pivot[k]. Returns 0 if A is singular. */
int lu_decompose(double *a, int n, int *pivot);

/* Overwrites b with the solution of A x = b. */
void lu_substitute(const double *lu, int n, const int *pivot, double *b);
