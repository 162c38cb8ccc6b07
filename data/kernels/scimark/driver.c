/* Runs the five kernels, and checks them against direct sums, known answers and residuals.
 *
 * Input: the number of problems, then for each a kernel and its parameters:
 *   0  Fourier transform  log2 of the length, round trips
 *   1  relaxation         rows, columns, omega, tolerance
 *   2  Monte Carlo        seed, samples in a batch, batches
 *   3  sparse product     rows, most entries in a row, whether rows are ragged (1 or 0), repeats
 *   4  LU factorisation   kind of matrix (0 random, 1 banded, 2 dominant diagonal, 3 singular), order
 */
#include "driver.h"
#include "scimark.h"

#define MAX_LOG_LENGTH 12
#define MAX_SIDE 100
#define MAX_ROWS 1000
#define MAX_ROW_ENTRIES 32
#define CHECKED_BINS 6
#define CHECKED_SAMPLES 60 /* Enough to go twice round the generator's ring. */

enum Kernel { FOURIER, RELAXATION, MONTE_CARLO, SPARSE, LU };
enum Kind { RANDOM, BANDED, DOMINANT, SINGULAR };

static unsigned seed = 11;

static int random_below(int limit) { return (int)((noise(&seed) + 1) * 0.5 * limit); }

/* One term of the transform from its definition, by Horner's rule. */
static Complex direct_bin(const Complex *x, int n, int k) {
    double c = cos(2 * PI * k / n), s = -sin(2 * PI * k / n);
    Complex sum = {0, 0};
    for (int j = n - 1; j >= 0; j--)
        sum = (Complex){sum.re * c - sum.im * s + x[j].re, sum.re * s + sum.im * c + x[j].im};
    return sum;
}

static void try_fourier(void) {
    static Complex signal[1 << MAX_LOG_LENGTH], x[1 << MAX_LOG_LENGTH];
    int n = 1 << input_int("log2 of the length", 0, MAX_LOG_LENGTH);
    int trips = input_int("round trips", 1, 1000);
    for (int i = 0; i < n; i++) {
        signal[i].re = noise(&seed);
        signal[i].im = noise(&seed);
        x[i] = signal[i];
    }

    /* Summing every bin directly would cost far more than the kernels do. */
    fourier_forward(x, n);
    double worst = 0;
    for (int i = 0; i < CHECKED_BINS; i++) {
        int k = random_below(n);
        Complex expected = direct_bin(signal, n, k);
        worst = worse(worse(worst, x[k].re - expected.re), x[k].im - expected.im);
    }
    check_error("FFT - direct sum", worst, 20 * n * sqrt(n) * EPSILON);

    fourier_backward(x, n);
    for (int trip = 1; trip < trips; trip++) {
        fourier_forward(x, n);
        fourier_backward(x, n);
    }
    worst = 0;
    for (int i = 0; i < n; i++) worst = worse(worse(worst, x[i].re - signal[i].re), x[i].im - signal[i].im);
    check_error("round trip", worst, 10 * trips * n * EPSILON);
}

/* A harmonic cubic, for which the five-point stencil is exact. */
INTRINSIC double harmonic(double x, double y) { return 1 + x * (x * x - 3 * y * y + y); }

static void try_relaxation(void) {
    static double grid[MAX_SIDE * MAX_SIDE];
    int rows = input_int("rows", 3, MAX_SIDE), columns = input_int("columns", 3, MAX_SIDE);
    double omega = input_real("omega", 0.5, 1.95), tolerance = input_real("tolerance", 1e-12, 1e-3);
    double h = 1 / dmax(rows, columns);
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++) {
            int edge = i == 0 || j == 0 || i == rows - 1 || j == columns - 1;
            grid[i * columns + j] = edge ? harmonic(i * h, j * h) : 0;
        }

    int sweeps = relax_grid(grid, rows, columns, omega, tolerance, 200000);
    print_int("sweeps", sweeps);
    check("the sweeps converge", sweeps > 0);
    double worst = 0;
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++) worst = worse(worst, grid[i * columns + j] - harmonic(i * h, j * h));
    /* The bound follows from the maximum principle. */
    check_error("grid - harmonic function", worst, tolerance * square(dmin(rows, columns)));
}

/* Repeats the first samples exactly, from the recurrence written out with no ring. */
static void check_first_samples(Generator *generator) {
    unsigned x[LONG_LAG + 2 * CHECKED_SAMPLES];
    int inside = 0;
    for (int i = 0; i < LONG_LAG; i++) x[i] = generator->ring[i];
    for (int i = LONG_LAG; i < LONG_LAG + 2 * CHECKED_SAMPLES; i += 2) {
        x[i] = x[i - LONG_LAG] + x[i - SHORT_LAG];
        x[i + 1] = x[i + 1 - LONG_LAG] + x[i + 1 - SHORT_LAG];
        inside += square(x[i]) + square(x[i + 1]) < 0x1p64;
    }
    check("the first samples are counted",
          quarter_circle(generator, CHECKED_SAMPLES) == (double)inside / CHECKED_SAMPLES);
    int next = LONG_LAG + 2 * CHECKED_SAMPLES;
    check("the generator follows its recurrence",
          lagged_uniform(generator) == (x[next - LONG_LAG] + x[next - SHORT_LAG]) * 0x1p-32);
}

static void try_monte_carlo(void) {
    int first_seed = input_int("seed", 0, 1000000000);
    int samples = input_int("samples", 10, 1000000), batches = input_int("batches", 1, 1000);
    double sum = 0;
    for (int batch = 0; batch < batches; batch++) {
        Generator generator;
        lagged_seed(&generator, first_seed + batch);
        if (batch == 0) check_first_samples(&generator);
        sum += quarter_circle(&generator, samples);
    }
    double area = sum / batches, deviation = sqrt(PI / 4 * (1 - PI / 4) / samples / batches);
    print_real("area", area);
    check_error("area - pi/4", area - PI / 4, 5 * deviation);
}

static void try_sparse(void) {
    static int start[MAX_ROWS + 1], column[MAX_ROWS * MAX_ROW_ENTRIES];
    static double value[MAX_ROWS * MAX_ROW_ENTRIES], x[MAX_ROWS], y[MAX_ROWS], expected[MAX_ROWS];
    int n = input_int("rows", 1, MAX_ROWS), most = input_int("entries in a row", 1, MAX_ROW_ENTRIES);
    int ragged = input_int("ragged", 0, 1), repeats = input_int("repeats", 1, 10000);

    /* With x[j] = j + 1 and whole entries the product is exact, and is known without reading x. */
    int count = 0;
    for (int i = 0; i < n; i++) {
        int sum = 0;
        for (int left = ragged ? random_below(most + 1) : most; left > 0; left--) {
            int j = random_below(n), entry = count % 19 - 9;
            column[count] = j;
            value[count++] = entry;
            sum += entry * (j + 1);
        }
        start[i + 1] = count;
        x[i] = i + 1;
        expected[i] = sum;
    }

    Sparse a = {n, start, column, value};
    while (repeats--) sparse_product(&a, x, y);
    double worst = 0;
    for (int i = 0; i < n; i++) worst = worse(worst, y[i] - expected[i]);
    print_int("entries", count);
    check_error("sparse product - whole-number sum", worst, 0);
}

INTRINSIC double entry(enum Kind kind, int n, int i, int j) {
    switch (kind) {
    case RANDOM: return noise(&seed);
    case BANDED: return i - j <= 4 && j - i <= 4 ? noise(&seed) : 0;
    case DOMINANT: return i == j ? n : noise(&seed);
    default: return j == n / 2 ? 0 : noise(&seed);
    }
}

static void try_lu(void) {
    static double a[MAX_SIDE * MAX_SIDE], lu[MAX_SIDE * MAX_SIDE], b[MAX_SIDE], x[MAX_SIDE];
    static int pivot[MAX_SIDE];
    enum Kind kind = input_int("kind", RANDOM, SINGULAR);
    int n = input_int("order", 1, MAX_SIDE);
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) lu[i * n + j] = a[i * n + j] = entry(kind, n, i, j);
        x[i] = b[i] = noise(&seed);
    }

    int regular = lu_decompose(lu, n, pivot);
    print_int("regular", regular);
    check("only the singular matrix is refused", regular == (kind != SINGULAR));
    if (!regular) return;

    lu_substitute(lu, n, pivot, x);
    double worst = 0, size = 0;
    int bounded = 1;
    for (int i = 0; i < n; i++) {
        double residual = b[i];
        for (int j = 0; j < n; j++) residual -= a[i * n + j] * x[j];
        for (int j = 0; j < i; j++) bounded &= fabs(lu[i * n + j]) <= 1;
        worst = worse(worst, residual);
        size = worse(size, x[i]);
    }
    check("pivoting bounds the multipliers", bounded);
    check_error("b - Ax", worst, 10 * n * n * EPSILON * size);
}

void _start(void) {
    for (int problems = input_int("problems", 1, 1000); problems > 0; problems--) {
        switch (input_int("kernel", FOURIER, LU)) {
        case FOURIER: try_fourier(); break;
        case RELAXATION: try_relaxation(); break;
        case MONTE_CARLO: try_monte_carlo(); break;
        case SPARSE: try_sparse(); break;
        default: try_lu();
        }
    }
}
