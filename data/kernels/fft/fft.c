/* The mean power spectrum of a noisy complex tone: a windowed 256-point FFT of each of several frames.
 *
 * The frames share their decision points, so paths meet at the head of their loop.
 * Input: a seed, the number of frames, and the tone's bin.
 */
#include "driver.h"
#include "scratchpad.h"

#define BITS 8
#define POINTS (1 << BITS)

static float samples[POINTS][2], window[POINTS], real[POINTS], imaginary[POINTS], power[POINTS];
static float cosines[POINTS / 2], sines[POINTS / 2];

static int reversed(int index) {
    int result = 0;
    for (int bit = 0; bit < BITS; bit++) result |= (index >> bit & 1) << (BITS - 1 - bit);
    return result;
}

void butterflies(int half) {
    for (int group = 0; group < POINTS; group += 2 * half)
        for (int k = 0; k < half; k++) {
            int low = group + k, high = low + half;
            float c = cosines[k * (POINTS / 2 / half)], s = sines[k * (POINTS / 2 / half)];
            float x = c * real[high] + s * imaginary[high], y = c * imaginary[high] - s * real[high];
            real[high] = real[low] - x;
            imaginary[high] = imaginary[low] - y;
            real[low] += x;
            imaginary[low] += y;
        }
}

/* Gives the energy of the windowed samples. */
double spectrum(int frames, int tone, unsigned state) {
    double energy = 0;
    for (int frame = 0; frame < frames; frame++) {
        SCRATCHPAD_POINT(0);
        for (int t = 0; t < POINTS; t++) {
            double phase = 2 * PI * tone * t / POINTS + frame;
            samples[t][0] = cos(phase) + noise(&state);
            samples[t][1] = sin(phase) + noise(&state);
        }
        SCRATCHPAD_POINT(0);
        for (int t = 0; t < POINTS; t++) {
            float x = window[t] * samples[t][0], y = window[t] * samples[t][1];
            real[reversed(t)] = x;
            imaginary[reversed(t)] = y;
            energy += x * x + y * y;
        }
        for (int stage = 0; stage < BITS; stage++) {
            SCRATCHPAD_POINT(stage);
            butterflies(1 << stage);
        }
        SCRATCHPAD_POINT(0);
        for (int bin = 0; bin < POINTS; bin++)
            power[bin] += real[bin] * real[bin] + imaginary[bin] * imaginary[bin];
    }
    SCRATCHPAD_LEAVE();
    return energy;
}

void _start(void) {
    SCRATCHPAD_ARRAY(samples, sizeof samples);
    SCRATCHPAD_ARRAY(window, sizeof window);
    SCRATCHPAD_ARRAY(real, sizeof real);
    SCRATCHPAD_ARRAY(imaginary, sizeof imaginary);
    SCRATCHPAD_ARRAY(power, sizeof power);
    SCRATCHPAD_ARRAY(cosines, sizeof cosines);
    SCRATCHPAD_ARRAY(sines, sizeof sines);
    unsigned state = input_int("seed", 1, 1 << 30);
    int frames = input_int("frames", 1, 100), tone = input_int("tone", 0, POINTS - 1);
    for (int t = 0; t < POINTS; t++) window[t] = square(sin(PI * t / POINTS));
    for (int k = 0; k < POINTS / 2; k++) {
        cosines[k] = cos(2 * PI * k / POINTS);
        sines[k] = sin(2 * PI * k / POINTS);
    }

    double energy = spectrum(frames, tone, state), total = 0;

    int peak = 0;
    for (int bin = 0; bin < POINTS; bin++) {
        total += power[bin];
        if (power[bin] > power[peak]) peak = bin;
    }
    print_int("peak", peak);
    check("the peak is at the tone", peak == tone);
    check_error("Parseval's identity", total / POINTS / energy - 1, 1e-5);
}
