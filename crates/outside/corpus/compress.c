/* Compresses stdin with zlib, or with bzip2 under -DBZIP2, or with zstd under -DZSTD, and expands it again. */
#include <string.h>

#include "driver.h"

/* Printing more of the compressed bytes would take longer than compressing them. */
enum { MOST_PRINTED = 1 << 14, PACKED_ROOM = 2 * INPUT_ROOM };
static char text[INPUT_ROOM], packed[PACKED_ROOM], unpacked[INPUT_ROOM];

#if defined BZIP2
#include "bzlib.h"
typedef unsigned Length;
static const int levels[] = {1};
#define PACK(to, room, from, length, level) BZ2_bzBuffToBuffCompress(to, room, from, length, level, 0, 0)
#define UNPACK(to, room, from, length) BZ2_bzBuffToBuffDecompress(to, room, from, length, 0, 0)
#elif defined ZSTD
#include "zstd.h"
typedef size_t Length;
/* Each of these levels finds its matches with different code. */
static const int levels[] = {1, 3, 7, 16};
#define PACK(to, room, from, length, level) ZSTD_isError(*room = ZSTD_compress(to, *room, from, length, level))
#define UNPACK(to, room, from, length) ZSTD_isError(*room = ZSTD_decompress(to, *room, from, length))
#else
#include "zlib.h"
typedef uLong Length;
static const int levels[] = {9};
#define PACK(to, room, from, length, level) compress2((Bytef *)to, room, (Bytef *)from, length, level)
#define UNPACK(to, room, from, length) uncompress((Bytef *)to, room, (Bytef *)from, length)
#endif

int main(int argc, char **argv) {
    int repeats = repeat_count(argc, argv), same = 1;
    Length length = read_input(text), packed_length = 0;
    while (repeats--) {
        for (size_t i = 0; i < sizeof levels / sizeof *levels; i++) {
            Length unpacked_length = INPUT_ROOM;
            packed_length = PACKED_ROOM;
            if (PACK(packed, &packed_length, text, length, levels[i])) return 1;
            if (UNPACK(unpacked, &unpacked_length, packed, packed_length)) return 1;
            same &= unpacked_length == length && !memcmp(text, unpacked, length);
            if (!repeats) printf("level %d: %u bytes\n", levels[i], (unsigned)packed_length);
        }
    }
    for (Length i = 0; i < packed_length && i < MOST_PRINTED; i++) printf("%02x", packed[i] & 0xff);
    printf("\nround trip: %s\n", same ? "same" : "different");
    return !same;
}
