#include "rounds.h"

void sort(unsigned *items, int count) {
    for (int i = 1; i < count; i++) {
        unsigned item = items[i];
        int at = i;
        for (; at > 0 && items[at - 1] > item; at--) items[at] = items[at - 1];
        items[at] = item;
    }
}
