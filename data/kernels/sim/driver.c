/* Aligns random sequences. Checks that each alignment earns its score with unused pairs, and that
 * the full dynamic-programming matrix holds nothing better.
 *
 * Input: the seed and the number of problems, then for each: the letters in the alphabet, the
 * lengths of a and b, the percentage of b that is mutated rather than copied from a (100 makes them
 * unrelated), the reward for a match, the penalties for a mismatch, for opening a gap and for each
 * letter in one, and the number of alignments wanted.
 */
#include "driver.h"
#include "sim.h"

static unsigned seed;
static unsigned char a[MAX_LENGTH], b[MAX_LENGTH];
static Problem problem = {.a = a, .b = b};
static Alignment found[MAX_ALIGNMENTS];

/* Indexed from 1. The border is zero, since in a local alignment a negative score is as good. */
static struct Entry {
    int any, deleting, inserting, used;
} matrix[MAX_LENGTH + 1][MAX_LENGTH + 1];

static int random_below(int bound) {
    seed = seed * 1664525 + 1013904223;
    return (seed >> 16) % bound;
}

INTRINSIC int larger(int x, int y) { return x > y ? x : y; }

/* b copies a, cyclically, with substitutions, insertions and deletions. */
static void make_sequences(int letters, int mutation) {
    for (int i = 0; i < problem.m; i++) a[i] = random_below(letters);
    for (int i = 0, j = 0; j < problem.n; j++) {
        if (random_below(100) < mutation) {
            b[j] = random_below(letters);
            i += random_below(4);
        } else {
            b[j] = a[i++ % problem.m];
        }
    }
}

/* Recomputes what newly used pairs in the given rows, from column `left` on, can have changed. */
static void update_matrix(int top, int bottom, int left) {
    int n = problem.n, open = problem.open, extend = problem.extend, changed = 0;
    for (int i = top; i < problem.m && (i < bottom || changed); i++) {
        const int *similarity = problem.similarity[a[i]];
        const struct Entry *above = &matrix[i][left + 1];
        struct Entry *entry = &matrix[i + 1][left + 1];
        changed = 0;
        for (int j = left; j < n; j++, above++, entry++) {
            int deleting = larger(above->deleting, above->any - open) - extend;
            int inserting = larger(entry[-1].inserting, entry[-1].any - open) - extend;
            int paired = entry->used ? 0 : above[-1].any + similarity[b[j]];
            int any = larger(larger(paired, 0), larger(deleting, inserting));
            changed |= (any ^ entry->any) | (deleting ^ entry->deleting);
            entry->any = any, entry->deleting = deleting, entry->inserting = inserting;
        }
    }
}

static int matrix_best(void) {
    int best = 0;
    for (int i = 1; i <= problem.m; i++)
        for (int j = 1; j <= problem.n; j++) best = larger(best, matrix[i][j].any);
    return best;
}

/* Prints the runs, scores them afresh, and marks their pairs as used. */
static void replay(const Alignment *alignment) {
    static const char *const names[] = {"  pair", "  delete", "  insert"};
    int i = alignment->top, j = alignment->left, score = 0;
    for (int r = 0; r < alignment->run_count; r++) {
        Run run = alignment->runs[r];
        print_int(names[run.edit], run.length);
        if (run.edit != PAIR) score -= problem.open + run.length * problem.extend;
        for (int k = 0; k < run.length; k++) {
            i += run.edit != INSERT;
            j += run.edit != DELETE;
            check("the path is within the sequences", i <= problem.m && j <= problem.n);
            if (run.edit != PAIR) continue;
            check("no pair is used twice", !matrix[i][j].used++);
            score += problem.similarity[a[i - 1]][b[j - 1]];
        }
    }
    check("the path joins the ends", i == alignment->bottom && j == alignment->right);
    check("the path earns the score", score == alignment->score);
}

void _start(void) {
    seed = input_int("seed", 0, 1 << 30);
    for (int problems = input_int("problems", 1, 1000); problems > 0; problems--) {
        int letters = input_int("letters", 1, MAX_LETTERS);
        problem.m = input_int("length of a", 1, MAX_LENGTH);
        problem.n = input_int("length of b", 1, MAX_LENGTH);
        make_sequences(letters, input_int("mutation", 0, 100));
        int match = input_int("match", 1, 1000), mismatch = input_int("mismatch", 0, 1000);
        problem.open = input_int("open", 0, 1000);
        problem.extend = input_int("extend", 1, 1000);
        int wanted = input_int("alignments", 1, MAX_ALIGNMENTS);
        for (int x = 0; x < letters; x++)
            for (int y = 0; y < letters; y++) problem.similarity[x][y] = x == y ? match : -mismatch;

        int count = best_alignments(&problem, wanted, found);
        print_int("alignments", count);

        for (int i = 1; i <= problem.m; i++)
            for (int j = 1; j <= problem.n; j++) matrix[i][j].used = 0;
        update_matrix(0, problem.m, 0);
        for (int k = 0; k < count; k++) {
            const Alignment *next = &found[k];
            print_int("score", next->score);
            print_int("  start in a", next->top);
            print_int("  start in b", next->left);
            check("the score is the best left", next->score == matrix_best());
            replay(next);
            if (k + 1 < wanted) update_matrix(next->top, next->bottom, next->left);
        }
        if (count < wanted) check("no alignment is left", matrix_best() == 0);
    }
}
