/* Sorts again and again, and doubles the rounds until they take ten seconds. */
#include <stdio.h>
#include <time.h>

#include "rounds.h"

static unsigned one_round(void) {
    unsigned items[ITEMS], state = 1;
    for (int i = 0; i < ITEMS; i++) items[i] = state = state * 69069 + 1;
    sort(items, ITEMS);
    return checksum(items, ITEMS);
}

int main(void) {
    for (long rounds = 1;; rounds *= 2) {
        clock_t started = clock();
        unsigned sum = 0;
        for (long round = 0; round < rounds; round++) sum = one_round();
        double seconds = (double)(clock() - started) / CLOCKS_PER_SEC;
        if (seconds >= 10) {
            printf("%ld rounds in %.3f s, checksum %08x\n", rounds, seconds, sum);
            return 0;
        }
    }
}
