/* Implicit steps in pseudo-time towards the steady state, each solved by one SSOR iteration:
 *
 *     (D + omega L) D^-1 (D + omega U) change = omega (2 - omega) residual.
 *
 * Stops after `max_steps`, or when a test, made every `test_every` steps, finds that each
 * component's residual has fallen by `reduction`. `norm` is the residual's at the last test.
 */
#include "applu.h"

void ssor(RealIn omega, RealIn reduction, IntIn max_steps, IntIn test_every, Int steps, Real norm) {
    static Vector initial;
    double gain = *omega * (2 - *omega);
    rhs();
    l2norm(size, residual, initial);
    for (int m = 0; m < 5; m++) norm[m] = initial[m];

    for (*steps = 0; *steps < *max_steps;) {
        for (int k = 1; k < size[2] - 1; k++) {
            jacld(&k);
            blts(size, &k, omega, residual, own_inverse, neighbour[0], neighbour[1], neighbour[2]);
        }
        for (int k = size[2] - 2; k > 0; k--) {
            jacu(&k);
            buts(size, &k, omega, residual, neighbour[0], neighbour[1], neighbour[2]);
        }
        FOR_INTERIOR(size, i, j, k)
            for (int m = 0; m < 5; m++) u[POINT(i, j, k)][m] += gain * residual[POINT(i, j, k)][m];
        rhs();

        if (++*steps % *test_every != 0 && *steps < *max_steps) continue;
        l2norm(size, residual, norm);
        int converged = 0;
        while (converged < 5 && norm[converged] <= *reduction * initial[converged]) converged++;
        if (converged == 5) return;
    }
}
