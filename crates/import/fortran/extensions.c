/* Library routines that old programs expect beyond the standard. All are weak,
 * so that a program's own routine of the same name wins. */
#include "runtime.h"

#include <time.h>
#include <wasi/api.h>

#define WEAK __attribute__((weak))

/* WASI has no processor clock, so this is the time since the first call. */
static double elapsed_seconds(void) {
    static bool started;
    static struct timespec start;
    struct timespec now;
    if (clock_gettime(CLOCK_MONOTONIC, &now) != 0)
        rt_die("the host has no clock");
    if (!started)
        start = now;
    started = true;
    return (now.tv_sec - start.tv_sec) + 1e-9 * (now.tv_nsec - start.tv_nsec);
}

WEAK doublereal second_(void) { return elapsed_seconds(); }

WEAK doublereal etime_(real user_and_system[2]) {
    user_and_system[0] = elapsed_seconds();
    user_and_system[1] = 0;
    return user_and_system[0];
}

/* Asks the host, because `main` may belong to the user's C code. */
static int arguments(char ***values) {
    static char **list;
    static __wasi_size_t count;
    if (!list) {
        __wasi_size_t size;
        if (__wasi_args_sizes_get(&count, &size) != 0)
            rt_die("the host gives no arguments");
        list = rt_reallocate(NULL, (count + 1) * sizeof *list);
        if (__wasi_args_get((uint8_t **)list, rt_reallocate(NULL, size + 1)) != 0)
            rt_die("the host gives no arguments");
    }
    *values = list;
    return count;
}

WEAK integer iargc_(void) {
    char **values;
    int count = arguments(&values);
    return max(count - 1, 0);
}

WEAK int getarg_(const integer *n, char *to, ftnlen length) {
    char **values;
    int count = arguments(&values);
    const char *value = *n >= 0 && *n < count ? values[*n] : "";
    return s_copy(to, value, length, strlen(value));
}

WEAK int exit_(const integer *status) { exit(*status); }

/* CALL EXIT with no argument; see f2c.h. */
WEAK int rt_exit_without_status(void) { exit(EXIT_SUCCESS); }

WEAK int abort_(void) { rt_die("ABORT was called"); }

/* Every record is flushed as it is written, so nothing is left to do. */
WEAK int flush_(const integer *unit) {
    (void)unit;
    return 0;
}
