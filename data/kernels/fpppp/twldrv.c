/* The energy and its gradient, summed over the distinct quartets of shells and their primitives.
 *
 * Two products at distance X = P - Q repel as derivatives of F_0(alpha X^2), which are built from
 * radial[m] = (-2 alpha)^m F_m. `fpppp` does that for any quartet; shorter formulas serve those with
 * at most two sp shells. A primitive quartet whose terms are all below `cutoff` is skipped.
 */
#include "fpppp.h"

static Quartet gamma;

/* (ss|ss). */
INTRINSIC void spherical(const Vector x, RealIn radial, Partials *out) {
    double g = gamma[0][0][0][0];
    out->energy = g * radial[0];
    EACH_AXIS(i, out->by_distance[i] = g * radial[1] * x[i]);
}

/* Two sp shells: the bra's first, and either its second, (ab|ss), or the ket's first, (as|cs).
 * Their density acts as a charge, a dipole and a quadrupole in the field of a round cloud. */
INTRINSIC void quadrupolar(const Product *bra, const Product *ket, int two_sided, const Vector x,
                           RealIn radial, Partials *out) {
    const double *offset = two_sided ? ket->offset[0] : bra->offset[1];
    double ratio = two_sided ? ket->ratio[0] : bra->ratio[1];
    double h = bra->variance, k = two_sided ? -ket->variance : h;
    Block g;
    EACH_ENTRY(a, 4, b, 4, g[a][b] = two_sided ? gamma[a][0][b][0] : gamma[a][b][0][0]);
    EACH_FUNCTION(b, {
        g[0][b] *= bra->ratio[0];
        EACH_AXIS(i, g[0][b] += bra->offset[0][i] * g[i + 1][b]);
    });
    EACH_FUNCTION(a, g[a][0] = ratio * g[a][0] + dot(offset, &g[a][1]));

    Vector dipole, row, column;
    EACH_AXIS(i, {
        dipole[i] = h * g[i + 1][0] + k * g[0][i + 1];
        row[i] = k * dot(&g[i + 1][1], x);
        column[i] = h * (g[1][i + 1] * x[0] + g[2][i + 1] * x[1] + g[3][i + 1] * x[2]);
    });
    double trace = h * (g[1][1] + g[2][2] + g[3][3]), zeroth = two_sided ? g[0][0] : g[0][0] + trace;
    double first = dot(dipole, x) + k * trace, second = h * dot(row, x);
    double slope = zeroth * radial[1] + first * radial[2] + second * radial[3];
    out->energy = zeroth * radial[0] + first * radial[1] + second * radial[2];
    EACH_AXIS(i, {
        double pull = h * row[i] + k * column[i];
        out->by_distance[i] = slope * x[i] + dipole[i] * radial[1] + pull * radial[2];
        out->by_offset[0][i] = g[i + 1][0] * radial[0] + row[i] * radial[1];
        out->by_offset[two_sided ? 2 : 1][i] = g[0][i + 1] * radial[0] + column[i] * radial[1];
    });
}

/* The chain rule for one side: its atoms move the offsets, the weight and the centre. `push` is
 * the weight, signed as the centre is in X. */
INTRINSIC void add_side(const Pair *side, const Product *product, const Partials *partials,
                        const Vector *by_offset, double weight, double push, Vector *sum) {
    double a = product->share[0], b = product->share[1];
    double decay = 2 * a * b * product->exponent * partials->energy;
    EACH_AXIS(i, {
        double stretch = a * by_offset[1][i] - b * by_offset[0][i] - decay * side->separation[i];
        sum[0][i] += push * a * partials->by_distance[i] + weight * stretch;
        sum[1][i] += push * b * partials->by_distance[i] - weight * stretch;
    });
}

INTRINSIC int sp_shells(const Pair *side) {
    return (shell[side->shell[0]].size > 1) + (shell[side->shell[1]].size > 1);
}

/* Adds one primitive quartet's gradient on the four centres to `sum`, and returns its energy. */
INTRINSIC double add_primitives(const Pair *bra, const Product *p, const Pair *ket, const Product *q,
                                Vector *sum, Census *census) {
    static Partials partials;
    static Vector x;
    static double radial[ORDERS];
    EACH_AXIS(i, x[i] = p->centre[i] - q->centre[i]);
    double total = p->exponent + q->exponent, alpha = p->exponent * q->exponent / total;
    double t = alpha * dot(x, x), power = 1;
    int degree = sp_shells(bra) + sp_shells(ket), top = degree > 2 ? 5 : degree > 0 ? 3 : 1;
    fmtgen(&t, &top, radial);
    for (int m = 1; m <= top; m++) radial[m] *= power *= -2 * alpha;

    if (degree > 2) {
        fpppp(gamma, p, q, x, radial, &partials);
        census->general++;
    } else {
        EACH_FUNCTION(centre, EACH_AXIS(i, partials.by_offset[centre][i] = 0));
        if (sp_shells(ket) > 0) {
            quadrupolar(p, q, 1, x, radial, &partials);
            census->two_sided++;
        } else if (degree > 0) {
            quadrupolar(p, q, 0, x, radial, &partials);
            census->one_sided++;
        } else {
            spherical(x, radial, &partials);
            census->spherical++;
        }
    }
    double weight = COULOMB_FACTOR * p->weight * q->weight / sqrt(total);
    add_side(bra, p, &partials, &partials.by_offset[0], weight, weight, &sum[0]);
    add_side(ket, q, &partials, &partials.by_offset[2], weight, -weight, &sum[2]);
    return weight * partials.energy;
}

/* At least the largest entry of the quartet's two-particle density. */
INTRINSIC double density_bound(IntIn bra, IntIn ket) {
    const double *a = largest_density[bra[0]], *b = largest_density[bra[1]];
    double crossed = a[ket[0]] * b[ket[1]] + a[ket[1]] * b[ket[0]];
    return a[bra[1]] * largest_density[ket[0]][ket[1]] + exchange / 2 * crossed;
}

INTRINSIC double add_quartet(const Pair *bra, const Pair *ket, double cutoff, Vector *gradient,
                             Census *census) {
    double weight = bra == ket ? 0.5 : 1;
    if (bra->shell[0] != bra->shell[1]) weight *= 2;
    if (ket->shell[0] != ket->shell[1]) weight *= 2;
    double most = weight * density_bound(bra->shell, ket->shell);
    if (most * bra->bound * ket->bound < cutoff) {
        census->screened += bra->products * ket->products;
        return 0;
    }
    dabcd(bra->shell, ket->shell, &weight, gamma);

    double energy = 0;
    Vector sum[4];
    EACH_FUNCTION(centre, EACH_AXIS(i, sum[centre][i] = 0));
    for (const Product *p = bra->product; p < bra->product + bra->products; p++)
        for (const Product *q = ket->product; q < ket->product + ket->products; q++) {
            if (most * p->bound * q->bound < cutoff) census->screened++;
            else energy += add_primitives(bra, p, ket, q, sum, census);
        }
    EACH_FUNCTION(centre, {
        double *to = gradient[shell[(centre < 2 ? bra : ket)->shell[centre % 2]].atom];
        EACH_AXIS(i, to[i] += sum[centre][i]);
    });
    return energy;
}

void twldrv(RealIn cutoff, Real energy, Vector *restrict gradient, Census *restrict census) {
    *energy = 0;
    census->general = census->one_sided = census->two_sided = census->spherical = census->screened = 0;
    for (int atom = 0; atom < atoms; atom++) EACH_AXIS(i, gradient[atom][i] = 0);
    /* The small terms come first, so that the large ones do not round them away. */
    for (int m = pair_count - 1; m >= 0; m--)
        for (int n = pair_count - 1; n >= m; n--) {
            const Pair *one = &pair[ranking[m]], *two = &pair[ranking[n]];
            int in_order = sp_shells(one) >= sp_shells(two);
            *energy += add_quartet(in_order ? one : two, in_order ? two : one, *cutoff, gradient, census);
        }
}
