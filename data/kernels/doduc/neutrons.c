/* The reactor's power. Neutrons, precursors and fission fragments are 1 at the starting power. */
#include "water.h"

/* Point kinetics by implicit substeps, more of them near prompt criticality. Each group of
 * precursors is integrated exactly for a flux linear in time. `mean` is the flux over the step. */
void kinet(RealIn reactivity, RealIn dt, Real neutrons, Real precursor, Real mean) {
    static double kept[GROUPS], early[GROUPS], late[GROUPS];
    double beta = 0, prompt = 0;
    for (int g = 0; g < GROUPS; g++) beta += delayed_share[g];
    double rho = dmin(*reactivity, 0.9 * beta), dollars = fabs(rho) / beta;
    int steps = dollars < 0.02 ? 1 : dollars < 0.3 || rho < 0 ? 4 : 16;
    double h = *dt / steps, inertia = GENERATION_TIME / h;
    for (int g = 0; g < GROUPS; g++) {
        double z = precursor_decay[g] * h;
        kept[g] = exp(-z);
        late[g] = z < 0.01 ? z * (0.5 - z * (1.0 / 6 - z / 24)) : 1 - (1 - kept[g]) / z;
        early[g] = 1 - kept[g] - late[g];
        prompt += delayed_share[g] * late[g];
    }
    *mean = 0;
    for (int i = 0; i < steps; i++) {
        double old = *neutrons, supply = inertia * old;
        for (int g = 0; g < GROUPS; g++) {
            precursor[g] = kept[g] * precursor[g] + early[g] * old;
            supply += delayed_share[g] * precursor[g];
        }
        *neutrons = supply / (inertia + beta - rho - prompt);
        for (int g = 0; g < GROUPS; g++) precursor[g] += late[g] * *neutrons;
        *mean += (old + *neutrons) / (2 * steps);
    }
}

/* The thermal power: fission, and the decay of fragments. Long-lived ones build up with burnup. */
double decay(RealIn fission, RealIn burnup, RealIn dt, Real fragments) {
    static const float share[DECAY_GROUPS] = {0.14f, 0.24f, 0.22f, 0.2f, 0.2f};
    static const float rate[DECAY_GROUPS] = {0.6f, 0.06f, 6e-3f, 4e-4f, 6e-6f};
    double heat = 0, total = 0;
    for (int g = 0; g < DECAY_GROUPS; g++) {
        float z = rate[g] * (float)*dt, weight = share[g];
        if (rate[g] < 1e-3f) weight *= 1 + 0.004f * (float)*burnup;
        fragments[g] += (*fission - fragments[g]) * (z < 0.02f ? z * (1 - z / 2) : 1 - expf(-z));
        heat += weight * fragments[g], total += weight;
    }
    return blend(*fission, heat / total, DECAY_SHARE);
}

/* The reactivity of fuel, water, boron and rods, each level weighted by the square of its power. */
double react(void) {
    static const float depth[] = {0, 0.15f, 0.3f, 0.5f, 0.7f, 0.85f, 1},
        worth[] = {0, 0.03f, 0.15f, 0.5f, 0.85f, 0.97f, 1};
    Saturation s = saturation(loop.p);
    double feedback = 0, weights = 0;
    for (int level = 0; level < LEVELS; level++) {
        int i = CORE + level;
        const double *t = reactor.rod[level].temperature;
        double fuel = 0.3 * t[0] + 0.7 * t[RINGS - 1], weight = square(plant.shape[level]);
        double density = blend(liquid_density(loop.p, dmin(loop.h[i], s.hf)), s.rg, loop.voids[i]) / 720;
        double lack = 1 - density;
        double moderation = plant.moderator * lack * (1 + lack * (lack > 0 ? 2.2 + 3 * lack : 1.5));
        double absorption = 8e-5 * loop.boron[i] * density / (1 + 1.5e-4 * loop.boron[i]);
        feedback -= weight * (plant.doppler * (1 + 0.4 * lack) * (sqrt(fuel) - 30) + moderation + absorption);
        weights += weight;
    }

    /* Neutrons leak as the migration area grows, less what the water round the core reflects. */
    double inlet = water(s, loop.h[DOWNCOMER]).density / 720;
    double outlet = blend(s.rf, s.rg, loop.voids[UPPER_PLENUM]) / 720;
    double migration = 5.5e-3 / square(0.45 + 0.275 * (inlet + outlet));
    double buckling = square(2.405 / (1 + 0.08 * tanh(2 * inlet))) + square(PI / (3.68 + 0.07 * (inlet + outlet)));
    feedback -= weights * 0.3 * migration * buckling / (1 + migration * buckling);
    double rods = 0.015 * lookup(INT(7), depth, worth, &reactor.bank);
    if (reactor.scram > 0) rods += 0.06 * lookup(INT(7), depth, worth, &reactor.scram);
    return feedback / weights - rods - reactor.bias;
}
