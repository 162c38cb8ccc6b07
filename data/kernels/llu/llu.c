/* Pointer chasing: linked lists that are grown, traversed and pruned.
 *
 * The lists grow in turn, so neighbours in a list are far apart in the pool, and reusing pruned
 * cells scatters them further. No tail pointers are kept, because the walking is the workload.
 */
#include "llu.h"

#include <stddef.h>

INTRINSIC Cell *take_cell(Lists *lists) {
    Cell *cell = lists->released;
    if (!cell) return lists->fresh < lists->end ? lists->fresh++ : NULL;
    lists->released = cell->next;
    return cell;
}

int grow_lists(Lists *lists, int each, const int *ages) {
    for (; each > 0; each--)
        for (int i = 0; i < lists->count; i++) {
            Cell *cell = take_cell(lists), **link = &lists->heads[i];
            if (!cell) return 0;
            cell->next = NULL;
            cell->age = *ages++;
            while (*link) link = &(*link)->next;
            *link = cell;
        }
    return 1;
}

unsigned age_lists(const Lists *lists) {
    unsigned sum = 0;
    for (int i = 0; i < lists->count; i++)
        for (Cell *cell = lists->heads[i]; cell; cell = cell->next) sum += cell->age++;
    return sum;
}

int prune_lists(Lists *lists, int limit) {
    int pruned = 0;
    for (int i = 0; i < lists->count; i++) {
        Cell **link = &lists->heads[i], *cell;
        while ((cell = *link)) {
            if (cell->age < limit) {
                link = &cell->next;
                continue;
            }
            *link = cell->next;
            cell->next = lists->released;
            lists->released = cell;
            pruned++;
        }
    }
    return pruned;
}
