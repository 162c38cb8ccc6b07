/* The two-particle density of a quartet of shells: what multiplies each (ab|cd) in the energy,
 * averaged over the integral's eight symmetries, times `weight`. */
#include "fpppp.h"

INTRINSIC void subtract_exchange(int kind, IntIn bra, IntIn ket, int a, int b, int rows, int columns,
                                 double scale, Block g) {
    const double *ac = density[kind][bra[0]][ket[0]][a], *ad = density[kind][bra[0]][ket[1]][a];
    const double *bc = density[kind][bra[1]][ket[0]][b], *bd = density[kind][bra[1]][ket[1]][b];
    EACH_ENTRY(c, rows, d, columns, g[c][d] -= scale * ac[c] * bd[d] + scale * bc[c] * ad[d]);
}

/* For a ket whose shells have `rows` and `columns` functions. */
INTRINSIC void fill(IntIn bra, IntIn ket, int rows, int columns, double weight, Quartet gamma) {
    double scale = weight * exchange / 4;
    for (int a = 0; a < shell[bra[0]].size; a++)
        for (int b = 0; b < shell[bra[1]].size; b++) {
            Block g;
            double ab = weight * density[TOTAL][bra[0]][bra[1]][a][b];
            EACH_ENTRY(c, rows, d, columns, g[c][d] = ab * density[TOTAL][ket[0]][ket[1]][c][d]);
            subtract_exchange(TOTAL, bra, ket, a, b, rows, columns, scale, g);
            if (open_shell) subtract_exchange(SPIN, bra, ket, a, b, rows, columns, scale, g);
            EACH_ENTRY(c, rows, d, columns, gamma[a][b][c][d] = g[c][d]);
        }
}

/* Each pair has its larger shell first, and the bra has at least as many sp shells as the ket. */
void dabcd(IntIn bra, IntIn ket, RealIn weight, Block (*restrict gamma)[4]) {
    if (shell[ket[1]].size > 1) {
        fill(bra, ket, 4, 4, *weight, gamma);
        return;
    }
    for (int a = 0; a < 4; a++)
        for (int b = 0; b < 4; b++) EACH_ENTRY(c, 4, d, 4, gamma[a][b][c][d] = 0);
    if (shell[ket[0]].size > 1) fill(bra, ket, 4, 1, *weight, gamma);
    else fill(bra, ket, 1, 1, *weight, gamma);
}
