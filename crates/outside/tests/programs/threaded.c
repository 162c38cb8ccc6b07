/* A threaded interpreter, which sums the numbers to 300,000 in three times as many tail calls. */
#include <stdio.h>

typedef long long Handler(const unsigned char *code, long long sum, int count);
extern Handler *handlers[];

#define GO_TO(next) __attribute__((musttail)) return handlers[*(next)](next, sum, count)

static long long add(const unsigned char *code, long long sum, int count) {
    sum += count;
    GO_TO(code + 1);
}

static long long decrement(const unsigned char *code, long long sum, int count) {
    count--;
    GO_TO(code + 1);
}

static long long repeat(const unsigned char *code, long long sum, int count) {
    if (count == 0)
        return sum;
    GO_TO(code - 2);
}

Handler *handlers[] = {add, decrement, repeat};
unsigned char program[] = {0, 1, 2};

int main(void) {
    printf("%lld\n", handlers[program[0]](program, 0, 300000));
}
