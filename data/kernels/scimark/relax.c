/* Successive over-relaxation with Jacobi's five-point stencil. Each point is updated in place, so
 * it sees the new values above it and to its left. */
#include "scimark.h"

int relax_grid(double *grid, int rows, int columns, double omega, double tolerance, int limit) {
    for (int sweep = 1; sweep <= limit; sweep++) {
        double largest = 0;
        for (int i = 1; i < rows - 1; i++) {
            double *row = grid + i * columns;
            const double *above = row - columns, *below = row + columns;
            for (int j = 1; j < columns - 1; j++) {
                double gap = 0.25 * (above[j] + below[j] + row[j - 1] + row[j + 1]) - row[j];
                row[j] += omega * gap;
                largest = dmax(largest, fabs(gap));
            }
        }
        if (largest <= tolerance) return sweep;
    }
    return 0;
}
