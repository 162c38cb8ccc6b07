/* The bytes of files.
 *
 * Nothing is buffered. So a program loses no output however it ends, and two
 * units on one file, or C code beside them, see the same bytes. */
#include "runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

File *rt_memory_file(void) {
    File *file = rt_reallocate(NULL, sizeof *file);
    *file = (File){0};
    return file;
}

File *rt_open_file(const char *name, int flags) {
    int descriptor = open(name, O_RDWR | flags, 0666);
    if (descriptor < 0)
        return NULL;
    File *file = rt_memory_file();
    file->name = strcpy(rt_reallocate(NULL, strlen(name) + 1), name);
    file->descriptor = descriptor;
    return file;
}

void rt_close_file(File *file) {
    if (file->name)
        close(file->descriptor);
    free(file->name);
    free(file->data.bytes);
    free(file);
}

/* The result of a call to the host, which has no reason to fail on an open file. */
static int checked(const File *file, longint result) {
    if (result < 0)
        rt_die("unit %d: '%s': %s", rt_io.unit_number, file->name, strerror(errno));
    return result;
}

int rt_file_size(const File *file) {
    return file->name ? checked(file, lseek(file->descriptor, 0, SEEK_END)) : file->data.size;
}

int rt_file_read(const File *file, int offset, void *bytes, int count) {
    if (file->name)
        return checked(file, pread(file->descriptor, bytes, count, offset));
    count = min(count, file->data.size - offset);
    if (count <= 0)
        return 0;
    memcpy(bytes, file->data.bytes + offset, count);
    return count;
}

static void write_in_memory(Buffer *data, int offset, const void *bytes, int count) {
    int end = data->size;
    rt_store(data, offset, bytes, count);
    if (offset > end && count > 0)
        memset(data->bytes + end, 0, offset - end);
}

void rt_file_write(File *file, int offset, const void *bytes, int count) {
    if (!file->name)
        write_in_memory(&file->data, offset, bytes, count);
    else if (checked(file, pwrite(file->descriptor, bytes, count, offset)) < count)
        rt_die("unit %d: '%s': the disk is full", rt_io.unit_number, file->name);
}

void rt_file_truncate(File *file, int size) {
    if (file->name)
        checked(file, ftruncate(file->descriptor, size));
    else
        file->data.size = size;
}
