/* What `hash` and `cipher` share. */
#include <stddef.h>
#include <stdint.h>

/* Writes a digest, a tag or a ciphertext, and gives its length. The key has 32 bytes. */
typedef size_t Function(uint8_t *out, const uint8_t *in, size_t length, const uint8_t *key);

typedef struct {
    const char *name;
    Function *function;
    /* A published test vector, in hexadecimal. The key is padded with zeros. */
    const char *key, *message, *expected;
} Algorithm;

/* The last has no name. */
extern const Algorithm algorithms[];
