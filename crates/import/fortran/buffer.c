/* Growing byte buffers, which hold records and the files in memory. */
#include "runtime.h"

#include <limits.h>

void *rt_reallocate(void *block, size_t size) {
    block = realloc(block, size);
    if (!block)
        rt_die("out of memory");
    return block;
}

void rt_reserve(Buffer *buffer, longint size) {
    if (size <= buffer->capacity)
        return;
    if (size > INT_MAX / 2)
        rt_die("a file or record is larger than 1 GiB");
    buffer->capacity = 2 * size;
    buffer->bytes = rt_reallocate(buffer->bytes, buffer->capacity);
}

void rt_store(Buffer *buffer, int offset, const void *bytes, int count) {
    if (count <= 0)
        return;
    rt_reserve(buffer, (longint)offset + count);
    if (offset > buffer->size)
        memset(buffer->bytes + buffer->size, ' ', offset - buffer->size);
    memcpy(buffer->bytes + offset, bytes, count);
    buffer->size = max(buffer->size, offset + count);
}

void rt_append(Buffer *buffer, char c) { rt_store(buffer, buffer->size, &c, 1); }

char *rt_string(Buffer *buffer) {
    rt_reserve(buffer, buffer->size + 1);
    buffer->bytes[buffer->size] = '\0';
    return buffer->bytes;
}

const char *rt_trimmed(const char *text, ftnlen length) {
    static Buffer copy;
    copy.size = 0;
    rt_store(&copy, 0, text, rt_trimmed_length(text, length));
    return rt_string(&copy);
}
