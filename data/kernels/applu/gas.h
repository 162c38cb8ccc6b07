/* The gas at a point, and the fluxes F and W of applu.h. */
#include "applu.h"

/* `volume`, `kinetic` and `internal` are per unit of mass. */
typedef struct {
    double volume, v[3], kinetic, internal, pressure;
} Gas;

INTRINSIC double dot(const double *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

INTRINSIC Gas gas_at(const Vector state) {
    Gas gas;
    gas.volume = 1 / state[0];
    gas.v[0] = state[1] * gas.volume;
    gas.v[1] = state[2] * gas.volume;
    gas.v[2] = state[3] * gas.volume;
    gas.kinetic = 0.5 * dot(gas.v, gas.v);
    gas.internal = state[4] * gas.volume - gas.kinetic;
    gas.pressure = (GAMMA - 1) * state[0] * gas.internal;
    return gas;
}

INTRINSIC void convective_flux(const Vector state, Gas gas, RealIn n, Real flux) {
    double speed = dot(gas.v, n);
    flux[0] = state[0] * speed;
    flux[1] = state[1] * speed + gas.pressure * n[0];
    flux[2] = state[2] * speed + gas.pressure * n[1];
    flux[3] = state[3] * speed + gas.pressure * n[2];
    flux[4] = (state[4] + gas.pressure) * speed;
}

INTRINSIC void diffusive_potential(const Vector state, Gas gas, RealIn n, Real potential) {
    double g = dot(n, n), stretch = dot(gas.v, n) / 3;
    double s[3] = {viscosity * (g * gas.v[0] + n[0] * stretch),
                   viscosity * (g * gas.v[1] + n[1] * stretch),
                   viscosity * (g * gas.v[2] + n[2] * stretch)};
    potential[0] = diffusion * g * state[0];
    potential[1] = diffusion * g * state[1] + s[0];
    potential[2] = diffusion * g * state[2] + s[1];
    potential[3] = diffusion * g * state[3] + s[2];
    potential[4] = diffusion * g * state[4] + 0.5 * dot(s, gas.v) + conduction * g * gas.internal;
}
