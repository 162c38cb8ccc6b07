/* The interpolating cubic spline.
 *
 * A continuous slope at each inner knot gives a symmetric tridiagonal system for c, half the second
 * derivative. At each end the third derivative is that of the cubic through the four nearest
 * points, so cubics are reproduced exactly. Three knots give a parabola, and two a line.
 */
#include "seval.h"

INTRINSIC double third_difference(RealIn x, RealIn y) {
    double first = (y[1] - y[0]) / (x[1] - x[0]);
    double middle = (y[2] - y[1]) / (x[2] - x[1]);
    double last = (y[3] - y[2]) / (x[3] - x[2]);
    return ((last - middle) / (x[3] - x[1]) - (middle - first) / (x[2] - x[0])) / (x[3] - x[0]);
}

void spline(IntIn n, RealIn x, RealIn y, Real b, Real c, Real d) {
    int last = *n - 1;
    double slope = (y[1] - y[0]) / (x[1] - x[0]);
    if (last == 1) {
        b[0] = b[1] = slope;
        c[0] = c[1] = d[0] = d[1] = 0;
        return;
    }

    /* Eliminate each row as it is formed: b holds the pivots, c the right side, d the widths. */
    d[0] = x[1] - x[0];
    b[0] = -d[0];
    c[0] = last > 2 ? 3 * square(d[0]) * third_difference(x, y) : 0;
    for (int i = 1; i < last; i++) {
        d[i] = x[i + 1] - x[i];
        double next_slope = (y[i + 1] - y[i]) / d[i], factor = d[i - 1] / b[i - 1];
        b[i] = 2 * (d[i - 1] + d[i]) - factor * d[i - 1];
        c[i] = 3 * (next_slope - slope) - factor * c[i - 1];
        slope = next_slope;
    }
    double width = d[last - 1], factor = width / b[last - 1];
    double end = last > 2 ? 3 * square(width) * third_difference(x + last - 3, y + last - 3) : 0;
    c[last] = (end + factor * c[last - 1]) / (width + factor * width);

    for (int i = last - 1; i >= 0; i--) {
        double h = d[i];
        c[i] = (c[i] - h * c[i + 1]) / b[i];
        b[i] = (y[i + 1] - y[i]) / h - h * (2 * c[i] + c[i + 1]) / 3;
        d[i] = (c[i + 1] - c[i]) / (3 * h);
    }
    b[last] = b[last - 1] + width * (c[last - 1] + c[last]);
    d[last] = d[last - 1];
}
