/* The Boys function: F_m(t) is the integral of u^2m exp(-t u^2) over u from 0 to 1. */
#include "fpppp.h"

#define PER_UNIT 8
#define TAYLOR_TERMS 8
#define TOP (ORDERS + TAYLOR_TERMS - 2)

/* From here erf(sqrt t) rounds to 1, and from the second exp(-t) is lost beside every F_m. */
#define TABLE_END 36
#define TAIL_END 60

static double table[TABLE_END * PER_UNIT + 1][TOP + 1];

/* Tabulates the top order by its series, and the others by recurring down, which is stable. */
void fmtset(void) {
    for (int point = 0; point <= TABLE_END * PER_UNIT; point++) {
        double t = (double)point / PER_UNIT, decay = exp(-t);
        double odd = 2 * TOP + 1, term = 1 / odd, sum = term;
        while (term > EPSILON * sum) {
            odd += 2;
            term *= 2 * t / odd;
            sum += term;
        }
        double *f = table[point];
        f[TOP] = decay * sum;
        for (int m = TOP; m > 0; m--) f[m - 1] = (2 * t * f[m] + decay) / (2 * m - 1);
    }
}

/* F_0 to F_top. The derivative of F_m is -F_m+1, so a row of the table is a Taylor series. */
void fmtgen(RealIn t, IntIn top, Real f) {
    if (*t == 0) {
        for (int m = 0; m <= *top; m++) f[m] = 1.0 / (2 * m + 1);
    } else if (*t < TABLE_END) {
        int point = (int)(*t * PER_UNIT + 0.5);
        const double *c = &table[point][*top];
        double h = (double)point / PER_UNIT - *t;
        double tail = c[4] + h / 5 * (c[5] + h / 6 * (c[6] + h / 7 * c[7]));
        f[*top] = c[0] + h * (c[1] + h / 2 * (c[2] + h / 3 * (c[3] + h / 4 * tail)));
        if (*top == 0) return;
        double decay = exp(-*t);
        for (int m = *top; m > 0; m--) f[m - 1] = (2 * *t * f[m] + decay) / (2 * m - 1);
    } else {
        double decay = *t < TAIL_END ? exp(-*t) : 0;
        f[0] = sqrt(PI / *t) / 2;
        for (int m = 0; m < *top; m++) f[m + 1] = ((2 * m + 1) * f[m] - decay) / (2 * *t);
    }
}
