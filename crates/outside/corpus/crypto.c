/* The `main` of `hash` and `cipher`. It checks each algorithm on its test vector. Then each line of
   stdin, `ALGORITHM LENGTH COUNT`, processes COUNT messages of LENGTH bytes and prints a checksum. */
#include <string.h>

#include "crypto.h"
#include "driver.h"

enum { BLOCK = 16, KEY_BYTES = 32, LONGEST = 1 << 16 };
static char jobs[INPUT_ROOM];
static uint8_t message[LONGEST], output[LONGEST];

static void fail(const char *name, const char *problem) {
    fprintf(stderr, "%s: %s\n", name, problem);
    exit(1);
}

/* libsodium's algorithms call these. Its own versions would bring in its threads and random numbers. */
void sodium_memzero(void *bytes, size_t length) { memset(bytes, 0, length); }
void sodium_misuse(void) { abort(); }
void randombytes_buf(void *bytes, size_t length) { abort(); }

static size_t from_hex(uint8_t *bytes, const char *hex) {
    size_t length = strlen(hex) / 2;
    for (size_t i = 0; i < length; i++) sscanf(hex + 2 * i, "%2hhx", &bytes[i]);
    return length;
}

static void check(const Algorithm *algorithm) {
    uint8_t key[KEY_BYTES] = {0}, expected[64];
    from_hex(key, algorithm->key);
    size_t length = algorithm->function(output, message, from_hex(message, algorithm->message), key);
    if (length != from_hex(expected, algorithm->expected) || memcmp(output, expected, length))
        fail(algorithm->name, "wrong result on its test vector");
    printf("%s: test vector passed\n", algorithm->name);
}

static void run(const char *name, unsigned length, unsigned count) {
    const Algorithm *algorithm = algorithms;
    while (algorithm->name && strcmp(algorithm->name, name)) algorithm++;
    if (!algorithm->name) fail(name, "no such algorithm");
    if (!length || length > LONGEST || length % BLOCK) fail(name, "a length is a multiple of 16, up to 65536");

    uint8_t key[KEY_BYTES] = {0};
    for (unsigned i = 0; i < length; i++) message[i] = i % 251;
    /* Each result goes into the next message and key, so the checksum depends on all of them. */
    for (unsigned i = 0; i < count; i++) {
        size_t written = algorithm->function(output, message, length, key);
        memcpy(message, output, written < length ? written : length);
        memcpy(key + i % 2 * BLOCK, output + written - BLOCK, BLOCK);
        key[0] |= 1; /* Under a key of zeros, every tag of Poly1305 is zero. */
    }
    uint32_t checksum = 0;
    for (unsigned i = 0; i < length; i++) checksum = checksum * 31 + message[i];
    printf("%s %u %u: %08x\n", name, length, count, (unsigned)checksum);
}

int main(int argc, char **argv) {
    int repeats = repeat_count(argc, argv);
    read_input(jobs);
    for (const Algorithm *algorithm = algorithms; algorithm->name; algorithm++) check(algorithm);
    while (repeats--) {
        char name[16];
        unsigned length, count;
        int used, fields;
        const char *rest = jobs;
        for (; (fields = sscanf(rest, "%15s %u %u%n", name, &length, &count, &used)) == 3; rest += used)
            run(name, length, count);
        if (fields != EOF) fail(name, "a line is ALGORITHM LENGTH COUNT");
    }
    return 0;
}
