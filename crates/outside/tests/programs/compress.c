/* Compresses stdin with zlib, or with bzip2 under -DBZIP2, and expands it again. */
#include <stdio.h>
#include <string.h>

enum { ROOM = 1 << 20 };
static char text[ROOM], packed[ROOM], unpacked[ROOM];

#ifdef BZIP2
#include "bzlib.h"
typedef unsigned Length;
#define PACK(to, room, from, length) BZ2_bzBuffToBuffCompress(to, room, from, length, 1, 0, 0)
#define UNPACK(to, room, from, length) BZ2_bzBuffToBuffDecompress(to, room, from, length, 0, 0)
#else
#include "zlib.h"
typedef uLong Length;
#define PACK(to, room, from, length) compress2((Bytef *)to, room, (Bytef *)from, length, 9)
#define UNPACK(to, room, from, length) uncompress((Bytef *)to, room, (Bytef *)from, length)
#endif

int main(void) {
    Length length = fread(text, 1, ROOM, stdin), packed_length = ROOM, unpacked_length = ROOM;
    if (PACK(packed, &packed_length, text, length)) return 1;
    for (Length i = 0; i < packed_length; i++) printf("%02x", packed[i] & 0xff);
    if (UNPACK(unpacked, &unpacked_length, packed, packed_length)) return 2;
    int same = unpacked_length == length && !memcmp(text, unpacked, length);
    printf("\nround trip: %s\n", same ? "same" : "different");
    return 0;
}
