/* What the quartets need of each pair of shells: its Gaussian products, and bounds for screening. */
#include "fpppp.h"

INTRINSIC void multiply(const Shell *one, int m, const Shell *two, int n, const Vector separation,
                        Product *product) {
    double alpha = one->exponent[m], beta = two->exponent[n], p = alpha + beta;
    product->exponent = p;
    product->variance = 0.5 / p;
    product->share[0] = alpha / p;
    product->share[1] = beta / p;
    product->ratio[0] = one->ratio[m];
    product->ratio[1] = two->ratio[n];
    product->weight = one->scale[m] * two->scale[n] / p;
    if (one->atom != two->atom)
        product->weight *= exp(-alpha * beta / p * dot(separation, separation));
    EACH_AXIS(x, {
        product->offset[0][x] = -beta / p * separation[x];
        product->offset[1][x] = alpha / p * separation[x];
        product->centre[x] = position[one->atom][x] + product->offset[0][x];
    });
}

/* Lists the pairs, the larger shell first, without the products whose weight is below `cutoff`. */
void pairs(RealIn cutoff) {
    pair_count = 0;
    for (int i = 0; i < shells; i++)
        for (int j = 0; j <= i; j++) {
            Pair *next = &pair[pair_count];
            next->shell[0] = shell[i].size >= shell[j].size ? i : j;
            next->shell[1] = i + j - next->shell[0];
            const Shell *one = &shell[next->shell[0]], *two = &shell[next->shell[1]];
            EACH_AXIS(x, next->separation[x] = position[one->atom][x] - position[two->atom][x]);
            next->products = 0;
            for (int m = 0; m < one->primitives; m++)
                for (int n = 0; n < (i == j ? m + 1 : two->primitives); n++) {
                    Product *product = &next->product[next->products];
                    multiply(one, m, two, n, next->separation, product);
                    /* A shell's density with itself is symmetric, so (m, n) stands for (n, m). */
                    if (i == j && m != n) product->weight *= 2;
                    if (fabs(product->weight) >= *cutoff) next->products++;
                }
            if (next->products > 0) pair_count++;
        }
}

/* (ab|ab) up to a factor. The Hermite expansion of ab meets itself at distance 0, where
 * F_m = 1 / (2m + 1) and only the even derivatives remain. */
INTRINSIC double self_repulsion(const Product *product, int a, int b) {
    double h = product->variance;
    double left = a == 0 ? product->ratio[0] : product->offset[0][a - 1];
    double right = b == 0 ? product->ratio[1] : product->offset[1][b - 1];
    double charge = left * right;
    if (a == 0 && b == 0) return square(charge);
    if (a == 0) return square(charge) + h / 6 * square(left);
    if (b == 0) return square(charge) + h / 6 * square(right);
    if (a != b) return square(charge) + h / 6 * (square(left) + square(right)) + square(h) / 20;
    charge += h;
    return charge * (charge - h / 3) + h / 6 * square(left + right) + 3 * square(h) / 20;
}

INTRINSIC double product_bound(const Product *product, int left_size, int right_size) {
    double most = self_repulsion(product, 0, 0);
    if (left_size > 1) EACH_AXIS(x, most = dmax(most, self_repulsion(product, x + 1, 0)));
    if (right_size > 1)
        EACH_FUNCTION(a, EACH_AXIS(x, most = dmax(most, self_repulsion(product, a, x + 1))));
    return fabs(product->weight) * sqrt(most * COULOMB_FACTOR * sqrt(product->variance));
}

/* By Schwarz's inequality, |(ab|cd)| is at most the product of the two pairs' bounds. Ranks the
 * pairs from the largest bound, and finds each block's largest density. */
void bounds(void) {
    for (int n = 0; n < pair_count; n++) {
        Pair *this = &pair[n];
        this->bound = 0;
        for (Product *p = this->product; p < this->product + this->products; p++) {
            p->bound = product_bound(p, shell[this->shell[0]].size, shell[this->shell[1]].size);
            this->bound += p->bound;
        }
        int place = n;
        for (; place > 0 && pair[ranking[place - 1]].bound < this->bound; place--)
            ranking[place] = ranking[place - 1];
        ranking[place] = n;
    }
    for (int i = 0; i < shells; i++)
        for (int j = 0; j <= i; j++) {
            double most = 0;
            for (int kind = TOTAL; kind <= (open_shell ? SPIN : TOTAL); kind++)
                for (int a = 0; a < shell[i].size; a++)
                    EACH_FUNCTION(b, most = dmax(most, fabs(density[kind][i][j][a][b])));
            largest_density[i][j] = largest_density[j][i] = most;
        }
}
