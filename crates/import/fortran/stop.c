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

/* These end the program even under ERR= or IOSTAT=: one that carried on would
 * take a gap in the runtime for a fault in its data. */
#define UNSUPPORTED(name, feature) \
    integer name(const cilist *control) { \
        rt_die("unit %d: " feature " is not supported", control->ciunit); \
    }

UNSUPPORTED(s_rsne, "NAMELIST input")
UNSUPPORTED(s_wsne, "NAMELIST output")
UNSUPPORTED(s_rdfe, "direct access")
UNSUPPORTED(s_wdfe, "direct access")
UNSUPPORTED(s_rdue, "direct access")
UNSUPPORTED(s_wdue, "direct access")

/* Never reached, but a program links only if the statements' ends exist. */
integer e_rdfe(void) { abort(); }
integer e_wdfe(void) { abort(); }
integer e_rdue(void) { abort(); }
integer e_wdue(void) { abort(); }

integer s_rsni(void *control) {
    (void)control;
    rt_die("internal file: NAMELIST is not supported");
}

integer s_wsni(void *control) { return s_rsni(control); }

integer f_inqu(const inlist *query) {
    if (query->infile)
        rt_die("file '%.*s': INQUIRE is not supported", query->infilen, query->infile);
    rt_die("unit %d: INQUIRE is not supported", query->inunit);
}
