/* The types and macros that f2c's output relies on, for wasm32.
 *
 * f2c fixes every name here, and the order of the fields in the blocks that
 * it initialises by position. No system header is included, because any name
 * in one could also be the name of a Fortran variable. */
#ifndef SPILLWAY_F2C_H
#define SPILLWAY_F2C_H

typedef signed char integer1, logical1;
typedef short shortint, shortlogical;
typedef int integer, logical;
typedef unsigned uinteger;
typedef long long longint;
typedef unsigned long long ulongint;
typedef float real;
typedef double doublereal;
typedef struct { real r, i; } complex;
typedef struct { doublereal r, i; } doublecomplex;
typedef char *address;
typedef int ftnlen; /* the hidden length of a CHARACTER argument */
typedef int ftnint; /* the same, where an ENTRY lacks the argument */

#define TRUE_ 1
#define FALSE_ 0
#define VOID void
#define Extern extern

/* READ or WRITE on a unit. The flags tell whether the statement itself
 * handles an error and an end of file. */
typedef struct {
    int cierr, ciunit, ciend;
    char *cifmt;
    int cirec;
} cilist;

/* READ or WRITE on an internal file of icirnum records. */
typedef struct {
    int icierr;
    char *iciunit;
    int iciend;
    char *icifmt;
    int icirlen, icirnum;
} icilist;

/* OPEN. An absent specifier is null. */
typedef struct {
    int oerr, ounit, ofnmlen, orl;
    char *ofnm, *osta, *oacc, *ofm, *oblnk;
} olist;

/* CLOSE. */
typedef struct {
    int cerr, cunit;
    char *csta;
} cllist;

/* REWIND, BACKSPACE and ENDFILE. */
typedef struct { int aerr, aunit; } alist;

/* INQUIRE. */
typedef struct {
    int inerr, inunit;
    int *inex, *inopen, *innum, *innamed, *inrecl, *innrec;
    char *infile, *inname, *inacc, *inseq, *indir, *infmt, *inform, *inunf, *inblank;
    ftnlen infilen, innamlen, inacclen, inseqlen, indirlen, infmtlen, informlen, inunflen,
        inblanklen;
} inlist;

/* The shape of an array in a NAMELIST group. f2c gives it as a list of ftnlen. */
enum {
    RT_DIMS_RANK,
    RT_DIMS_ELEMENTS,
    RT_DIMS_BASE,    /* the sum of each lower bound times its stride */
    RT_DIMS_EXTENTS, /* of all dimensions but the last */
};

/* A member of a NAMELIST group. */
typedef struct {
    char *name, *addr;
    ftnlen *dims; /* null for a scalar */
    int type;     /* or minus the length, for CHARACTER */
} Vardesc;

/* A NAMELIST group, which a READ or WRITE has in place of its format. */
typedef struct {
    char *name;
    Vardesc **vars;
    int nvars;
} Namelist;

/* The result of a function whose ENTRY points differ in type. */
typedef union {
    integer1 g;
    shortint h;
    integer i;
    real r;
    doublereal d;
    complex c;
    doublecomplex z;
} Multitype;

/* Procedures passed as arguments, by result type. */
typedef int (*S_fp)(), (*U_fp)();
typedef shortint (*J_fp)();
typedef integer (*I_fp)();
typedef shortlogical (*K_fp)();
typedef logical (*L_fp)();
typedef real (*R_fp)();
typedef doublereal (*D_fp)(), (*E_fp)();
typedef void (*C_fp)(), (*Z_fp)(), (*H_fp)();

/* Results of REAL, COMPLEX, DOUBLE COMPLEX and CHARACTER functions. */
typedef doublereal E_f;
typedef void C_f, Z_f, H_f;

/* Intrinsics that f2c expands in line. It passes only simple operands. */
#define abs(x) ((x) >= 0 ? (x) : -(x))
#define min(x, y) ((x) <= (y) ? (x) : (y))
#define max(x, y) ((x) >= (y) ? (x) : (y))
#define dabs(x) ((doublereal)abs(x))
#define dmin(x, y) ((doublereal)min(x, y))
#define dmax(x, y) ((doublereal)max(x, y))
#define bit_test(word, bit) (((word) >> (bit)) & 1)
#define bit_set(word, bit) ((word) | (integer)(1u << (bit)))
#define bit_clear(word, bit) ((word) & ~(integer)(1u << (bit)))
#define qbit_set(word, bit) ((word) | (longint)(1ull << (bit)))
#define qbit_clear(word, bit) ((word) & ~(longint)(1ull << (bit)))

#include "library.h"

#endif
