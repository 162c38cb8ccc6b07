#include "fortran.h"

/* Advances `state`, a word of 8 to 31 `bits`, and returns it as a fraction in [0, 1). */
double urand(Int state, IntIn bits);
