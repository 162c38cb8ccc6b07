#include "fortran.h"

typedef struct Cell {
    struct Cell *next;
    int age;
} Cell;

/* Lists that share one pool. The cells from `fresh` up to `end` have never been used. */
typedef struct {
    Cell **heads, *released, *fresh, *end;
    int count;
} Lists;

/* Appends `each` cells to every list, taking the lists in turn, and the cells' ages from `ages` in
 * that order. Returns 0 if the pool runs out. */
int grow_lists(Lists *lists, int each, const int *ages);

/* Makes every cell one older, and returns the sum of the ages that they had, modulo 2^32. */
unsigned age_lists(const Lists *lists);

/* Returns to the pool the cells that have reached `limit`, and counts them. */
int prune_lists(Lists *lists, int limit);
