/* The density of independent electrons: the lowest solutions of H c = e S c, occupied.
 *
 * S is the overlap, and H the kinetic energy and the nuclei's attraction, by Obara and Saika's
 * recurrences. Cholesky's factor of S makes the problem a standard one, which Jacobi's rotations
 * solve. `electrons` counts each spin, the majority first. `sweeps` is -1 if the basis is linearly
 * dependent or the rotations stall.
 */
#include "fpppp.h"

#define MAX_SWEEPS 30
#define NEGLIGIBLE 1e-12

static Matrix factor, reduced, orbital;
static double level[MAX_FUNCTIONS];
static int order[MAX_FUNCTIONS];

/* Sums over the nuclei C of F_0, (P - C) F_1, and (P - C)(P - C)' F_2 - F_1 / 2p. */
typedef struct {
    double potential;
    Vector field, curvature[3];
} Attraction;

INTRINSIC void sum_nuclei(double p, const Vector centre, Attraction *sum) {
    static double f[3];
    const int top = 2;
    sum->potential = 0;
    EACH_AXIS(i, sum->field[i] = 0; EACH_AXIS(j, sum->curvature[i][j] = 0));
    for (int atom = 0; atom < atoms; atom++) {
        Vector x;
        EACH_AXIS(i, x[i] = centre[i] - position[atom][i]);
        double t = p * dot(x, x), z = -2 * sqrt(p / PI) * charge[atom];
        fmtgen(&t, &top, f);
        sum->potential += z * f[0];
        EACH_AXIS(i, {
            sum->field[i] += z * f[1] * x[i];
            EACH_AXIS(j, sum->curvature[i][j] += z * f[2] * (x[i] * x[j]));
            sum->curvature[i][i] -= z * f[1] / (2 * p);
        });
    }
}

INTRINSIC void add_primitives(const Shell *one, int m, const Shell *two, int n, Block s, Block h) {
    double alpha = one->exponent[m], beta = two->exponent[n], p = alpha + beta, xi = alpha * beta / p;
    double left[4], right[4];
    Vector ab, centre;
    left[0] = one->ratio[m];
    right[0] = two->ratio[n];
    EACH_AXIS(x, {
        ab[x] = position[one->atom][x] - position[two->atom][x];
        left[x + 1] = -beta / p * ab[x];
        right[x + 1] = alpha / p * ab[x];
        centre[x] = position[one->atom][x] + left[x + 1];
    });
    Attraction v;
    sum_nuclei(p, centre, &v);
    double w = one->scale[m] * two->scale[n] * PI / p * sqrt(PI / p) * exp(-xi * dot(ab, ab));
    double spherical = xi * (3 - 2 * xi * dot(ab, ab)) + v.potential;
    EACH_ENTRY(a, 4, b, 4, {
        double overlap = left[a] * right[b];
        if (a > 0 && a == b) overlap += 1 / (2 * p);
        double energy = overlap * (a + b == 0 ? spherical : spherical + 2 * xi);
        if (a > 0) energy -= right[b] * v.field[a - 1];
        if (b > 0) energy -= left[a] * v.field[b - 1];
        if (a > 0 && b > 0) energy += 2 * xi * (left[a] * right[b]) + v.curvature[a - 1][b - 1];
        s[a][b] += w * overlap;
        h[a][b] += w * energy;
    });
}

INTRINSIC void build_matrices(Matrix overlap, Matrix hamiltonian) {
    for (const Shell *one = shell; one < shell + shells; one++)
        for (const Shell *two = shell; two <= one; two++) {
            Block s, h;
            EACH_ENTRY(a, 4, b, 4, s[a][b] = h[a][b] = 0);
            for (int m = 0; m < one->primitives; m++)
                for (int n = 0; n < two->primitives; n++) add_primitives(one, m, two, n, s, h);
            for (int a = 0; a < one->size; a++)
                for (int b = 0; b < two->size; b++) {
                    int i = one->first + a, j = two->first + b;
                    overlap[i][j] = overlap[j][i] = s[a][b];
                    hamiltonian[i][j] = hamiltonian[j][i] = h[a][b];
                }
        }
}

INTRINSIC int cholesky(Matrix overlap) {
    for (int i = 0; i < functions; i++)
        for (int j = 0; j <= i; j++) {
            double rest = overlap[i][j];
            for (int k = 0; k < j; k++) rest -= factor[i][k] * factor[j][k];
            if (j == i && !(rest > 1e-6)) return 0;
            factor[i][j] = j == i ? sqrt(rest) : rest / factor[j][j];
        }
    return 1;
}

/* to = L^-1 from'. */
INTRINSIC void solve_transposed(Matrix from, Matrix to) {
    for (int j = 0; j < functions; j++)
        for (int i = 0; i < functions; i++) {
            double rest = from[j][i];
            for (int k = 0; k < i; k++) rest -= factor[i][k] * to[k][j];
            to[i][j] = rest / factor[i][i];
        }
}

INTRINSIC void rotate(double *x, double *y, double cosine, double sine) {
    double old = *x;
    *x = cosine * old - sine * *y;
    *y = sine * old + cosine * *y;
}

/* One sweep over the upper triangle. Tells whether anything was left to rotate. */
INTRINSIC int jacobi_sweep(void) {
    int rotated = 0;
    for (int i = 0; i < functions; i++)
        for (int j = i + 1; j < functions; j++) {
            double off = reduced[i][j];
            if (fabs(off) < NEGLIGIBLE) continue;
            double theta = (level[j] - level[i]) / (2 * off);
            double tangent = copysign(1, theta) / (fabs(theta) + sqrt(square(theta) + 1));
            double c = 1 / sqrt(square(tangent) + 1), s = tangent * c;
            level[i] -= tangent * off;
            level[j] += tangent * off;
            reduced[i][j] = 0;
            for (int k = 0; k < i; k++) rotate(&reduced[k][i], &reduced[k][j], c, s);
            for (int k = i + 1; k < j; k++) rotate(&reduced[i][k], &reduced[k][j], c, s);
            for (int k = j + 1; k < functions; k++) rotate(&reduced[i][k], &reduced[j][k], c, s);
            for (int k = 0; k < functions; k++) rotate(&orbital[i][k], &orbital[j][k], c, s);
            rotated = 1;
        }
    return rotated;
}

/* Takes each orbital back to the shells' basis, and ranks them from the lowest level. */
INTRINSIC void finish_orbitals(void) {
    for (int n = 0; n < functions; n++) {
        double *c = orbital[n];
        for (int i = functions - 1; i >= 0; i--) {
            for (int k = i + 1; k < functions; k++) c[i] -= factor[k][i] * c[k];
            c[i] /= factor[i][i];
        }
        int place = n;
        for (; place > 0 && level[order[place - 1]] > level[n]; place--)
            order[place] = order[place - 1];
        order[place] = n;
    }
}

INTRINSIC void occupy(IntIn electrons, int i, int j, Matrix total) {
    EACH_ENTRY(a, 4, b, 4, density[TOTAL][i][j][a][b] = density[SPIN][i][j][a][b] = 0);
    for (int a = 0; a < shell[i].size; a++)
        for (int b = 0; b < shell[j].size; b++) {
            int row = shell[i].first + a, column = shell[j].first + b;
            double paired = 0, single = 0;
            for (int n = 0; n < electrons[1]; n++)
                paired += orbital[order[n]][row] * orbital[order[n]][column];
            for (int n = electrons[1]; n < electrons[0]; n++)
                single += orbital[order[n]][row] * orbital[order[n]][column];
            total[row][column] = density[TOTAL][i][j][a][b] = 2 * paired + single;
            density[SPIN][i][j][a][b] = single;
        }
}

void hcore(IntIn electrons, Matrix overlap, Matrix hamiltonian, Matrix total, Int sweeps) {
    *sweeps = -1;
    build_matrices(overlap, hamiltonian);
    if (!cholesky(overlap)) return;
    solve_transposed(hamiltonian, orbital);
    solve_transposed(orbital, reduced);
    for (int i = 0; i < functions; i++) {
        level[i] = reduced[i][i];
        for (int j = 0; j < functions; j++) orbital[i][j] = i == j;
    }
    int done = 0;
    while (jacobi_sweep())
        if (++done == MAX_SWEEPS) return;
    *sweeps = done;

    finish_orbitals();
    open_shell = electrons[0] != electrons[1];
    for (int i = 0; i < shells; i++)
        for (int j = 0; j < shells; j++) occupy(electrons, i, j, total);
}
