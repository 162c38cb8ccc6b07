#include "fortran.h"

#define MAX_LENGTH 256
#define MAX_ALIGNMENTS 16
#define MAX_LETTERS 20

/* A gap of length k costs open + k extend. */
typedef struct {
    const unsigned char *a, *b;
    int m, n, open, extend;
    int similarity[MAX_LETTERS][MAX_LETTERS];
} Problem;

/* DELETE passes over letters of a, and INSERT over letters of b. */
typedef enum { PAIR, DELETE, INSERT } Edit;

typedef struct {
    Edit edit;
    int length;
} Run;

/* Aligns a[top..bottom) with b[left..right). Neighbouring runs differ in their edit. */
typedef struct {
    int score, top, left, bottom, right, run_count;
    Run runs[2 * MAX_LENGTH];
} Alignment;

/* Finds up to `wanted` local alignments, each the best that pairs no two positions which an earlier
 * one pairs. Returns how many have a positive score. */
int best_alignments(const Problem *problem, int wanted, Alignment *found);
