/* Dependences in an instruction trace, and the parallelism that they leave.
 *
 * A hash table holds each location's last definition and its uses since. One pass over the trace
 * turns these into a graph. Every edge points back in the trace, so trace order is topological.
 */
#include "analyzer.h"

#include <stddef.h>

#define HASH_BITS 8
#define NOBODY (-1)

typedef struct Use {
    struct Use *next;
    int reader;
} Use;

typedef struct Location {
    struct Location *next;
    Use *uses; /* Latest first. */
    int address, writer;
} Location;

typedef struct {
    int source;
    Kind kind;
} Edge;

static const Instruction *trace;
static int length;

/* An instruction has three operands. A read makes at most two edges, and a write one more. */
static Location *buckets[1 << HASH_BITS], locations[3 * MAX_TRACE];
static Use uses[2 * MAX_TRACE];
static Edge edges[5 * MAX_TRACE];
static int location_count, use_count, edge_count;

/* The edges into instruction i run from first_edge[i] up to first_edge[i + 1]. */
static int first_edge[MAX_TRACE + 1];

/* Finds or makes the entry, and moves it to the front of its chain, since traces have locality. */
static Location *find_location(int address) {
    /* Multiplying by the golden ratio spreads strided addresses. */
    Location **bucket = &buckets[address * 0x9e3779b9u >> (32 - HASH_BITS)], **link = bucket;
    while (*link && (*link)->address != address) link = &(*link)->next;

    Location *location = *link;
    if (!location) {
        location = &locations[location_count++];
        location->address = address;
        location->writer = NOBODY;
        location->uses = NULL;
    } else if (link == bucket) {
        return location;
    } else {
        *link = location->next;
    }
    location->next = *bucket;
    return *bucket = location;
}

INTRINSIC void add_edge(int source, Kind kind) { edges[edge_count++] = (Edge){source, kind}; }

static void record_use(int reader, int address) {
    Location *location = find_location(address);
    if (location->uses && location->uses->reader == reader) return; /* Both operands are the same. */
    if (location->writer != NOBODY) add_edge(location->writer, FLOW);
    Use *use = &uses[use_count++];
    *use = (Use){location->uses, reader};
    location->uses = use;
}

static void record_definition(int writer, int address) {
    Location *location = find_location(address);
    for (const Use *use = location->uses; use; use = use->next)
        if (use->reader != writer) add_edge(use->reader, ANTI);
    if (location->writer != NOBODY) add_edge(location->writer, OUTPUT);
    location->writer = writer;
    location->uses = NULL;
}

int build_graph(const Instruction *instructions, int count) {
    trace = instructions;
    length = count;
    location_count = use_count = edge_count = 0;
    for (int k = 0; k < 1 << HASH_BITS; k++) buckets[k] = NULL;

    for (int i = 0; i < count; i++) {
        const Instruction *instruction = &instructions[i];
        for (int k = 0; k < 2; k++)
            if (instruction->reads[k] != NOWHERE) record_use(i, instruction->reads[k]);
        if (instruction->writes != NOWHERE) record_definition(i, instruction->writes);
        first_edge[i + 1] = edge_count;
    }
    return location_count;
}

void tally_distances(Distances distances[KINDS]) {
    for (Kind kind = FLOW; kind < KINDS; kind++) {
        distances[kind].count = distances[kind].total = 0;
        for (int k = 0; k < DISTANCE_CLASSES; k++) distances[kind].classes[k] = 0;
    }
    for (int i = 0; i < length; i++)
        for (int e = first_edge[i]; e < first_edge[i + 1]; e++) {
            Distances *tally = &distances[edges[e].kind];
            int distance = i - edges[e].source, class = 0;
            while (distance >> (class + 1)) class++;
            tally->count++;
            tally->total += distance;
            tally->classes[class]++;
        }
}

int schedule_early(unsigned kinds, int window, int *start) {
    int cycles = 0, admitted = 0;
    for (int i = 0; i < length; i++) {
        if (i >= window) {
            int finish = start[i - window] + trace[i - window].latency;
            if (finish > admitted) admitted = finish;
        }
        int earliest = admitted;
        for (int e = first_edge[i]; e < first_edge[i + 1]; e++) {
            Edge edge = edges[e];
            if (!(kinds >> edge.kind & 1)) continue;
            int ready = start[edge.source];
            if (edge.kind == FLOW) ready += trace[edge.source].latency;
            if (edge.kind == OUTPUT) ready++;
            if (ready > earliest) earliest = ready;
        }
        start[i] = earliest;
        if (earliest + trace[i].latency > cycles) cycles = earliest + trace[i].latency;
    }
    return cycles;
}

void schedule_late(int deadline, int *start) {
    for (int i = 0; i < length; i++) start[i] = deadline - trace[i].latency;
    for (int i = length - 1; i >= 0; i--)
        for (int e = first_edge[i]; e < first_edge[i + 1]; e++) {
            if (edges[e].kind != FLOW) continue;
            int source = edges[e].source, latest = start[i] - trace[source].latency;
            if (latest < start[source]) start[source] = latest;
        }
}

int peak_parallelism(const int *start, int cycles) {
    static int starting[MAX_TRACE * MAX_LATENCY];
    int peak = 0;
    for (int cycle = 0; cycle < cycles; cycle++) starting[cycle] = 0;
    for (int i = 0; i < length; i++)
        if (++starting[start[i]] > peak) peak = starting[start[i]];
    return peak;
}
