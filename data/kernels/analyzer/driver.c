/* Analyses generated traces, and checks the results against scoreboards, which are indexed by
 * location and need neither a hash table nor a graph.
 *
 * Input: the seed and the number of traces, then for each: kind of trace, instructions, registers,
 * words in each of three arrays, and the size of the instruction window.
 */
#include "analyzer.h"
#include "driver.h"

#define MAX_REGISTERS 64
#define MAX_WORDS 2048
#define MAX_LOCATIONS (MAX_REGISTERS + 3 * MAX_WORDS)

enum Shape { STENCIL, RECURRENCE, INNER_PRODUCT, RANDOM };
enum Latency { SIMPLE = 1, LOAD = 3, MULTIPLY = 4, DIVIDE = MAX_LATENCY };

static unsigned seed;
static Instruction trace[MAX_TRACE + 6]; /* The last iteration may overshoot. */
static int length, registers, words, places;
static int early[MAX_TRACE], late[MAX_TRACE];

INTRINSIC int random_below(int bound) {
    seed = seed * 1664525 + 1013904223;
    return (seed >> 16) % bound;
}

INTRINSIC int larger(int a, int b) { return a > b ? a : b; }

INTRINSIC int element(int array, int index) { return registers + array * words + index % words; }

INTRINSIC Instruction *emit(Instruction *next, int latency, int writes, int first, int second) {
    *next = (Instruction){{first, second}, writes, latency};
    return next + 1;
}

/* Register 0 is the index and 1 an accumulator. The others serve in rotation as temporaries. */
static void trace_loop(enum Shape shape) {
    Instruction *next = trace;
    for (int i = 0; next < trace + length; i++) {
        int x = 2 + 2 * i % (registers - 2), y = 2 + (2 * i + 1) % (registers - 2);
        int from = shape == STENCIL ? i / words % 2 : 0; /* A stencil's sweeps go to and fro. */
        next = emit(next, LOAD, x, 0, element(from, i));
        next = emit(next, LOAD, y, 0, shape == STENCIL ? element(from, i + 2) : element(2, i));
        next = emit(next, shape == STENCIL ? SIMPLE : MULTIPLY, x, x, y);
        if (shape == INNER_PRODUCT) next = emit(next, SIMPLE, 1, 1, x);
        else next = emit(next, SIMPLE, element(shape == STENCIL ? !from : 0, i + 1), 0, x);
        next = emit(next, SIMPLE, 0, 0, NOWHERE);
        next = emit(next, SIMPLE, NOWHERE, 0, NOWHERE);
    }
}

static void trace_random(void) {
    for (Instruction *next = trace; next < trace + length; next++) {
        int x = random_below(registers), y = random_below(registers), z = random_below(registers);
        int choice = random_below(16);
        if (choice < 5) emit(next, LOAD, x, y, registers + random_below(3 * words));
        else if (choice < 8) emit(next, SIMPLE, registers + random_below(3 * words), x, y);
        else if (choice < 10) emit(next, SIMPLE, NOWHERE, x, y);
        else if (choice < 11) emit(next, SIMPLE, x, NOWHERE, NOWHERE);
        else emit(next, choice < 15 ? SIMPLE : DIVIDE, x, y, z);
    }
}

/* The number and the sum of a location's readers give its anti distances without listing them. */
static void check_graph(int locations, const Distances *distances) {
    static const char *const names[] = {"flow", "anti", "output"};
    static struct History {
        int seen, writer, readers, reader_sum; /* Instructions count from 1, so that 0 is none. */
    } board[MAX_LOCATIONS];
    int count[KINDS] = {0}, total[KINDS] = {0};
    for (int i = 1; i <= length; i++) {
        const Instruction *next = &trace[i - 1];
        for (int k = 0; k < 2; k++) {
            if (next->reads[k] == NOWHERE || (k == 1 && next->reads[1] == next->reads[0])) continue;
            struct History *h = &board[next->reads[k]];
            if (h->writer) count[FLOW]++, total[FLOW] += i - h->writer;
            h->seen = 1;
            if (next->reads[k] != next->writes) h->readers++, h->reader_sum += i;
        }
        if (next->writes == NOWHERE) continue;
        struct History *h = &board[next->writes];
        count[ANTI] += h->readers, total[ANTI] += h->readers * i - h->reader_sum;
        if (h->writer) count[OUTPUT]++, total[OUTPUT] += i - h->writer;
        *h = (struct History){1, i, 0, 0};
    }
    for (int p = 0; p < places; p++) {
        locations -= board[p].seen;
        board[p] = (struct History){0};
    }
    check("the number of locations", locations == 0);

    for (Kind kind = FLOW; kind < KINDS; kind++) {
        const Distances *d = &distances[kind];
        print_int(names[kind], d->count);
        print_int("  total distance", d->total);
        check("the number of dependences", d->count == count[kind]);
        check("the total distance", d->total == total[kind]);
        int classed = 0, least = 0;
        for (int k = 0; k < DISTANCE_CLASSES; k++) classed += d->classes[k], least += d->classes[k] << k;
        check("the classes bracket the total",
              classed == d->count && least <= d->total && d->total <= 2 * least - classed);
    }
}

/* Renaming gives each result a new place, which leaves only flow dependences. */
static int check_early(const char *label, int renamed, int window) {
    static struct Times {
        int readable, writable;
    } slots[1 + MAX_LOCATIONS];
    static int all_finished[MAX_TRACE];
    struct Times *board = slots + 1; /* NOWHERE has a slot, and is always readable. */
    int cycles = schedule_early(renamed ? 1 << FLOW : (1 << KINDS) - 1, window, early), finish = 0, wrong = 0;
    print_int(label, cycles);

    for (int p = 0; p < places; p++) board[p] = (struct Times){0};
    for (int i = 0; i < length; i++) {
        const Instruction *next = &trace[i];
        struct Times *x = &board[next->reads[0]], *y = &board[next->reads[1]];
        int start = larger(x->readable, y->readable);
        if (i >= window) start = larger(start, all_finished[i - window]);
        if (!renamed) {
            if (next->writes != NOWHERE) start = larger(start, board[next->writes].writable);
            x->writable = larger(x->writable, start);
            y->writable = larger(y->writable, start);
        }
        if (next->writes != NOWHERE) board[next->writes] = (struct Times){start + next->latency, start + 1};
        all_finished[i] = finish = larger(finish, start + next->latency);
        wrong |= early[i] ^ start;
    }
    check("the earliest starts", !wrong);
    check("the cycles taken", cycles == finish);
    return cycles;
}

/* Runs backwards, keeping how long before the deadline each location's value is needed. */
static void check_late(int deadline) {
    static int slots[1 + MAX_LOCATIONS];
    int *lead = slots + 1, critical = 0, wrong = 0;
    schedule_late(deadline, late);

    for (int p = 0; p < places; p++) lead[p] = 0;
    for (int i = length - 1; i >= 0; i--) {
        const Instruction *next = &trace[i];
        int ahead = next->latency;
        if (next->writes != NOWHERE) ahead += lead[next->writes], lead[next->writes] = 0;
        for (int k = 0; k < 2; k++) lead[next->reads[k]] = larger(lead[next->reads[k]], ahead);
        wrong |= late[i] ^ (deadline - ahead);
        critical += late[i] == early[i];
    }
    print_int("critical instructions", critical);
    check("the latest starts", !wrong);
}

static void check_peak(int cycles) {
    static int starting[MAX_TRACE * MAX_LATENCY];
    int peak = peak_parallelism(early, cycles), most = 0;
    print_int("peak parallelism", peak);
    for (int i = 0; i < length; i++) starting[early[i]]++;
    for (int cycle = 0; cycle < cycles; cycle++) most = larger(most, starting[cycle]), starting[cycle] = 0;
    check("the peak parallelism", peak == most);
}

void _start(void) {
    seed = input_int("seed", 0, 1 << 30);
    for (int traces = input_int("traces", 1, 1000); traces > 0; traces--) {
        enum Shape shape = input_int("kind", STENCIL, RANDOM);
        length = input_int("instructions", 1, MAX_TRACE);
        registers = input_int("registers", 4, MAX_REGISTERS);
        words = input_int("words", 1, MAX_WORDS);
        places = registers + 3 * words;
        int window = input_int("window", 1, MAX_TRACE);
        if (shape == RANDOM) trace_random();
        else trace_loop(shape);

        Distances distances[KINDS];
        int locations = build_graph(trace, length);
        print_int("locations", locations);
        tally_distances(distances);
        check_graph(locations, distances);

        check_early("cycles in the window, without renaming", 0, window);
        int critical_path = check_early("critical path", 1, length);
        check_late(critical_path);
        check_peak(critical_path);
    }
}
