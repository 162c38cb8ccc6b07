/* A species too dense for particles, as a charged ideal gas in a periodic box.
 *
 * The state on the nodes is density, three momenta and energy. Faces get their values from Jiang
 * and Shu's weighted stencils of the fifth order, applied to each family of waves, and their fluxes
 * from Harten, Lax and van Leer.
 */
#include "wave5.h"

INTRINSIC float trust(float share, float second, float first) {
    float roughness = 1e-6f + 13.0f / 12 * second * second + 0.25f * first * first;
    return share / (roughness * roughness);
}

/* The value on the face between c and d, as c's side sees it. */
INTRINSIC float weno(float a, float b, float c, float d, float e) {
    float back = trust(0.1f, a - 2 * b + c, a - 4 * b + 3 * c), middle = trust(0.6f, b - 2 * c + d, b - d);
    float front = trust(0.3f, c - 2 * d + e, 3 * c - 4 * d + e);
    return (back * (2 * a - 7 * b + 11 * c) + middle * (5 * c + 2 * d - b) + front * (2 * c + 5 * d - e)) /
           (6 * (back + middle + front));
}

/* Euler's flux along an axis. Also gives the slowest and the fastest signal. */
INTRINSIC void euler(const float *s, int axis, float *flux, float *slow, float *fast) {
    Vec m = vec(s[1], s[2], s[3]);
    float v = s[1 + axis] / s[0], pressure = (GAS_GAMMA - 1) * (s[4] - dot(m, m) / (2 * s[0]));
    float sound = sqrtf(GAS_GAMMA * pressure / s[0]);
    EACH(c, 0, 5) flux[c] = v * s[c];
    flux[1 + axis] += pressure, flux[4] += v * pressure;
    *slow = amin(*slow, v - sound), *fast = amax(*fast, v + sound);
}

/* The state about which a face's waves are linear. */
typedef struct {
    float v[3], half_v2, sound;
} Medium;

INTRINSIC void medium(const float *a, const float *b, Medium *m) {
    float inverse = 1 / (a[0] + b[0]);
    EACH(k, 0, 3) m->v[k] = inverse * (a[1 + k] + b[1 + k]);
    m->half_v2 = (m->v[0] * m->v[0] + m->v[1] * m->v[1] + m->v[2] * m->v[2]) / 2;
    m->sound = sqrtf(GAS_GAMMA * (GAS_GAMMA - 1) * (inverse * (a[4] + b[4]) - m->half_v2));
}

/* Wave 0 is entropy, waves 1 + axis and 4 are sound in each direction, and the other two are shear. */
INTRINSIC void to_waves(const Medium *m, int axis, const float *s, float *wave) {
    float squeeze = s[4] + m->half_v2 * s[0];
    EACH(k, 0, 3) squeeze -= m->v[k] * s[1 + k], wave[1 + k] = s[1 + k] - m->v[k] * s[0];
    squeeze *= (GAS_GAMMA - 1) / (m->sound * m->sound);
    float push = wave[1 + axis] / m->sound;
    wave[0] = s[0] - squeeze, wave[1 + axis] = (squeeze + push) / 2, wave[4] = (squeeze - push) / 2;
}

INTRINSIC void from_waves(const Medium *m, int axis, const float *wave, float *s) {
    float squeeze = wave[1 + axis] + wave[4];
    s[0] = wave[0] + squeeze;
    s[4] = squeeze * m->sound * m->sound / (GAS_GAMMA - 1) - m->half_v2 * s[0];
    EACH(k, 0, 3) {
        s[1 + k] = m->v[k] * s[0] + (k == axis ? m->sound * (wave[1 + k] - wave[4]) : wave[1 + k]);
        s[4] += m->v[k] * s[1 + k];
    }
}

/* Moves what crosses the face beyond the node (i, j). */
INTRINSIC void cross_face(const Grid *state, Grid *rate, int axis, int i, int j) {
    int n[6];
    float left[5], right[5], from_left[5], from_right[5], slow = 0, fast = 0;
    EACH(k, 0, 6) n[k] = axis ? AT(i, wrap(j + k - 2, ny)) : AT(wrap(i + k - 2, nx), j);
    float s[6][5], w[6][5], left_waves[5], right_waves[5];
    Medium m;
    EACH(k, 0, 6) EACH(c, 0, 5) s[k][c] = state[c][n[k]];
    medium(s[2], s[3], &m);
    EACH(k, 0, 6) to_waves(&m, axis, s[k], w[k]);
    EACH(c, 0, 5) {
        left_waves[c] = weno(w[0][c], w[1][c], w[2][c], w[3][c], w[4][c]);
        right_waves[c] = weno(w[5][c], w[4][c], w[3][c], w[2][c], w[1][c]);
    }
    from_waves(&m, axis, left_waves, left), from_waves(&m, axis, right_waves, right);
    euler(left, axis, from_left, &slow, &fast), euler(right, axis, from_right, &slow, &fast);
    EACH(c, 0, 5) {
        float flux = (fast * from_left[c] - slow * from_right[c] + slow * fast * (right[c] - left[c])) / (fast - slow);
        rate[c][n[2]] -= flux, rate[c][n[3]] += flux;
    }
}

INTRINSIC float on_node(int c, int n) {
    const float *f = &field[c][n];
    if (c == BZ) return (f[0] + f[-1] + f[-PITCH] + f[-PITCH - 1]) / 4;
    return c == EZ ? f[0] : (f[0] + f[HALF_X(c) ? -1 : -PITCH]) / 2;
}

/* The state's rate of change, for the given charge over mass. */
void fluid(SingleIn ratio, const Grid *restrict state, Grid *restrict rate) {
    FOR_CELLS(i, j) {
        int n = AT(i, j);
        Vec e = vec(on_node(EX, n), on_node(EY, n), on_node(EZ, n)), m = vec(state[1][n], state[2][n], state[3][n]);
        Vec b = vec(on_node(BX, n), on_node(BY, n), on_node(BZ, n));
        Vec force = times(*ratio, along(cross(m, b), state[0][n], e));
        rate[0][n] = 0, rate[1][n] = force.x, rate[2][n] = force.y, rate[3][n] = force.z;
        rate[4][n] = *ratio * dot(m, e);
    }
    FOR_CELLS(i, j) cross_face(state, rate, 0, i, j), cross_face(state, rate, 1, i, j);
}
