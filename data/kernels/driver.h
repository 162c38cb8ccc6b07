/* Reading, printing and checking for the drivers. Nothing here is measured.
 *
 * Exit status: 0 if every check passes, 1 at the first that fails, 2 for input out of range.
 */
#ifndef DRIVER_H
#define DRIVER_H

#include "fortran.h"

static inline void print_text(const char *text) {
    while (*text) write_char(*text++);
}

static inline void print_int(const char *label, int value) {
    print_text(label);
    write_char(' ');
    write_i32(value);
}

static inline void print_real(const char *label, double value) {
    print_text(label);
    write_char(' ');
    write_f64(value);
}

static inline _Noreturn void stop(int status, const char *reason, const char *label) {
    print_text(reason);
    print_text(label);
    write_char('\n');
    exit(status);
}

static inline void check(const char *claim, int holds) {
    if (!holds) stop(1, "FAILED: ", claim);
}

/* Prints an error, which must be within its bound. A NaN is not. */
static inline void check_error(const char *label, double error, double bound) {
    print_real(label, error);
    check(label, fabs(error) <= bound);
}

/* The larger magnitude. A NaN wins, so that a running maximum cannot hide one. */
static inline double worse(double worst, double error) {
    return worst != worst || fabs(error) <= worst ? worst : fabs(error);
}

static inline int input_int(const char *label, int least, int most) {
    int value = read_i32();
    if (value < least || value > most) stop(2, "input out of range: ", label);
    return value;
}

static inline double input_real(const char *label, double least, double most) {
    double value = read_f64();
    if (!(value >= least && value <= most)) stop(2, "input out of range: ", label);
    return value;
}

/* Test data in [-1, 1), from Marsaglia's xorshift generator. The state must not be zero. */
static inline double noise(unsigned *state) {
    *state ^= *state << 13;
    *state ^= *state >> 17;
    *state ^= *state << 5;
    return *state * 0x1p-31 - 1;
}

#endif
