/* Mass, energy and boron round the loop, by implicit upwind differences that conserve all three.
 *
 * At a trial pressure each cell's energy equation gives its enthalpy, the equation of state its
 * mass, and continuity its outflow. What is left at the hot leg surges into the pressuriser. The
 * new pressure is the one at which the pressuriser's contents just fill it.
 */
#include "water.h"

/* One pass round the ring at pressure `p`, from the old state in COMMON. */
void march(RealIn p, RealIn dt, Real h, Real mass, Real outflow, Real surge, Real surge_energy) {
    Saturation s = saturation(*p);
    double work = 1000 * (*p - loop.p), inflow = loop.flow, donor = loop.h[HOT_LEG];
    for (int i = 0; i < HOT_LEG; i++) {
        double held = loop.mass[i] + *dt * inflow;
        double energy = loop.mass[i] * loop.h[i] + *dt * (inflow * donor + loop.heat[i]) + cell[i].volume * work;
        if (i == COLD_LEG) held += *dt * source.injection, energy += *dt * source.injection * source.injection_h;
        h[i] = donor = energy / held;
        mass[i] = cell[i].volume * water(s, donor).density;
        inflow = (held - mass[i]) / *dt;
        if (i == COLD_LEG) inflow -= source.leak + source.spray;
        outflow[i] = inflow;
    }

    double volume = cell[HOT_LEG].volume, kept = loop.mass[HOT_LEG] - *dt * loop.flow, held = kept + *dt * inflow;
    double energy = kept * loop.h[HOT_LEG] + *dt * (inflow * donor + loop.heat[HOT_LEG]) + volume * work;
    double room = volume * water(s, energy / held).density, drawn = 0, drawn_h = 0;
    if (room > held) {
        /* The pressuriser gives up liquid until it is nearly empty. */
        drawn = room - held;
        drawn_h = blend(loop.pressuriser_h, dmin(s.hf, loop.pressuriser_h), ramp(loop.level, 0, 0.08));
        held += drawn, energy += drawn * drawn_h;
        room = volume * water(s, energy / held).density;
    }
    h[HOT_LEG] = energy / held, mass[HOT_LEG] = room, outflow[HOT_LEG] = loop.flow;
    *surge = (held - room - drawn) / *dt;
    *surge_energy = ((held - room) * h[HOT_LEG] - drawn * drawn_h) / *dt;
}

/* The pressuriser, in equilibrium at a trial pressure. `excess` is the mass that does not fit. */
void przr(RealIn p, RealIn old_p, RealIn old_mass, RealIn old_h, RealIn surge, RealIn surge_energy,
          RealIn spray, RealIn spray_h, RealIn relief, RealIn relief_h, RealIn heater, RealIn dt, Real mass,
          Real h, Real level, Real excess) {
    double gain = *surge_energy + *spray * *spray_h - *relief * *relief_h + *heater - PRESSURISER_LOSS;
    *mass = *old_mass + *dt * (*surge + *spray - *relief);
    *h = (*old_mass * *old_h + *dt * gain + 1000 * PRESSURISER_VOLUME * (*p - *old_p)) / dmax(*mass, 1);
    Saturation s = saturation(*p);
    Water w = water(s, *h);
    *excess = *mass - PRESSURISER_VOLUME * w.density;
    *level = w.quality <= 0 ? 1 : w.quality >= 1 ? 0 : (1 - w.quality) * w.density / s.rf;
}

/* Finds the new pressure by secants, kept within a bracket, and accepts the state there. */
void press(RealIn dt) {
    static double h[CELLS], mass[CELLS];
    double p = loop.p, low = LEAST_PRESSURE, high = MOST_PRESSURE, last_p = 0, last_excess = 0;
    double surge_energy, held, held_h, level, excess;
    for (int pass = 0;; pass++) {
        march(&p, dt, h, mass, loop.outflow, &loop.surge, &surge_energy);
        przr(&p, &loop.p, &loop.pressuriser_mass, &loop.pressuriser_h, &loop.surge, &surge_energy, &source.spray,
             &h[COLD_LEG], &source.relief, &source.relief_h, REAL(source.heater + source.wall), dt,
             &held, &held_h, &level, &excess);
        if (fabs(excess) < 1e-5 || pass == 50) break;
        if (excess > 0) low = p;
        else high = p;
        double next = p + clamp(excess / 1000, -0.2, 0.2);
        if (pass > 0 && excess != last_excess) next = p - clamp(excess * (p - last_p) / (excess - last_excess), -1, 1);
        last_p = p, last_excess = excess;
        p = next > low && next < high ? next : (low + high) / 2;
    }
    for (int i = 0; i < CELLS; i++) loop.h[i] = h[i], loop.mass[i] = mass[i];
    loop.p = p, loop.pressuriser_mass = held, loop.pressuriser_h = held_h, loop.level = level;
    ledger.mass += *dt * (source.injection - source.leak - source.relief);
    ledger.energy += *dt * (source.injection * source.injection_h - source.leak * h[COLD_LEG] -
                            source.relief * source.relief_h + source.heater - PRESSURISER_LOSS);
}

/* Carries added boron, in ppm, with the flows that `press` found. The pressuriser is outside its
 * balance, and returns water as it was at the start. */
void boron(RealIn dt, RealIn old_mass, RealIn flow, RealIn injected) {
    double inflow = *flow, donor = loop.boron[HOT_LEG];
    for (int i = 0; i < CELLS; i++) {
        double held = old_mass[i] + *dt * inflow, amount = old_mass[i] * loop.boron[i] + *dt * inflow * donor, lost = 0;
        if (i == COLD_LEG) {
            held += *dt * source.injection, amount += *dt * source.injection * *injected;
            ledger.boron += *dt * source.injection * *injected;
            lost = source.leak + source.spray;
        } else if (i == HOT_LEG) {
            held -= *dt * *flow, amount -= *dt * *flow * loop.boron[i];
            if (loop.surge < 0) held -= *dt * loop.surge;
            else lost = loop.surge;
        }
        loop.boron[i] = donor = amount / held;
        ledger.boron -= *dt * lost * donor;
        inflow = loop.outflow[i];
    }
}
