/* The product of two 100 x 100 matrices, which are stored in tiles of 25 x 25.
 *
 * Input: a seed, and the greatest magnitude of an element. Elements are whole, so the product is exact.
 */
#include "driver.h"
#include "scratchpad.h"

#define TILE 25
#define TILES 4
#define ORDER (TILE * TILES)

typedef float Tile[TILE][TILE];
typedef Tile Matrix[TILES][TILES];

static Matrix a, b, c;

#define AT(matrix, i, j) matrix[(i) / TILE][(j) / TILE][(i) % TILE][(j) % TILE]

void multiply_tiles(Tile to, Tile left, Tile right, int adds) {
    for (int i = 0; i < TILE; i++)
        for (int j = 0; j < TILE; j++) {
            float sum = adds ? to[i][j] : 0;
            for (int k = 0; k < TILE; k++) sum += left[i][k] * right[k][j];
            to[i][j] = sum;
        }
}

void multiply(void) {
    for (int i = 0; i < TILES; i++)
        for (int j = 0; j < TILES; j++)
            for (int k = 0; k < TILES; k++) {
                SCRATCHPAD_POINT((i * TILES + j) * TILES + k);
                multiply_tiles(c[i][j], a[i][k], b[k][j], k > 0);
            }
    SCRATCHPAD_LEAVE();
}

static void apply(double to[ORDER], Matrix matrix, const double vector[ORDER]) {
    for (int i = 0; i < ORDER; i++) {
        to[i] = 0;
        for (int j = 0; j < ORDER; j++) to[i] += AT(matrix, i, j) * vector[j];
    }
}

void _start(void) {
    SCRATCHPAD_ARRAY(a, sizeof(Tile));
    SCRATCHPAD_ARRAY(b, sizeof(Tile));
    SCRATCHPAD_ARRAY(c, sizeof(Tile));
    unsigned state = input_int("seed", 1, 1 << 30);
    int most = input_int("magnitude", 2, 100);
    static double probe[ORDER], half[ORDER], expected[ORDER], found[ORDER];
    for (int i = 0; i < ORDER; i++) {
        probe[i] = (int)(1000 * noise(&state));
        for (int j = 0; j < ORDER; j++) {
            AT(a, i, j) = (int)(most * noise(&state));
            AT(b, i, j) = (int)(most * noise(&state));
        }
    }
    apply(half, b, probe);
    apply(expected, a, half);

    multiply();

    /* Freivalds's test. */
    apply(found, c, probe);
    for (int i = 0; i < ORDER; i++) check("C x = A (B x)", found[i] == expected[i]);
    print_real("first element", AT(c, 0, 0));
}
