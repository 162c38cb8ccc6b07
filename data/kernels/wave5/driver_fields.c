/* Checks of the transforms, the field solvers and the fluid against answers in closed form. */
#include "checks.h"

void check_transform(int length) {
    static const int forward = 0, backward = 1, stride = 1;
    static Plan plan;
    static Complex data[MAX_LENGTH], given[MAX_LENGTH], unit[MAX_LENGTH];
    int factored;
    fftini(&length, &plan, &factored);
    if (!factored) stop(2, "input out of range: ", "a length has a prime factor above 7");
    unsigned state = 12345;
    for (int k = 0; k < length; k++) {
        given[k].re = noise(&state), given[k].im = noise(&state);
        data[k] = given[k], unit[k] = cis(-2 * PI * k / length);
    }
    cfft(&plan, &forward, &stride, data);
    double worst = 0;
    for (int k = 0; k < length; k++) {
        Complex rest = data[k];
        for (int m = 0; m < length; m++) rest = csub(rest, cmul(given[m], unit[k * m % length]));
        worst = worse(worse(worst, rest.re), rest.im);
    }
    cfft(&plan, &backward, &stride, data);
    for (int k = 0; k < length; k++) worst = worse(worse(worst, data[k].re - given[k].re), data[k].im - given[k].im);
    check_error("transform", worst, 1e-12);
}

static void start(const Wave *wave) {
    double time = 0;
    launch(wave, &time, field);
    guards();
}

static double distance(const Grid *exact) {
    double worst = 0;
    for (int c = 0; c < 6; c++) FOR_CELLS(i, j) worst = worse(worst, field[c][AT(i, j)] - exact[c][AT(i, j)]);
    return worst;
}

/* Light carries its energy and its momentum along its wave vector. */
static void check_stress(const Wave *wave, const double *direction) {
    double energy, poynting[3], tensor[3][3], exact = (square(wave->in_plane) + square(wave->out_of_plane)) / 2;
    stress(&energy, poynting, tensor);
    double worst = fabs(energy - exact);
    for (int a = 0; a < 3; a++) {
        worst = worse(worst, poynting[a] - exact * direction[a]);
        for (int b = 0; b < 3; b++) worst = worse(worst, tensor[a][b] - exact * direction[a] * direction[b]);
    }
    check_error("stress", worst / exact, 5e-3);
}

/* Two unrelated schemes agree on the field of a steady current. */
static void check_antenna(void) {
    static Grid spectral[6];
    double time = 2 * dt;
    FOR_CELLS(i, j) for (int c = 0; c < 3; c++) source[c][AT(i, j)] = 0.3f + sinf(TURN * i / nx + TURN * j / ny + c);
    set_uniform(vec(0, 0, 0), vec(0, 0, 0));
    psatd(&time);
    for (int c = 0; c < 6; c++) FOR_CELLS(i, j) spectral[c][AT(i, j)] = field[c][AT(i, j)];
    set_uniform(vec(0, 0, 0), vec(0, 0, 0));
    wide(), wide();
    check_error("driven field", distance(spectral), 1e-2);
}

/* Each scheme may be out by its own truncation error. */
void check_vacuum(const Wave *wave, int steps) {
    static Grid exact[6];
    double time = steps * dt, kx = 2 * PI * wave->mode[0] / nx, ky = 2 * PI * wave->mode[1] / ny;
    double k = sqrt(kx * kx + ky * ky), direction[3] = {kx / k, ky / k, 0};
    double lag = dmax(wave->in_plane, wave->out_of_plane) * k * k * (k * time + 1) / 24;
    launch(wave, &time, exact);
    start(wave);
    check_stress(wave, direction);
    psatd(&time);
    check_error("spectral wave", distance(exact), 1e-5);
    start(wave);
    for (int n = 0; n < steps; n++) leapfrog();
    check_error("Yee wave", distance(exact), lag);
    start(wave);
    for (int n = 0; n < steps; n++) wide();
    check_error("sixth-order wave", distance(exact), lag * k * k * (0.01 + 2 * square(dt * dt)));
    start(wave);
    for (int n = 0; n < steps; n++) split();
    check_error("implicit wave", distance(exact), lag * (1 + 2 * dt * dt));
    check_antenna();
}

static double field_energy(void) {
    double electric, magnetic;
    fenerg(&electric, &magnetic);
    return electric + magnetic;
}

/* A pulse leaves through Mur's wall if `depth` is 0, and otherwise dies in a layer before a conductor. */
void check_absorption(int direction, int depth) {
    static const int no = 0, yes = 1;
    static Grid memory[4];
    static Border past[4];
    Wave pulse = {{direction, 0}, 1, 0.7f, 0.5f, 3};
    set_box(MAX_SIDE, 4, depth ? CONDUCTOR : OPEN);
    start(&pulse);
    double initial = field_energy();
    float half = dt / 2;
    bstep(&half);
    for (int n = 0; n * dt < 19; n++) {
        guards();
        if (!depth) mur(&no, past);
        estep();
        if (depth) pml(&depth, &yes, memory);
        else mur(&yes, past);
        guards();
        bstep(&dt);
        if (depth) pml(&depth, &no, memory);
    }
    check_error(depth ? "energy left by the layer" : "energy left by Mur's wall", field_energy() / initial, 1e-3);
}

/* A ripple of density rides on a flow across fields whose forces cancel. */
void check_fluid(Vec flow) {
    static Grid state[5], middle[5], rate[5];
    Vec b = vec(0.2f, -0.3f, 0.5f);
    float ratio = 0.8f, carried[5] = {1, flow.x, flow.y, flow.z, dot(flow, flow) / 2}, heat[5] = {0, 0, 0, 0, 0.1f};
    set_uniform(cross(b, flow), b);
    FOR_CELLS(i, j) for (int c = 0; c < 5; c++)
        state[c][AT(i, j)] = heat[c] + carried[c] * (1 + 0.2f * sinf(TURN * i / nx + TURN * j / ny));
    fluid(&ratio, state, rate);
    for (int c = 0; c < 5; c++) FOR_CELLS(i, j) middle[c][AT(i, j)] = state[c][AT(i, j)] + dt / 2 * rate[c][AT(i, j)];
    fluid(&ratio, middle, rate);
    double worst = 0;
    FOR_CELLS(i, j) {
        double density = 1 + 0.2 * sin(2 * PI * ((i - flow.x * dt) / nx + (j - flow.y * dt) / ny));
        for (int c = 0; c < 5; c++)
            worst = worse(worst, state[c][AT(i, j)] + dt * rate[c][AT(i, j)] - heat[c] - carried[c] * density);
    }
    check_error("fluid ripple", worst, 2e-3);

    /* A ripple of pressure pushes the gas, and the flow carries its enthalpy. */
    FOR_CELLS(i, j) for (int c = 0; c < 5; c++)
        state[c][AT(i, j)] = carried[c] + heat[c] * (1 + 0.2f * sinf(TURN * i / nx + TURN * j / ny));
    fluid(&ratio, state, rate);
    worst = 0;
    FOR_CELLS(i, j) {
        double slope = (GAS_GAMMA - 1) * heat[4] * 0.2 * TURN * cosf(TURN * i / nx + TURN * j / ny);
        double px = slope / nx, py = slope / ny;
        double loss[5] = {0, px, py, 0, GAS_GAMMA / (GAS_GAMMA - 1) * (flow.x * px + flow.y * py)};
        for (int c = 0; c < 5; c++) worst = worse(worst, rate[c][AT(i, j)] + loss[c]);
    }
    check_error("fluid pressure", worst, 1e-3);
}
