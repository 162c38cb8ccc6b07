/* Makes random calls on a few paths in its working folder, and prints each result. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const PATHS[] = {"a", "b", "d", "e", "d/a", "d/e", "e/a", "d/e/b", "d/../b", "e/d"};
static const char *const MODES[] = {"r", "r+", "w", "w+", "a", "a+", "wx"};
static const int FLAGS[] = {0, O_CREAT, O_CREAT | O_EXCL, O_APPEND};
static const int ACCESS[] = {O_RDONLY, O_WRONLY, O_RDWR};

#define ANY(list) list[rand() % (sizeof list / sizeof *list)]

static long use_stream(const char *path) {
    FILE *file = fopen(path, ANY(MODES));
    if (!file)
        return -1;
    long written = fprintf(file, "%d", rand() % 1000);
    fseek(file, 1, SEEK_SET);
    printf("%ld %d ", written, fgetc(file));
    return fclose(file);
}

/* A sum, because hosts list in different orders. */
static long list(const char *path) {
    DIR *folder = opendir(path);
    if (!folder)
        return -1;
    long sum = 0;
    for (struct dirent *entry; (entry = readdir(folder));)
        sum += entry->d_name[0] * entry->d_type;
    closedir(folder);
    return sum;
}

static long reopen(int *fd, const char *path) {
    struct stat status;
    int flags = ANY(FLAGS), access = ANY(ACCESS);
    /* wasmi's host takes O_APPEND and O_CREAT to ask for writing, which POSIX does not. */
    int opened = open(path, flags | (flags && access == O_RDONLY ? O_RDWR : access), 0666);
    if (opened < 0 || fstat(opened, &status) != 0)
        return -1;
    if (S_ISDIR(status.st_mode))
        return close(opened);
    close(*fd);
    *fd = opened;
    return status.st_size;
}

int main(void) {
    int seed, fds[] = {-1, -1};
    if (scanf("%d", &seed) != 1)
        return 1;
    srand(seed);
    for (int step = 0; step < 300; step++) {
        const char *path = ANY(PATHS), *other = ANY(PATHS);
        int call = rand() % 15, number = rand() % 12, *fd = &ANY(fds);
        char bytes[8] = {0};
        struct stat status;
        printf("%d %s %s: ", call, path, other);
        long result = call == 0    ? mkdir(path, 0777)
                      : call == 1  ? rmdir(path)
                      : call == 2  ? unlink(path)
                      : call == 3  ? remove(path)
                      : call == 4  ? rename(path, other)
                      : call == 5  ? use_stream(path)
                      : call == 6  ? list(path)
                      : call == 7  ? reopen(fd, path)
                      : call == 8  ? write(*fd, "0123456789AB", number + 1)
                      : call == 9  ? read(*fd, bytes, sizeof bytes)
                      : call == 10 ? lseek(*fd, number - 4, rand() % 2 ? SEEK_CUR : SEEK_END)
                      : call == 11 ? ftruncate(*fd, number)
                      : call == 12 ? pread(*fd, bytes, sizeof bytes, number)
                      : call == 13 ? truncate(path, number)
                      : stat(path, &status) ? -1 : S_ISDIR(status.st_mode) ? 0 : status.st_size;
        printf("%ld %d", result, result < 0 ? errno : 0);
        for (size_t i = 0; i < sizeof bytes; i++)
            printf(" %d", bytes[i]);
        putchar('\n');
    }
}
