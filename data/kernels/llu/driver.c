/* Grows, ages and prunes lists, and checks them against each cell's history in closed form.
 *
 * Input: the seed, the number of lists, the rounds, the cells added to each list in a round, the
 * age at which a cell is pruned, and the spread: a new cell's age is random and less than that.
 * Lists times rounds times cells is at most 65536.
 */
#include "driver.h"
#include "llu.h"

#define MAX_LISTS 1024
#define MAX_CELLS 65536

static Cell pool[MAX_CELLS], *heads[MAX_LISTS];
static int first_ages[MAX_CELLS];

static int random_below(unsigned *state, int bound) {
    *state = *state * 1664525 + 1013904223;
    return (*state >> 16) % bound;
}

void _start(void) {
    unsigned seed = input_int("seed", 0, 1 << 30);
    int count = input_int("lists", 1, MAX_LISTS), rounds = input_int("rounds", 1, MAX_CELLS / count);
    int each = input_int("cells", 1, MAX_CELLS / count / rounds);
    int limit = input_int("limit", 1, 10000), spread = input_int("spread", 1, limit);
    int batch = count * each;
    for (int k = 0; k < rounds * batch; k++) first_ages[k] = random_below(&seed, spread);

    Lists lists = {.heads = heads, .fresh = pool, .end = pool + MAX_CELLS, .count = count};
    unsigned sum = 0;
    int pruned = 0, most_live = 0;
    for (int round = 0; round < rounds; round++) {
        check("the pool suffices", grow_lists(&lists, each, first_ages + round * batch));
        int live = (round + 1) * batch - pruned;
        if (live > most_live) most_live = live;
        sum += age_lists(&lists);
        pruned += prune_lists(&lists, limit);
    }
    print_text("sum of ages ");
    write_i64(sum);
    print_int("pruned", pruned);
    print_int("cells used", lists.fresh - pool);

    /* A cell is visited once a round until it reaches the limit, so its ages are a progression. */
    unsigned expected_sum = 0;
    int expected_pruned = 0;
    for (int i = 0; i < count; i++) {
        const Cell *cell = heads[i];
        for (int k = 0; k < rounds * each; k++) {
            int first = first_ages[k * count + i], last = first + rounds - k / each;
            if (last >= limit) {
                last = limit;
                expected_pruned++;
            } else {
                check("the survivors are in order", cell && cell->age == last);
                cell = cell->next;
            }
            expected_sum += (last - first) * (first + last - 1) / 2;
        }
        check("only survivors remain", !cell);
    }
    check("the sum of ages", sum == expected_sum);
    check("the number pruned", pruned == expected_pruned);
    check("pruned cells are reused", lists.fresh - pool == most_live);
}
