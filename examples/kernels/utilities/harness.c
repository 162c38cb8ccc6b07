#include <harness.h>
#include <stdio.h>
#include <time.h>

static clock_t started;

void fill(double *values, int count) {
    for (int i = 0; i < count; i++) values[i] = (i * 7 % 11) - 4;
}

void start_timer(void) { started = clock(); }

void report(const double *values, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) sum += values[i];
    printf("N = %d, checksum %.0f\n", N, sum);
    fprintf(stderr, "%.6f s\n", (double)(clock() - started) / CLOCKS_PER_SEC);
}
