/* One step of Fehlberg's embedded Runge-Kutta pair of orders 4 and 5.
 *
 * Given the slope k1 at (t, y), leaves the fifth-order solution at t + h in `next`, and its
 * difference from the fourth-order one in `error`. `next` also holds each stage's argument.
 */
#include "rkf45.h"

void fehl(Derivative f, IntIn n, RealIn y, RealIn t, RealIn h, RealIn k1, Real k2, Real k3, Real k4,
          Real k5, Real k6, Real next, Real error) {
    double time = *t + *h / 4;
    for (int i = 0; i < *n; i++) next[i] = y[i] + *h / 4 * k1[i];
    f(&time, next, k2);

    time = *t + *h * (3.0 / 8);
    for (int i = 0; i < *n; i++) next[i] = y[i] + *h * (3.0 / 32 * k1[i] + 9.0 / 32 * k2[i]);
    f(&time, next, k3);

    time = *t + *h * (12.0 / 13);
    for (int i = 0; i < *n; i++)
        next[i] = y[i] + *h * (1932.0 / 2197 * k1[i] - 7200.0 / 2197 * k2[i] + 7296.0 / 2197 * k3[i]);
    f(&time, next, k4);

    time = *t + *h;
    for (int i = 0; i < *n; i++)
        next[i] = y[i] + *h * (439.0 / 216 * k1[i] - 8 * k2[i] + 3680.0 / 513 * k3[i] -
                               845.0 / 4104 * k4[i]);
    f(&time, next, k5);

    time = *t + *h / 2;
    for (int i = 0; i < *n; i++)
        next[i] = y[i] + *h * (-8.0 / 27 * k1[i] + 2 * k2[i] - 3544.0 / 2565 * k3[i] +
                               1859.0 / 4104 * k4[i] - 11.0 / 40 * k5[i]);
    f(&time, next, k6);

    for (int i = 0; i < *n; i++) {
        next[i] = y[i] + *h * (16.0 / 135 * k1[i] + 6656.0 / 12825 * k3[i] + 28561.0 / 56430 * k4[i] -
                               9.0 / 50 * k5[i] + 2.0 / 55 * k6[i]);
        error[i] = *h * (1.0 / 360 * k1[i] - 128.0 / 4275 * k3[i] - 2197.0 / 75240 * k4[i] +
                         1.0 / 50 * k5[i] + 2.0 / 55 * k6[i]);
    }
}
