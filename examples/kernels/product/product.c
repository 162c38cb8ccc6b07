/* The square of a matrix. */
#include <harness.h>

static double a[N][N], c[N][N];

__attribute__((noinline)) void product(int n) {
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            for (int j = 0; j < n; j++) c[i][j] += a[i][k] * a[k][j];
}

int main(void) {
    fill(*a, N * N);
    start_timer();
    product(N);
    report(*c, N * N);
}
