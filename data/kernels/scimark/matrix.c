/* A sparse product, and dense Gaussian elimination with partial pivoting. */
#include "scimark.h"

void sparse_product(const Sparse *a, const double *x, double *y) {
    for (int i = 0; i < a->rows; i++) {
        double sum = 0;
        for (int k = a->start[i]; k < a->start[i + 1]; k++) sum += a->value[k] * x[a->column[k]];
        y[i] = sum;
    }
}

int lu_decompose(double *a, int n, int *pivot) {
    for (int k = 0; k < n; k++) {
        int best = k;
        double largest = fabs(a[k * n + k]);
        for (int i = k + 1; i < n; i++) {
            double size = fabs(a[i * n + k]);
            if (size > largest) best = i, largest = size;
        }
        pivot[k] = best;
        if (largest == 0) return 0;

        double *top = a + k * n;
        if (best != k)
            for (int j = 0; j < n; j++) swap(&top[j], &a[best * n + j]);

        for (int i = k + 1; i < n; i++) {
            double *row = a + i * n;
            if (row[k] == 0) continue; /* Saves most of the work on a banded matrix. */
            double multiplier = row[k] /= top[k];
            for (int j = k + 1; j < n; j++) row[j] -= multiplier * top[j];
        }
    }
    return 1;
}

void lu_substitute(const double *lu, int n, const int *pivot, double *b) {
    for (int i = 0; i < n; i++) {
        const double *row = lu + i * n;
        double sum = b[pivot[i]];
        b[pivot[i]] = b[i];
        for (int j = 0; j < i; j++) sum -= row[j] * b[j];
        b[i] = sum;
    }
    for (int i = n - 1; i >= 0; i--) {
        const double *row = lu + i * n;
        double sum = b[i];
        for (int j = i + 1; j < n; j++) sum -= row[j] * b[j];
        b[i] = sum / row[i];
    }
}
