/* What the drivers share. */
#include <stdio.h>
#include <stdlib.h>

/* How many times to do the work: the first argument, or once. */
static inline int repeat_count(int argc, char **argv) {
    int count = argc > 1 ? atoi(argv[1]) : 1;
    if (count < 1) {
        fputs("the argument is a repeat count, of at least 1\n", stderr);
        exit(2);
    }
    return count;
}

enum { INPUT_ROOM = 1 << 20 };

/* Reads all of stdin into a buffer of INPUT_ROOM bytes, ends it with a zero, and gives its length. */
static inline size_t read_input(char *buffer) {
    size_t length = fread(buffer, 1, INPUT_ROOM, stdin);
    if (length == INPUT_ROOM) {
        fputs("the input must be smaller than 1 MiB\n", stderr);
        exit(2);
    }
    buffer[length] = 0;
    return length;
}
