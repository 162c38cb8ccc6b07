#include "fortran.h"

#define MAX_TRACE 8192
#define MAX_LATENCY 12
#define DISTANCE_CLASSES 13 /* Powers of two below MAX_TRACE. */
#define NOWHERE (-1)

/* Registers and memory words are both locations. An operand may be NOWHERE. */
typedef struct {
    int reads[2], writes, latency;
} Instruction;

/* A flow successor waits for the result, an output successor starts at least a cycle later, and an
 * anti successor starts no earlier. */
typedef enum { FLOW, ANTI, OUTPUT, KINDS } Kind;

typedef struct {
    int count, total, classes[DISTANCE_CLASSES]; /* Class k has distances from 2^k up to 2^(k+1). */
} Distances;

/* Builds the dependence graph that the other routines read. Returns the number of locations. */
int build_graph(const Instruction *instructions, int count);

void tally_distances(Distances distances[KINDS]);

/* Starts each instruction as soon as it can, and returns the cycles taken. Only the kinds in the bit
 * set count. An instruction also waits for all those `window` or more before it to finish. */
int schedule_early(unsigned kinds, int window, int *start);

/* Starts each instruction as late as its flow successors and the deadline allow. */
void schedule_late(int deadline, int *start);

/* The most instructions that start in one cycle. */
int peak_parallelism(const int *start, int cycles);
