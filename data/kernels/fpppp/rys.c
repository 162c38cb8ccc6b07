/* The integrals (ab|cd) of four shells, by the quadrature of Dupuis, Rys and King.
 *
 * A primitive integral is a polynomial in u = t^2 under the weight exp(-T t^2), whose moments are
 * the Boys functions. So a Gauss rule of at most three points is exact, and at each point the
 * integrand is a product of one factor for each axis. Nothing is screened.
 */
#include "fpppp.h"

#define MAX_NEWTON_STEPS 40

/* Writes a statement out for i and j in {0, 1}. */
#define EACH_CORNER(i, j, ...) \
    EACH_FUNCTION(i##j, { const int i = i##j / 2, j = i##j % 2; __VA_ARGS__; })

/* One axis's factor, by whether each of a, b, c and d points along that axis. */
typedef double Factor[2][2][2][2];

typedef struct {
    double exponent, weight, ratio[2];
    Vector centre, offset, separation; /* P, P - A and A - B */
} Cloud;

INTRINSIC void solve_quadratic(double sum, double product, double *u) {
    u[1] = sum / 2 + sqrt(square(sum) / 4 - product);
    u[0] = product / u[1];
}

/* The roots of u^3 - e1 u^2 + e2 u - e3. All are positive, so from 0 Newton climbs to the least. */
INTRINSIC void solve_cubic(double e1, double e2, double e3, double *u) {
    double x = 0;
    for (int n = 0; n < MAX_NEWTON_STEPS; n++) {
        double step = (e3 - x * (e2 - x * (e1 - x))) / (e2 - x * (2 * e1 - 3 * x));
        x += step;
        if (step < 1e-9 * x) break;
    }
    u[2] = x;
    solve_quadratic(e1 - x, e3 / x, u);
}

/* Chebyshev's algorithm turns the moments f into the orthogonal polynomials' recurrence, for a rule
 * of two or three points. */
INTRINSIC void gauss_rule(int points, const double *f, double *u, double *w) {
    double a0 = f[1] / f[0];
    double s1 = f[2] - a0 * f[1], s2 = f[3] - a0 * f[2];
    double a1 = s2 / s1 - a0, b1 = s1 / f[0], sum = a0 + a1, product = a0 * a1 - b1;
    if (points == 2) {
        solve_quadratic(sum, product, u);
        w[0] = (f[1] - u[1] * f[0]) / (u[0] - u[1]);
        w[1] = f[0] - w[0];
        return;
    }
    double s3 = f[4] - a0 * f[3], s4 = f[5] - a0 * f[4];
    double t2 = s3 - a1 * s2 - b1 * f[2], t3 = s4 - a1 * s3 - b1 * f[3];
    double a2 = t3 / t2 - s2 / s1, b2 = t2 / s1;
    solve_cubic(sum + a2, product + a2 * sum - b2, a2 * product - b2 * a0, u);
    EACH_AXIS(n, {
        double x = u[(n + 1) % 3], y = u[(n + 2) % 3];
        w[n] = (f[2] - (x + y) * f[1] + x * y * f[0]) / ((u[n] - x) * (u[n] - y));
    });
}

/* Fills `clouds` with the products of two shells' primitives, and returns their end. */
INTRINSIC Cloud *make_clouds(const Shell *one, const Shell *two, Cloud *clouds) {
    const double *a = position[one->atom], *b = position[two->atom];
    for (int m = 0; m < one->primitives; m++)
        for (int n = 0; n < two->primitives; n++, clouds++) {
            double alpha = one->exponent[m], beta = two->exponent[n], p = alpha + beta;
            EACH_AXIS(x, {
                clouds->centre[x] = (alpha * a[x] + beta * b[x]) / p;
                clouds->offset[x] = clouds->centre[x] - a[x];
                clouds->separation[x] = a[x] - b[x];
            });
            clouds->exponent = p;
            clouds->ratio[0] = one->ratio[m];
            clouds->ratio[1] = two->ratio[n];
            clouds->weight = one->scale[m] * two->scale[n] / p *
                             exp(-alpha * beta / p * dot(clouds->separation, clouds->separation));
        }
    return clouds;
}

/* Raises powers on A and on C by the vertical recurrence, then moves one to B and one to D. */
INTRINSIC void axis_factor(const Cloud *p, const Cloud *q, int x, double u, double start, Factor out) {
    double v = u / (p->exponent + q->exponent), distance = p->centre[x] - q->centre[x];
    double b00 = v / 2, b10 = (1 - q->exponent * v) / (2 * p->exponent);
    double b01 = (1 - p->exponent * v) / (2 * q->exponent);
    double c = p->offset[x] - q->exponent * v * distance;
    double d = q->offset[x] + p->exponent * v * distance;
    double g[3][3], moved[3][2][2];
    g[0][0] = start;
    g[1][0] = c * start;
    g[2][0] = c * g[1][0] + b10 * start;
    EACH_AXIS(n, {
        g[n][1] = d * g[n][0];
        if (n > 0) g[n][1] += n * b00 * g[n - 1][0];
        g[n][2] = d * g[n][1] + b01 * g[n][0];
        if (n > 0) g[n][2] += n * b00 * g[n - 1][1];
        EACH_CORNER(k, l, moved[n][k][l] = l ? g[n][k + 1] + q->separation[x] * g[n][k] : g[n][k]);
    });
    EACH_CORNER(i, j, EACH_CORNER(k, l, {
        out[i][j][k][l] = j ? moved[i + 1][k][l] + p->separation[x] * moved[i][k][l] : moved[i][k][l];
    }));
}

INTRINSIC void add_term(Factor *f, const Cloud *q, int a, int b, int c, int d, double scale, Block to) {
    if (c == 0) scale *= q->ratio[0];
    if (d == 0) scale *= q->ratio[1];
    EACH_AXIS(x, scale *= f[x][a == x + 1][b == x + 1][c == x + 1][d == x + 1]);
    to[c][d] += scale;
}

INTRINSIC void add_point(const int *size, const Cloud *p, const Cloud *q, double u, double weight,
                         Quartet integral) {
    static Factor f[3];
    EACH_AXIS(x, axis_factor(p, q, x, u, x == 0 ? weight : 1, f[x]));
    for (int a = 0; a < size[0]; a++)
        for (int b = 0; b < size[1]; b++) {
            double scale = (a == 0 ? p->ratio[0] : 1) * (b == 0 ? p->ratio[1] : 1);
            double (*to)[4] = integral[a][b];
            add_term(f, q, a, b, 0, 0, scale, to);
            if (size[2] > 1) EACH_AXIS(c, add_term(f, q, a, b, c + 1, 0, scale, to));
            if (size[3] > 1) EACH_AXIS(d, add_term(f, q, a, b, 0, d + 1, scale, to));
            if (size[2] > 1 && size[3] > 1)
                EACH_AXIS(c, EACH_AXIS(d, add_term(f, q, a, b, c + 1, d + 1, scale, to)));
        }
}

/* With one sp shell the polynomial is linear in u, so F_0 and F_1 integrate it without a rule. */
INTRINSIC void add_linear(const int *size, const Cloud *p, const Cloud *q, const Vector x,
                          double weight, const double *f, Quartet integral) {
    int in_bra = size[0] + size[1] > 2, second = size[1] + size[3] > 2;
    const Cloud *own = in_bra ? p : q;
    double pull = (in_bra ? -q->exponent : p->exponent) / (p->exponent + q->exponent) * f[1];
    integral[0][0][0][0] += weight * own->ratio[second] * f[0];
    EACH_AXIS(n, {
        double offset = second ? own->offset[n] + own->separation[n] : own->offset[n];
        double term = weight * (offset * f[0] + pull * x[n]);
        if (size[0] > 1) integral[n + 1][0][0][0] += term;
        else if (size[1] > 1) integral[0][n + 1][0][0] += term;
        else if (size[2] > 1) integral[0][0][n + 1][0] += term;
        else integral[0][0][0][n + 1] += term;
    });
}

/* Sets integral[a][b] for the functions that shells i and j have. */
void rys(IntIn i, IntIn j, IntIn k, IntIn l, Block (*restrict integral)[4]) {
    static Cloud bra[MAX_PRIMITIVES * MAX_PRIMITIVES], ket[MAX_PRIMITIVES * MAX_PRIMITIVES];
    static double f[ORDERS], u[3], w[3];
    const int size[4] = {shell[*i].size, shell[*j].size, shell[*k].size, shell[*l].size};
    int degree = (size[0] > 1) + (size[1] > 1) + (size[2] > 1) + (size[3] > 1);
    int points = degree / 2 + 1, top = 2 * points - 1;
    for (int a = 0; a < size[0]; a++)
        for (int b = 0; b < size[1]; b++)
            EACH_FUNCTION(c, EACH_FUNCTION(d, integral[a][b][c][d] = 0));

    const Cloud *bra_end = make_clouds(&shell[*i], &shell[*j], bra);
    const Cloud *ket_end = make_clouds(&shell[*k], &shell[*l], ket);
    for (const Cloud *p = bra; p < bra_end; p++)
        for (const Cloud *q = ket; q < ket_end; q++) {
            Vector x;
            EACH_AXIS(n, x[n] = p->centre[n] - q->centre[n]);
            double total = p->exponent + q->exponent;
            double t = p->exponent * q->exponent / total * dot(x, x);
            double weight = COULOMB_FACTOR * p->weight * q->weight / sqrt(total);
            fmtgen(&t, &top, f);
            if (degree == 0) {
                integral[0][0][0][0] += weight * f[0];
            } else if (degree == 1) {
                add_linear(size, p, q, x, weight, f, integral);
            } else {
                gauss_rule(points, f, u, w);
                for (int n = 0; n < points; n++) add_point(size, p, q, u[n], weight * w[n], integral);
            }
        }
}
