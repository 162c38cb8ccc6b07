/* Energies, constraints, stresses and velocity moments. */
#include "spline.h"

/* Only half of a point on a wall is in the box. */
void fenerg(Real electric, Real magnetic) {
    *electric = *magnetic = 0;
    FOR_NODES(i, j) {
        double on = i == 0 || i == nx ? 0.25 : 0.5, between = i < nx ? 0.5 : 0;
        EACH(c, 0, 6) *(c < BX ? electric : magnetic) += (HALF_X(c) ? between : on) * square(field[c][AT(i, j)]);
    }
}

void kenerg(ParticlesIn s, IntIn relativistic, Real energy, Real total_momentum) {
    *energy = total_momentum[0] = total_momentum[1] = total_momentum[2] = 0;
    for (int p = 0; p < s->count; p++) {
        *energy += s->mass * kinetic(momentum(s, p), *relativistic);
        EACH(c, 0, 3) total_momentum[c] += (double)s->mass * s->u[c][p];
    }
}

INTRINSIC double divergence(const float *x, const float *y) { return (double)x[0] - x[-1] + y[0] - y[-PITCH]; }

/* The root mean squares of div E - rho, of div B, and of the charge that the last step's current leaves unexplained. */
void gauss(SingleIn old_charge, Real electric, Real magnetic, Real continuity) {
    double e = 0, b = 0, q = 0;
    FOR_NODES(i, j) {
        int n = AT(i, j);
        if (i < nx) b += square(divergence(&field[BX][n + 1], &field[BY][n + PITCH]));
        if (wall == CONDUCTOR && (i == 0 || i == nx)) continue;
        e += square(divergence(&field[EX][n], &field[EY][n]) - source[RHO][n]);
        q += square(dt * divergence(&source[JX][n], &source[JY][n]) + source[RHO][n] - old_charge[n]);
    }
    *electric = sqrt(e / (nx * ny)), *magnetic = sqrt(b / (nx * ny)), *continuity = sqrt(q / (nx * ny));
}

/* The value midway between f[-stride] and f[0], to the sixth order. */
INTRINSIC float midway(const float *f, int stride) {
    return (150 * (f[0] + f[-stride]) - 25 * (f[stride] + f[-2 * stride]) + 3 * (f[2 * stride] + f[-3 * stride])) / 256;
}

/* The means over a periodic box of the energy, Poynting's vector and the flux of the field's momentum. */
void stress(Real energy, Real poynting, double (*restrict tensor)[3]) {
    double share = 1.0 / (nx * ny);
    *energy = 0;
    EACH(a, 0, 3) poynting[a] = tensor[a][0] = tensor[a][1] = tensor[a][2] = 0;
    FOR_CELLS(i, j) {
        int n = AT(i, j);
        float rows[6];
        EACH(r, 0, 6) rows[r] = midway(&field[BZ][n + PITCH * (r - 3)], 1);
        double e[3] = {midway(&field[EX][n], 1), midway(&field[EY][n], PITCH), field[EZ][n]};
        double b[3] = {midway(&field[BX][n], PITCH), midway(&field[BY][n], 1), midway(&rows[3], 1)}, density = 0;
        EACH(a, 0, 3) density += (e[a] * e[a] + b[a] * b[a]) / 2;
        *energy += share * density;
        EACH(a, 0, 3) {
            poynting[a] += share * (e[(a + 1) % 3] * b[(a + 2) % 3] - e[(a + 2) % 3] * b[(a + 1) % 3]);
            EACH(c, 0, 3) tensor[a][c] += share * ((a == c ? density : 0) - e[a] * e[c] - b[a] * b[c]);
        }
    }
}

/* Where ux^a uy^b uz^c is kept among the MOMENTS. */
INTRINSIC int slot(int a, int b, int c) {
    int degree = a + b + c;
    return degree * (degree + 1) * (degree + 2) / 6 + (b + c) * (b + c + 1) / 2 + c;
}

/* The same for a product of components, in any order. NONE stands for a factor of 1. */
enum { NONE = 3 };
#define COUNT(k) ((a == k) + (b == k) + (c == k) + (d == k))
INTRINSIC int product_slot(int a, int b, int c, int d) { return slot(COUNT(0), COUNT(1), COUNT(2)); }

/* The moments of u up to the fourth on each node i + nx j of a periodic box, with quadratic shapes. */
void moment(ParticlesIn s, double (*restrict sums)[MOMENTS]) {
    for (int n = 0; n < nx * ny; n++) EACH(m, 0, MOMENTS) sums[n][m] = 0;
    for (int p = 0; p < s->count; p++) {
        float power[3][5], product[MOMENTS];
        EACH(c, 0, 3) EACH(k, 0, 5) power[c][k] = k ? power[c][k - 1] * s->u[c][p] : 1;
        EACH(a, 0, 5) EACH(b, 0, 5) EACH(c, 0, 5)
            if (a + b + c <= 4) product[slot(a, b, c)] = power[0][a] * power[1][b] * power[2][c];
        Spline sx, sy;
        spline(2, s->x[p], &sx), spline(2, s->y[p], &sy);
        EACH(j, 0, 3) EACH(i, 0, 3) {
            double *node = sums[wrap(sx.first + i, nx) + nx * wrap(sy.first + j, ny)];
            EACH(m, 0, MOMENTS) node[m] += sx.weight[i] * sy.weight[j] * product[m];
        }
    }
}

/* Jacobi's rotation, which clears the element off the diagonal between p and q. */
INTRINSIC void jacobi(double *diagonal, double *off, double (*axes)[3], int p, int q) {
    double pq = off[3 - p - q], rp = off[q], rq = off[p];
    if (pq == 0) return;
    double theta = (diagonal[q] - diagonal[p]) / (2 * pq);
    double t = copysign(1 / (fabs(theta) + sqrt(1 + theta * theta)), theta), c = 1 / sqrt(1 + t * t);
    diagonal[p] -= t * pq, diagonal[q] += t * pq;
    off[3 - p - q] = 0, off[q] = c * (rp - t * rq), off[p] = c * (rq + t * rp);
    EACH(k, 0, 3) {
        double one = axes[p][k], other = axes[q][k];
        axes[p][k] = c * (one - t * other), axes[q][k] = c * (other + t * one);
    }
}

/* What the lower cumulants contribute to a fourth moment. */
INTRINSIC double partitions(const Closure *k, int a, int b, int c, int d) {
    const double *v = k->flow, (*p)[3] = k->pressure, (*q)[3][3] = k->heat;
    double ab = p[a][b] + v[a] * v[b], ac = p[a][c] + v[a] * v[c], ad = p[a][d] + v[a] * v[d];
    double cd = p[c][d] + v[c] * v[d], bd = p[b][d] + v[b] * v[d], bc = p[b][c] + v[b] * v[c];
    return v[a] * q[b][c][d] + v[b] * q[a][c][d] + v[c] * q[a][b][d] + v[d] * q[a][b][c] + ab * cd + ac * bd +
           ad * bc - 2 * v[a] * v[b] * v[c] * v[d];
}

/* The cumulants of one set of moments, whose density must not be zero. */
void pressr(RealIn sums, Closure *restrict closure) {
    double inverse = 1 / sums[0], *v = closure->flow, (*p)[3] = closure->pressure, distinct[MOMENTS];
    closure->density = sums[0];
    EACH(a, 0, 3) v[a] = inverse * sums[product_slot(a, NONE, NONE, NONE)];
    EACH(a, 0, 3) EACH(b, 0, 3) p[a][b] = inverse * sums[product_slot(a, b, NONE, NONE)] - v[a] * v[b];

    /* The tensors are symmetric, and an element's indices first come up in rising order. */
    EACH(a, 0, 3) EACH(b, 0, 3) EACH(c, 0, 3) {
        int m = product_slot(a, b, c, NONE);
        if (a <= b && b <= c)
            distinct[m] = inverse * sums[m] - v[a] * (p[b][c] + v[b] * v[c]) - v[b] * p[a][c] - v[c] * p[a][b];
        closure->heat[a][b][c] = distinct[m];
    }
    EACH(n, 0, 81) {
        int a = n / 27, b = n / 9 % 3, c = n / 3 % 3, d = n % 3, m = product_slot(a, b, c, d);
        if (a <= b && b <= c && c <= d) distinct[m] = inverse * sums[m] - partitions(closure, a, b, c, d);
        closure->kurtosis[a][b][c][d] = distinct[m];
    }

    double *diagonal = closure->principal, (*axes)[3] = closure->axes, off[3];
    EACH(a, 0, 3) diagonal[a] = p[a][a], off[a] = p[(a + 1) % 3][(a + 2) % 3];
    EACH(a, 0, 3) EACH(b, 0, 3) axes[a][b] = a == b;
    for (int sweep = 0; sweep < 10; sweep++) {
        if (fabs(off[0]) + fabs(off[1]) + fabs(off[2]) <= EPSILON * (diagonal[0] + diagonal[1] + diagonal[2])) break;
        jacobi(diagonal, off, axes, 0, 1), jacobi(diagonal, off, axes, 0, 2), jacobi(diagonal, off, axes, 1, 2);
    }
}
