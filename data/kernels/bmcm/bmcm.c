/* Molecular dynamics of 216 charged molecules, in tiles of 36: forces between all pairs, then a leapfrog step.
 *
 * The time steps share their decision points, so paths meet at the head of their loop.
 * Input: a seed, and the number of steps.
 */
#include "driver.h"
#include "scratchpad.h"

#define ROW 6
#define TILE (ROW * ROW)
#define TILES ROW
#define MOLECULES (TILE * TILES)
#define STEP 0.005f

typedef float Field[MOLECULES];

static Field x, y, z, vx, vy, vz, fx, fy, fz, charge;

/* Lennard-Jones's and Coulomb's, of each molecule of one tile with the later ones of another. */
void forces(int one, int other) {
    for (int i = one * TILE; i < (one + 1) * TILE; i++)
        for (int j = one == other ? i + 1 : other * TILE; j < (other + 1) * TILE; j++) {
            float dx = x[i] - x[j], dy = y[i] - y[j], dz = z[i] - z[j];
            float near = 1 / (dx * dx + dy * dy + dz * dz), sixth = near * near * near;
            float push = near * (24 * sixth * (2 * sixth - 1) + charge[i] * charge[j] * sqrtf(near));
            fx[i] += push * dx, fy[i] += push * dy, fz[i] += push * dz;
            fx[j] -= push * dx, fy[j] -= push * dy, fz[j] -= push * dz;
        }
}

void simulate(int steps) {
    for (int step = 0; step < steps; step++) {
        for (int tile = 0; tile < TILES; tile++) {
            SCRATCHPAD_POINT(tile);
            for (int i = tile * TILE; i < (tile + 1) * TILE; i++) fx[i] = fy[i] = fz[i] = 0;
        }
        for (int one = 0; one < TILES; one++) {
            for (int other = one; other < TILES; other++) {
                SCRATCHPAD_POINT(one * TILES + other);
                forces(one, other);
            }
            /* No later pair has a molecule of this tile. */
            SCRATCHPAD_POINT(one);
            for (int i = one * TILE; i < (one + 1) * TILE; i++) {
                vx[i] += STEP * fx[i], vy[i] += STEP * fy[i], vz[i] += STEP * fz[i];
                x[i] += STEP * vx[i], y[i] += STEP * vy[i], z[i] += STEP * vz[i];
            }
        }
    }
    SCRATCHPAD_LEAVE();
}

#define DECLARE(field) SCRATCHPAD_ARRAY(field, TILE * sizeof(float))

void _start(void) {
    DECLARE(x), DECLARE(y), DECLARE(z), DECLARE(charge);
    DECLARE(vx), DECLARE(vy), DECLARE(vz), DECLARE(fx), DECLARE(fy), DECLARE(fz);
    unsigned state = input_int("seed", 1, 1 << 30);
    int steps = input_int("steps", 1, 100);
    for (int i = 0; i < MOLECULES; i++) {
        int column = i % ROW, row = i / ROW % ROW, layer = i / TILE;
        x[i] = 1.2 * column + 0.05 * noise(&state);
        y[i] = 1.2 * row + 0.05 * noise(&state);
        z[i] = 1.2 * layer + 0.05 * noise(&state);
        charge[i] = (column + row + layer) % 2 ? 0.4f : -0.4f;
    }

    simulate(steps);

    /* They start at rest, and every force has its opposite along the same line. */
    double momentum = 0, spin = 0, energy = 0;
    for (int i = 0; i < MOLECULES; i++) {
        momentum += vx[i] + 2 * vy[i] + 3 * vz[i];
        spin += x[i] * vy[i] - y[i] * vx[i] + y[i] * vz[i] - z[i] * vy[i];
        energy += (square(vx[i]) + square(vy[i]) + square(vz[i])) / 2;
    }
    print_real("kinetic energy", energy);
    check("they move", energy > 1e-3);
    check_error("momentum", momentum, 1e-4);
    check_error("angular momentum", spin, 1e-3);
}
