/* The singular value decomposition (Golub and Reinsch, "Singular Value Decomposition and Least
 * Squares Solutions").
 *
 * Householder reflections from both sides leave a bidiagonal matrix, with diagonal w and
 * superdiagonal e. Implicitly shifted QR sweeps then drive e to zero from the bottom up. The squares
 * of the entries must be within range. The phases are expanded in place: this is one routine.
 */
#include "svd.h"

#define MAX_SWEEPS 40 /* For one singular value. */
#define U(i, j) u[(i) + ndim * (j)]
#define V(i, j) v[(i) + ndim * (j)]

/* Finds I - tau h h', h[0] = 1, that maps x to a multiple of the first axis. Stores the rest of h
 * over x and returns the multiple. */
INTRINSIC double make_reflector(int count, double *x, int stride, double *tau) {
    double tail = 0;
    for (int i = 1; i < count; i++) tail += square(x[i * stride]);
    *tau = 0;
    if (tail == 0) return x[0];

    double image = -copysign(sqrt(square(x[0]) + tail), x[0]), scale = 1 / (x[0] - image);
    for (int i = 1; i < count; i++) x[i * stride] *= scale;
    *tau = (image - x[0]) / image;
    return image;
}

INTRINSIC void reflect(int count, const double *h, int h_stride, double tau, double *x, int stride) {
    double sum = x[0];
    for (int i = 1; i < count; i++) sum += h[i * h_stride] * x[i * stride];
    sum *= tau;
    x[0] -= sum;
    for (int i = 1; i < count; i++) x[i * stride] -= sum * h[i * h_stride];
}

/* Finds the rotation that maps (x, y) to (length, 0), and returns the length. */
INTRINSIC double make_rotation(double x, double y, double *c, double *s) {
    double length = sqrt(square(x) + square(y));
    *c = 1, *s = 0;
    if (length != 0) *c = x / length, *s = y / length;
    return length;
}

/* Leaves the reflectors in U: the left ones below the diagonal, the right ones above e. */
INTRINSIC void bidiagonalise(int ndim, int m, int n, Real u, Real w, Real e, Real left, Real right) {
    for (int k = 0; k < n; k++) {
        w[k] = make_reflector(m - k, &U(k, k), 1, &left[k]);
        e[k] = 0;
        if (k == n - 1) break;
        if (left[k] != 0)
            for (int j = k + 1; j < n; j++) reflect(m - k, &U(k, k), 1, left[k], &U(k, j), 1);

        e[k] = make_reflector(n - k - 1, &U(k, k + 1), ndim, &right[k]);
        if (right[k] != 0)
            for (int i = k + 1; i < m; i++)
                reflect(n - k - 1, &U(k, k + 1), ndim, right[k], &U(i, k + 1), ndim);
    }
}

INTRINSIC void accumulate_v(int ndim, int n, RealIn u, Real v, RealIn right) {
    for (int k = n - 1; k >= 0; k--) {
        V(k, k) = 1;
        for (int j = k + 1; j < n; j++) V(k, j) = V(j, k) = 0;
        if (k > 0 && right[k - 1] != 0)
            for (int j = k; j < n; j++) reflect(n - k, &U(k - 1, k), ndim, right[k - 1], &V(k, j), 1);
    }
}

/* Works in place, from the last reflector back, so V must be formed first. */
INTRINSIC void accumulate_u(int ndim, int m, int n, Real u, RealIn left) {
    for (int k = n - 1; k >= 0; k--) {
        for (int j = k + 1; j < n; j++) {
            U(k, j) = 0;
            if (left[k] != 0) reflect(m - k, &U(k, k), 1, left[k], &U(k, j), 1);
        }
        U(k, k) = 1 - left[k];
        for (int i = k + 1; i < m; i++) U(i, k) *= -left[k];
    }
}

/* U or V while it is being rotated. One that is not wanted has no rows. */
typedef struct {
    double *entries;
    int rows, ndim;
} Factor;

INTRINSIC double *column(Factor factor, int j) { return factor.entries + factor.ndim * j; }

INTRINSIC void rotate(Factor factor, int j, int k, double c, double s) {
    double *x = column(factor, j), *y = column(factor, k);
    for (int i = 0; i < factor.rows; i++) {
        double old_x = x[i], old_y = y[i];
        x[i] = c * old_x + s * old_y;
        y[i] = c * old_y - s * old_x;
    }
}

INTRINSIC void exchange(Factor factor, int j, int k) {
    for (int i = 0; i < factor.rows; i++) swap(column(factor, j) + i, column(factor, k) + i);
}

/* A zero on the diagonal would stall the sweeps. Rotating its row away splits the matrix. */
INTRINSIC void clear_row(Factor u, Real w, Real e, int row, int last) {
    double bulge = e[row], c, s;
    w[row] = e[row] = 0;
    for (int k = row + 1; k <= last; k++) {
        w[k] = make_rotation(w[k], bulge, &c, &s);
        bulge = -s * e[k];
        e[k] *= c;
        rotate(u, k, row, c, s);
    }
}

/* Wilkinson's shift: the eigenvalue of the trailing 2 by 2 block of B'B nearer its last entry. */
INTRINSIC double shift(const double *w, const double *e, int first, int last) {
    double upper = square(w[last - 1]) + (last - 1 > first ? square(e[last - 2]) : 0);
    double lower = square(w[last]) + square(e[last - 1]);
    double coupling = square(w[last - 1] * e[last - 1]), gap = 0.5 * (upper - lower);
    return lower - coupling / (gap + copysign(sqrt(square(gap) + coupling), gap));
}

INTRINSIC void sweep(Factor u, Factor v, Real w, Real e, int first, int last) {
    double kept = square(w[first]) - shift(w, e, first, last), bulge = w[first] * e[first], c, s;
    for (int k = first; k < last; k++) {
        double length = make_rotation(kept, bulge, &c, &s);
        if (k > first) e[k - 1] = length;
        double diagonal = c * w[k] + s * e[k], above = c * e[k] - s * w[k];
        double below = s * w[k + 1], next = c * w[k + 1];
        rotate(v, k, k + 1, c, s);

        w[k] = make_rotation(diagonal, below, &c, &s);
        kept = c * above + s * next;
        w[k + 1] = c * next - s * above;
        bulge = s * e[k + 1];
        e[k + 1] *= c;
        rotate(u, k, k + 1, c, s);
    }
    e[last - 1] = kept;
}

/* Returns the number of singular values not found. */
INTRINSIC int diagonalise(Factor u, Factor v, Real w, Real e, int n) {
    double negligible = 0;
    for (int k = 0; k < n; k++) negligible = dmax(negligible, EPSILON * (fabs(w[k]) + fabs(e[k])));

    for (int last = n - 1; last > 0; last--) {
        for (int sweeps = 0; fabs(e[last - 1]) > negligible; sweeps++) {
            if (sweeps == MAX_SWEEPS) return last + 1;
            int first = last - 1;
            while (first > 0 && fabs(w[first]) > negligible && fabs(e[first - 1]) > negligible) first--;
            if (fabs(w[first]) <= negligible) clear_row(u, w, e, first, last);
            else sweep(u, v, w, e, first, last);
        }
        e[last - 1] = 0;
    }
    return 0;
}

INTRINSIC void sort_and_fix_signs(Factor u, Factor v, Real w, int n) {
    for (int k = 0; k < n; k++) {
        int largest = k;
        for (int j = k + 1; j < n; j++)
            if (fabs(w[j]) > fabs(w[largest])) largest = j;
        if (largest != k) {
            swap(&w[k], &w[largest]);
            exchange(u, k, largest);
            exchange(v, k, largest);
        }
        if (w[k] < 0) {
            w[k] = -w[k];
            for (int i = 0; i < v.rows; i++) column(v, k)[i] *= -1;
        }
    }
}

void svd(IntIn ndim, IntIn m, IntIn n, RealIn a, Real w, IntIn want_u, Real u, IntIn want_v, Real v,
         Int unconverged, Real work) {
    double *e = work, *left = work + *n, *right = work + 2 * *n;
    for (int j = 0; j < *n; j++)
        for (int i = 0; i < *m; i++) u[i + *ndim * j] = a[i + *ndim * j];

    bidiagonalise(*ndim, *m, *n, u, w, e, left, right);
    if (*want_v) accumulate_v(*ndim, *n, u, v, right);
    if (*want_u) accumulate_u(*ndim, *m, *n, u, left);

    Factor u_factor = {u, *want_u ? *m : 0, *ndim}, v_factor = {v, *want_v ? *n : 0, *ndim};
    *unconverged = diagonalise(u_factor, v_factor, w, e, *n);
    if (*unconverged == 0) sort_and_fix_signs(u_factor, v_factor, w, *n);
}
