/* Sobel's edge detector, after smoothing, on a 128 x 128 image in strips of 8 rows.
 *
 * Input: a seed, then the top, left and side of a bright square, which the edges must outline.
 */
#include "driver.h"
#include "scratchpad.h"

#define SIDE 128
#define STRIP 8
#define STRIPS (SIDE / STRIP)
#define THRESHOLD 150

typedef int Image[SIDE][SIDE];

static Image image, smooth, edges;
static int filter[3][3];

static void set_filter(const int down[3], const int across[3]) {
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) filter[i][j] = down[i] * across[j];
}

static int clamp(int index) { return index < 0 ? 0 : index >= SIDE ? SIDE - 1 : index; }

void convolve(Image to, Image from, int pass, int shift) {
    for (int strip = 0; strip < STRIPS; strip++) {
        SCRATCHPAD_POINT(pass * STRIPS + strip);
        for (int row = strip * STRIP; row < (strip + 1) * STRIP; row++)
            for (int column = 0; column < SIDE; column++) {
                int sum = 0;
                for (int i = 0; i < 3; i++)
                    for (int j = 0; j < 3; j++)
                        sum += filter[i][j] * from[clamp(row + i - 1)][clamp(column + j - 1)];
                to[row][column] = sum >> shift;
            }
    }
}

void detect(void) {
    static const int bell[3] = {1, 2, 1}, slope[3] = {-1, 0, 1};
    SCRATCHPAD_POINT(0);
    set_filter(bell, bell);
    convolve(smooth, image, 0, 4);
    SCRATCHPAD_POINT(0);
    set_filter(slope, bell);
    convolve(edges, smooth, 1, 0);
    SCRATCHPAD_POINT(0);
    set_filter(bell, slope);
    convolve(image, smooth, 2, 0);
    for (int strip = 0; strip < STRIPS; strip++) {
        SCRATCHPAD_POINT(strip);
        for (int row = strip * STRIP; row < (strip + 1) * STRIP; row++)
            for (int column = 0; column < SIDE; column++) {
                int down = edges[row][column], across = image[row][column];
                edges[row][column] = down * down + across * across > THRESHOLD * THRESHOLD;
            }
    }
    SCRATCHPAD_LEAVE();
}

/* How many pixels lie between a point and the nearer end of the square, negative inside it. */
static int beyond(int at, int first, int side) {
    int before = first - 1 - at, after = at - (first + side);
    return before > after ? before : after;
}

void _start(void) {
    SCRATCHPAD_ARRAY(image, STRIP * sizeof image[0]);
    SCRATCHPAD_ARRAY(smooth, STRIP * sizeof smooth[0]);
    SCRATCHPAD_ARRAY(edges, STRIP * sizeof edges[0]);
    SCRATCHPAD_ARRAY(filter, sizeof filter);
    unsigned state = input_int("seed", 1, 1 << 30);
    int top = input_int("top", 4, 60), left = input_int("left", 4, 60), side = input_int("side", 8, 60);
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++) {
            int is_bright = beyond(row, top, side) < 0 && beyond(column, left, side) < 0;
            image[row][column] = (is_bright ? 200 : 40) + (int)(10 * noise(&state));
        }

    detect();

    int found = 0;
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++) {
            int down = beyond(row, top, side), across = beyond(column, left, side);
            int distance = down > across ? down : across;
            if (distance == -1) check("the square's rim is an edge", edges[row][column]);
            if (distance < -2 || distance > 1) check("nothing else is", !edges[row][column]);
            found += edges[row][column];
        }
    print_int("edge pixels", found);
}
