/* STOP, PAUSE and the ways a program fails. */
#include "runtime.h"

#include <stdarg.h>

void rt_die(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("Fortran run-time error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

int s_stop(const char *message, ftnlen length) {
    if (length > 0)
        fprintf(stderr, "STOP %.*s statement executed\n", length, message);
    exit(EXIT_SUCCESS);
}

/* There is no operator to wait for, so the program goes on at once. */
int s_paus(const char *message, ftnlen length) {
    fprintf(stderr, "PAUSE %.*s statement executed\n", length, message);
    return 0;
}
