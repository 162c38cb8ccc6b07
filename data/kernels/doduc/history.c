/* One history: its steady state, a step in time, and the plant's inventory. */
#include "water.h"

/* A step long enough for a rod to forget its past. */
#define SETTLING 40.0

/* The feed's temperature. Steam bled from the turbine, at pressures that follow its flow, heats it
 * in an open tank and then in tubes, on which the steam condenses. */
INTRINSIC double feed_temperature(double turbine_flow, double feed) {
    if (turbine_flow < 70 || feed < 1) return 320;
    double tank = boiling_point(1.6e-3 * turbine_flow);
    Saturation bled = saturation(4.8e-3 * turbine_flow);
    Fluid inside = liquid(bled, (tank + bled.t) / 2);
    double film = convection(inside, feed / 0.3, 0.015, 5), drip = condensation(bled, liquid(bled, bled.t), 0.5, 8);
    double units = 1500 / (feed * inside.cp * (1 / film + 1 / drip + 0.08));
    return blend(320, blend(bled.t, tank, exp(-units)), ramp(turbine_flow, 70, 200));
}

INTRINSIC void start_rod(Rod *r, double power) {
    for (int i = 0; i < NODES; i++) {
        double t = plant.inlet + 30 + (i == CLAD ? 0 : power * (8 + 5 * (RINGS - 1 - i)));
        r->temperature[i] = t, r->energy[i] = t * (capacity_base(i) + capacity_rise(i) * t / 2);
    }
    r->oxide = 1e-6 * (0.5 + 0.6 * plant.burnup), r->conductance = 0.15;
}

INTRINSIC void start_plant(void) {
    loop.time = loop.surge = loop.accumulator = 0, loop.p = RATED_PRESSURE, loop.flow = RATED_FLOW;
    loop.speed = 1, loop.level = 0.55, shell.p = 6, shell.level = 0.5, shell.steam = plant.power / 1830;
    reactor.neutrons = 1, reactor.power = plant.power, reactor.bank = 0.35, reactor.scram = reactor.bias = 0;
    for (int g = 0; g < GROUPS; g++) reactor.precursor[g] = 1;
    for (int g = 0; g < DECAY_GROUPS; g++) reactor.fragments[g] = 1;
    for (int i = 0; i < CELLS; i++) loop.heat[i] = loop.boron[i] = 0;
    for (int level = 0; level < LEVELS; level++) {
        loop.heat[CORE + level] = plant.power * plant.shape[level];
        start_rod(&reactor.rod[level], loop.heat[CORE + level] / (RODS * cell[CORE].rise));
    }
    start_rod(&reactor.hot_rod, 25);
    source.leak = source.injection = source.spray = source.relief = 0;
    control.pressure_sum = control.level_sum = control.lagged = control.charging = 0;
    control.trip = control.injecting = 0;
    control.relief = control.safety = control.dump = (Valve){0, 0};
    for (int cause = 0; cause < TRIPS; cause++) control.timer[cause] = 0;
}

INTRINSIC void fill_shell(void) {
    Saturation s = saturation(shell.p);
    double liquid = shell.level * s.rf, steam = (1 - shell.level) * s.rg;
    shell.mass = SHELL_VOLUME * (liquid + steam);
    shell.energy = SHELL_VOLUME * (liquid * s.hf + steam * s.hg - 1000 * shell.p);
    control.steam = shell.feed = shell.steam, control.turbine = shell.throttle = shell.steam / shell.p;
}

/* Fills the vessels, and sets the controllers' references and the critical reactivity. */
INTRINSIC void fill_plant(void) {
    Saturation s = saturation(loop.p);
    for (int i = 0; i < CELLS; i++) {
        loop.mass[i] = cell[i].volume * water(s, loop.h[i]).density;
        loop.wall[i][0] = loop.wall[i][1] = loop.t[i];
    }
    double liquid = loop.level * s.rf, steam = (1 - loop.level) * s.rg;
    loop.pressuriser_wall = s.t;
    loop.pressuriser_mass = PRESSURISER_VOLUME * (liquid + steam);
    loop.pressuriser_h = blend(s.hf, s.hg, steam / (liquid + steam));
    fill_shell();
    control.average = (loop.t[HOT_LEG] + loop.t[COLD_LEG]) / 2, control.level = shell.level;
    reactor.bias = react();
}

/* Relaxes the flow, the rods and the shell's pressure together, for the sampled power and inlet
 * temperature. Returns whether they settled. */
int steady(void) {
    start_plant();
    double cold = enthal(&loop.p, &plant.inlet), first_share = 0.7, error = 1;
    for (int pass = 0; pass < 60 && error > 1e-5; pass++) {
        double h = cold, loss, weight, inertia, head, slope, change, heat[2], conductance[2];
        for (int i = TUBES + 1; i < CELLS; i++) {
            if (i >= CORE && i < UPPER_PLENUM) h += plant.power * plant.shape[i - CORE] / loop.flow;
            loop.h[i] = h, loop.outflow[i] = loop.flow;
        }
        loop.h[TUBES] = blend(h, cold, first_share), loop.outflow[TUBES] = loop.flow;
        drops(&loss, &weight, &inertia);
        pump(&loop.p, &loop.h[SUCTION], &loop.flow, &plant.inertia, INT(1), REAL(0), &loop.speed, &head, &slope);
        double correction = (head - loss - weight) / (2 * loss / loop.flow - slope);
        loop.flow += correction;
        core(REAL(SETTLING), &change);

        for (int i = 0; i < 2; i++)
            tubes(&loop.p, &loop.h[i], REAL(loop.flow / cell[i].area), &cell[i].diameter, &shell.p, &shell.level,
                  &shell.steam, &plant.fouling, &heat[i], &conductance[i]);
        double surplus = (heat[0] + heat[1]) / plant.power - 1, imbalance = heat[0] / (heat[0] + heat[1]) - first_share;
        first_share += 0.75 * imbalance;
        shell.p = psat(REAL(boiling_point(shell.p) + 0.85 * surplus * plant.power / (conductance[0] + conductance[1])));

        /* A step of no length tells what the steam carries off. */
        double gain, feed_t = feed_temperature(shell.steam, shell.steam);
        fill_shell();
        stgen(&plant.power, &shell.throttle, REAL(0), &shell.feed, &feed_t, REAL(0), &shell.p, &shell.mass,
              &shell.energy, &shell.level, &shell.steam, &gain);
        shell.steam *= -plant.power / gain;
        error = fabs(correction) / RATED_FLOW + fabs(surplus) + fabs(imbalance) + change / 1000;
    }
    fill_plant();
    for (int pass = 0; pass < 4; pass++) hotch(REAL(SETTLING));
    ledger.mass = ledger.energy = ledger.boron = ledger.clad = ledger.centre = 0;
    ledger.margin = 1e9, ledger.pressure = loop.p;
    return error <= 1e-5;
}

void step(RealIn dt) {
    static double old_mass[CELLS];
    double loss, weight, inertia, head, slope, fission, change, removed = 0, gain, injected;
    int accident = loop.time >= plant.onset ? plant.accident : ACCIDENTS;
    drops(&loss, &weight, &inertia);
    trips(dt);
    contrl(dt);

    /* The operators stop the pump once injection has started and the hot leg boils. */
    int powered = accident != PUMP_TRIP && loop.speed == 1 && !(control.injecting && loop.voids[HOT_LEG] > 0.05);
    pump(&loop.p, &loop.h[SUCTION], &loop.flow, &plant.inertia, &powered, dt, &loop.speed, &head, &slope);
    loop.flow = dmax(loop.flow + (head - loss - weight) / (inertia / *dt + 2 * loss / loop.flow - slope), 50);

    kinet(REAL(react()), dt, &reactor.neutrons, reactor.precursor, &fission);
    reactor.power = plant.power * decay(&fission, &plant.burnup, dt, reactor.fragments);
    core(dt, &change);
    hotch(dt);
    walls(dt);
    for (int i = TUBES; i < SUCTION; i++) {
        double heat, conductance;
        tubes(&loop.p, &loop.h[i], REAL(loop.flow / cell[i].area), &cell[i].diameter, &shell.p, &shell.level,
              &shell.steam, &plant.fouling, &heat, &conductance);
        loop.heat[i] = -heat, removed += heat;
    }
    double vent = 0.04 * control.dump.opening + (accident == STEAM_LEAK ? 0.06 * plant.severity : 0);
    double feed_t = feed_temperature(shell.throttle * shell.p, shell.feed);
    stgen(&removed, &shell.throttle, &vent, &shell.feed, &feed_t, dt, &shell.p, &shell.mass, &shell.energy,
          &shell.level, &shell.steam, &gain);

    if (accident == LEAK) source.leak = 6e-3 * plant.severity * choke(&loop.p, &loop.h[COLD_LEG], REAL(0.1), REAL(4));
    inject(&loop.p, &control.injecting, &control.charging, dt, &loop.accumulator, &source.injection,
           &source.injection_h, &injected);
    for (int i = 0; i < CELLS; i++) old_mass[i] = loop.mass[i];
    press(dt);
    boron(dt, old_mass, REAL(loop.flow), &injected);

    loop.time += *dt;
    ledger.mass += *dt * (shell.feed - shell.steam);
    ledger.energy += *dt * (reactor.power + gain);
    ledger.pressure = dmax(ledger.pressure, loop.p);
}

/* What the plant holds, from pressures, enthalpies, levels and temperatures alone: it uses none of
 * the masses and energies that the steps carry forward. */
void balanc(Real mass, Real energy, Real boron) {
    Saturation s = saturation(loop.p), out = saturation(shell.p);
    *mass = PRESSURISER_VOLUME * water(s, loop.pressuriser_h).density;
    *energy = *mass * loop.pressuriser_h - 1000 * loop.p * PRESSURISER_VOLUME, *boron = 0;
    *energy += PRESSURISER_STEEL * loop.pressuriser_wall;
    for (int i = 0; i < CELLS; i++) {
        double held = cell[i].volume * water(s, loop.h[i]).density;
        *mass += held, *boron += held * loop.boron[i];
        *energy += held * loop.h[i] - 1000 * loop.p * cell[i].volume;
        *energy += cell[i].steel * blend(loop.wall[i][1], loop.wall[i][0], SKIN);
    }
    for (int level = 0; level < LEVELS; level++)
        for (int i = 0; i < NODES; i++) {
            double t = reactor.rod[level].temperature[i];
            *energy += RODS * cell[CORE + level].rise * t * (capacity_base(i) + capacity_rise(i) * t / 2);
        }
    *mass += SHELL_VOLUME * blend(out.rg, out.rf, shell.level);
    *energy += SHELL_VOLUME * (blend(out.rg * out.hg, out.rf * out.hf, shell.level) - 1000 * shell.p);
}
