/* The electrons' mean field G, which is the two-electron part of the Fock matrix, and its energy:
 *
 *     J_ab = sum (ab|cd) D_cd,   K(D)_ac = sum (ab|cd) D_bd,
 *     G(D) = J - x K(D) / 2,     G(S) = -x K(S) / 2,     E = (D.G(D) + S.G(S)) / 2.
 *
 * Each distinct quartet of shells is computed once and added to two blocks of J and four of K.
 * Adding the transposes at the end supplies the rest.
 */
#include "fpppp.h"

static Quartet integral;
static Block coulomb[MAX_SHELLS][MAX_SHELLS], exchanged[2][MAX_SHELLS][MAX_SHELLS];

/* Four shells, and the sizes of the last two, which are known when compiling. */
typedef struct {
    int i, j, k, l, rows, columns;
} Shape;

INTRINSIC double inner(int rows, int columns, Block x, Block y) {
    double sum = x[0][0] * y[0][0];
    EACH_ENTRY(c, rows, d, columns, if (c + d > 0) sum += x[c][d] * y[c][d]);
    return sum;
}

INTRINSIC void add_coulomb(Shape q, int a, int b, Block v) {
    double ab = density[TOTAL][q.i][q.j][a][b];
    coulomb[q.i][q.j][a][b] += inner(q.rows, q.columns, v, density[TOTAL][q.k][q.l]);
    EACH_ENTRY(c, q.rows, d, q.columns, coulomb[q.k][q.l][c][d] += ab * v[c][d]);
}

/* Contracts v with the density of function b of shell j, into the row of function a of shell i. */
INTRINSIC void add_exchange(Shape q, int kind, int i, int a, int j, int b, Block v) {
    const double *bc = density[kind][j][q.k][b], *bd = density[kind][j][q.l][b];
    EACH_ENTRY(c, q.rows, d, q.columns, exchanged[kind][i][q.k][a][c] += v[c][d] * bd[d]);
    EACH_ENTRY(d, q.columns, c, q.rows, exchanged[kind][i][q.l][a][d] += v[c][d] * bc[c]);
}

INTRINSIC void digest(Shape q, double weight) {
    for (int a = 0; a < shell[q.i].size; a++)
        for (int b = 0; b < shell[q.j].size; b++) {
            Block v;
            EACH_ENTRY(c, q.rows, d, q.columns, v[c][d] = weight * integral[a][b][c][d]);
            add_coulomb(q, a, b, v);
            add_exchange(q, TOTAL, q.i, a, q.j, b, v);
            add_exchange(q, TOTAL, q.j, b, q.i, a, v);
            if (!open_shell) continue;
            add_exchange(q, SPIN, q.i, a, q.j, b, v);
            add_exchange(q, SPIN, q.j, b, q.i, a, v);
        }
}

INTRINSIC void add_quartet(int i, int j, int k, int l) {
    double weight = (i == j ? 1 : 2) * (k == l ? 1 : 2) * (i == k && j == l ? 1 : 2);
    int larger = shell[k].size >= shell[l].size ? k : l, smaller = k + l - larger;
    const int quartet[4] = {i, j, larger, smaller};
    rys(&quartet[0], &quartet[1], &quartet[2], &quartet[3], integral);
    if (shell[smaller].size > 1) digest((Shape){i, j, larger, smaller, 4, 4}, weight);
    else if (shell[larger].size > 1) digest((Shape){i, j, larger, smaller, 4, 1}, weight);
    else digest((Shape){i, j, larger, smaller, 1, 1}, weight);
}

/* With the transposes, every integral has gone into J four times and into K eight times. */
INTRINSIC void symmetrise(int kind, int i, int j, Block g) {
    double scale = -exchange / 2 / 8;
    EACH_ENTRY(a, 4, b, 4, {
        g[a][b] = scale * (exchanged[kind][i][j][a][b] + exchanged[kind][j][i][b][a]);
        if (kind == TOTAL) g[a][b] += (coulomb[i][j][a][b] + coulomb[j][i][b][a]) / 4;
    });
}

/* Sets the blocks of `field` on and below the diagonal, for the spin only if the shell is open. */
void fock(Block (*restrict field)[MAX_SHELLS][MAX_SHELLS], Real energy) {
    for (int i = 0; i < shells; i++)
        for (int j = 0; j < shells; j++)
            for (int a = 0; a < 4; a++)
                EACH_FUNCTION(b, {
                    coulomb[i][j][a][b] = 0;
                    exchanged[TOTAL][i][j][a][b] = exchanged[SPIN][i][j][a][b] = 0;
                });

    for (int i = 0; i < shells; i++)
        for (int j = 0; j <= i; j++)
            for (int k = 0; k <= i; k++)
                for (int l = 0; l <= (k == i ? j : k); l++) add_quartet(i, j, k, l);

    *energy = 0;
    for (int i = 0; i < shells; i++)
        for (int j = 0; j <= i; j++) {
            symmetrise(TOTAL, i, j, field[TOTAL][i][j]);
            if (open_shell) symmetrise(SPIN, i, j, field[SPIN][i][j]);
            for (int kind = TOTAL; kind <= (open_shell ? SPIN : TOTAL); kind++)
                *energy += (i == j ? 0.5 : 1) * inner(4, 4, density[kind][i][j], field[kind][i][j]);
        }
}
