/* Sweeps of the five-point Laplacian. */
#include <harness.h>

#include "stencil.h"

static double grids[2][N][N];

__attribute__((noinline)) void sweep(int n, double from[N][N], double to[N][N]) {
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            to[i][j] = from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1] - 4 * from[i][j];
}

int main(void) {
    fill(**grids, N * N);
    start_timer();
    for (int step = 0; step < SWEEPS; step++) sweep(N, grids[step % 2], grids[1 - step % 2]);
    report(*grids[SWEEPS % 2], N * N);
}
