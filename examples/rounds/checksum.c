#include "rounds.h"

unsigned checksum(const unsigned *items, int count) {
    unsigned sum = 0;
    for (int i = 0; i < count; i++) sum = (sum << 5 | sum >> 27) ^ items[i];
    return sum;
}
