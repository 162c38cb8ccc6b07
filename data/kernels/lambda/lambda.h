#include "fortran.h"

#define MAX_NODES 16384

typedef struct Term Term;

/* Forgets all terms and definitions, and makes a pool of `size` nodes. */
void reset_pool(int size);

/* Parses    term = atom {atom}    atom = name | number | "(" term ")" | "\" name {name} "." term
 * where a name is lower-case letters and a number is a Church numeral. Returns null if the text is
 * malformed, has an unknown name or does not fit. Only definitions outlive the next call of this or
 * of normalise. */
Term *parse(const char *text);

/* Names a term for later parses. The name is not copied. Returns 0 on failure. */
int define(const char *name, const char *text);

/* Reduces in normal order. Returns null if the pool is too small or `limit` steps are too few. */
Term *normalise(Term *term, int limit);

/* The number that a normal form stands for, or -1. */
int numeral_value(const Term *term);

/* Writes a term that lies under `depth` binders, naming variables by their depth, and returns where
 * it stopped: at `end` if the text may be cut short. Adds no terminator. */
char *write_term(const Term *term, int depth, char *out, char *end);

/* Counts since the pool was reset. */
extern int reductions, collections;
