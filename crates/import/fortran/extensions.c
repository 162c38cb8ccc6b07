/* Library routines that reach the process: its arguments, its environment and its end.
 * Those with Fortran names are weak, so that a program's own routine wins. */
#include "runtime.h"

#include <wasi/api.h>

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

void rt_getenv(const char *name, char *to, ftnlen name_length, ftnlen length) {
    const char *found = getenv(rt_trimmed(name, name_length)), *value = found ? found : "";
    s_copy(to, value, length, strlen(value));
}

WEAK int exit_(const integer *status) { exit(*status); }

int rt_exit_0(void) { exit(EXIT_SUCCESS); }

WEAK int abort_(void) { rt_die("ABORT was called"); }

/* Every record is flushed as it is written, so nothing is left to do. */
WEAK int flush_(const integer *unit) {
    (void)unit;
    return 0;
}

int rt_flush_0(void) { return 0; }
