/* The best non-intersecting local alignments (Waterman and Eggert), in linear space.
 *
 * A Smith-Waterman scan with Gotoh's affine gaps finds the ends of the best alignment. Myers and
 * Miller's divide and conquer recovers the path between them. Its pairs are then ruled out, and the
 * whole scan is repeated. Rows are positions in a, and columns are positions in b.
 */
#include "sim.h"

#define IMPOSSIBLE (-(1 << 28)) /* Leaves room to add two and subtract penalties. */

/* A score, and where the path that earns it begins. */
typedef struct {
    int score, top, left;
} Path;

/* For each column, the best score of any path, and of one that is deleting. */
typedef struct {
    int any[MAX_LENGTH + 1], deleting[MAX_LENGTH + 1];
} Frontier;

/* The columns already paired with each row. An alignment adds at most one. */
static struct {
    int count, columns[MAX_ALIGNMENTS];
} taken[MAX_LENGTH];

/* After load_row(i), barred[j] == i just when i and j are paired. Old marks stay true, so they
 * need no clearing. */
static int barred[MAX_LENGTH];

INTRINSIC int larger(int a, int b) { return a > b ? a : b; }

INTRINSIC int gap_cost(const Problem *p, int length) { return length ? p->open + length * p->extend : 0; }

/* Marks the row's barred columns, and returns its letter's similarities. */
static const int *load_row(const Problem *p, int i) {
    for (int k = 0; k < taken[i].count; k++) barred[taken[i].columns[k]] = i;
    return p->similarity[p->a[i]];
}

/* Each cell carries its path's beginning, so one pass finds both ends. */
static void locate_best(const Problem *p, Alignment *best) {
    static Path any[MAX_LENGTH], deleting[MAX_LENGTH];
    const unsigned char *b = p->b;
    int m = p->m, n = p->n, open = p->open, extend = p->extend;
    for (int j = 0; j < n; j++) {
        any[j] = (Path){0, 0, j + 1};
        deleting[j] = (Path){IMPOSSIBLE, 0, 0};
    }

    best->score = 0;
    for (int i = 0; i < m; i++) {
        const int *similarity = load_row(p, i);
        Path diagonal = {0, i, 0}, here = {0, i + 1, 0}, across = {IMPOSSIBLE, 0, 0};
        for (int j = 0; j < n; j++) {
            Path above = any[j], down = deleting[j];
            if (here.score - open > across.score) across = (Path){here.score - open, here.top, here.left};
            if (above.score - open > down.score) down = (Path){above.score - open, above.top, above.left};
            across.score -= extend;
            down.score -= extend;

            here = diagonal;
            here.score = barred[j] == i ? IMPOSSIBLE : here.score + similarity[b[j]];
            if (down.score > here.score) here = down;
            if (across.score > here.score) here = across;
            if (here.score <= 0) {
                here = (Path){0, i + 1, j + 1};
            } else if (here.score > best->score) {
                best->score = here.score;
                best->top = here.top, best->left = here.left;
                best->bottom = i + 1, best->right = j + 1;
            }
            diagonal = above;
            any[j] = here;
            deleting[j] = down;
        }
    }
}

/* Scores the global alignments of `rows` rows with each number of columns, starting at the corner
 * (row, column) and moving by `step`, 1 or -1. A deletion at the corner opens for `corner_open`. */
static void sweep_frontier(const Problem *p, int row, int column, int rows, int columns, int step,
                           int corner_open, Frontier *f) {
    const unsigned char *b = p->b;
    int open = p->open, extend = p->extend, edge = -corner_open;
    for (int k = 0; k <= columns; k++) {
        f->any[k] = -gap_cost(p, k);
        f->deleting[k] = IMPOSSIBLE;
    }

    for (int i = row; rows > 0; rows--, i += step) {
        const int *similarity = load_row(p, i);
        edge -= extend;
        int diagonal = f->any[0], here = edge, across = IMPOSSIBLE;
        f->any[0] = f->deleting[0] = edge;
        for (int k = 1, j = column; k <= columns; k++, j += step) {
            int above = f->any[k], down = larger(f->deleting[k], above - open) - extend;
            across = larger(across, here - open) - extend;
            here = larger(across, down);
            if (barred[j] != i) here = larger(here, diagonal + similarity[b[j]]);
            diagonal = above;
            f->any[k] = here;
            f->deleting[k] = down;
        }
    }
}

static void append_run(Alignment *out, Edit edit, int length) {
    if (length == 0) return;
    Run *end = out->runs + out->run_count;
    if (out->run_count > 0 && end[-1].edit == edit) {
        end[-1].length += length;
    } else {
        *end = (Run){edit, length};
        out->run_count++;
    }
}

/* One letter is either paired, or deleted at the end where a deletion is cheaper. */
static void trace_row(const Problem *p, int i, int left, int right, int top_open, int bottom_open,
                      Alignment *out) {
    const int *similarity = load_row(p, i);
    int delete_first = top_open <= bottom_open, partner = -1;
    int best = -(delete_first ? top_open : bottom_open) - p->extend - gap_cost(p, right - left);
    for (int j = left; j < right; j++) {
        int score = similarity[p->b[j]] - gap_cost(p, j - left) - gap_cost(p, right - j - 1);
        if (barred[j] != i && score > best) best = score, partner = j;
    }

    if (partner >= 0) {
        append_run(out, INSERT, partner - left);
        append_run(out, PAIR, 1);
        append_run(out, INSERT, right - partner - 1);
    } else {
        if (delete_first) append_run(out, DELETE, 1);
        append_run(out, INSERT, right - left);
        if (!delete_first) append_run(out, DELETE, 1);
    }
}

/* Appends the best global alignment of a block. A deletion at its top or bottom opens for
 * `top_open` or `bottom_open`, which is zero if it continues one outside. */
static void trace_block(const Problem *p, int top, int left, int bottom, int right, int top_open,
                        int bottom_open, Alignment *out) {
    static Frontier upper, lower; /* Finished with before the recursion. */
    int rows = bottom - top, columns = right - left;
    if (rows == 0 || columns == 0) {
        append_run(out, DELETE, rows);
        append_run(out, INSERT, columns);
        return;
    }
    if (rows == 1) {
        trace_row(p, top, left, right, top_open, bottom_open, out);
        return;
    }

    int middle = top + rows / 2;
    sweep_frontier(p, top, left, middle - top, columns, 1, top_open, &upper);
    sweep_frontier(p, bottom - 1, right - 1, bottom - middle, columns, -1, bottom_open, &lower);

    int best = IMPOSSIBLE, crossing = left, in_gap = 0;
    for (int k = 0; k <= columns; k++) {
        int plain = upper.any[k] + lower.any[columns - k];
        /* Both halves have paid to open a deletion that spans the middle. */
        int joined = upper.deleting[k] + lower.deleting[columns - k] + p->open;
        if (plain > best) best = plain, crossing = left + k, in_gap = 0;
        if (joined > best) best = joined, crossing = left + k, in_gap = 1;
    }

    if (in_gap) {
        trace_block(p, top, left, middle - 1, crossing, top_open, 0, out);
        append_run(out, DELETE, 2);
        trace_block(p, middle + 1, crossing, bottom, right, 0, bottom_open, out);
    } else {
        trace_block(p, top, left, middle, crossing, top_open, p->open, out);
        trace_block(p, middle, crossing, bottom, right, p->open, bottom_open, out);
    }
}

static void take_pairs(const Alignment *alignment) {
    int i = alignment->top, j = alignment->left;
    for (int r = 0; r < alignment->run_count; r++) {
        Run run = alignment->runs[r];
        if (run.edit == PAIR)
            for (int k = 0; k < run.length; k++) taken[i + k].columns[taken[i + k].count++] = j + k;
        if (run.edit != INSERT) i += run.length;
        if (run.edit != DELETE) j += run.length;
    }
}

int best_alignments(const Problem *p, int wanted, Alignment *found) {
    for (int i = 0; i < p->m; i++) taken[i].count = 0;
    for (int j = 0; j < p->n; j++) barred[j] = -1;

    for (int count = 0; count < wanted; count++) {
        Alignment *next = &found[count];
        locate_best(p, next);
        if (next->score == 0) return count;
        next->run_count = 0;
        trace_block(p, next->top, next->left, next->bottom, next->right, p->open, p->open, next);
        take_pairs(next);
    }
    return wanted;
}
