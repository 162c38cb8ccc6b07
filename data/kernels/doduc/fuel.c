/* Fuel rods: an average one at each level of the core, and one at the worst place in the hot channel.
 *
 * A pellet is cut into rings of equal area, inside one node of cladding. Powers and energies are
 * for a metre of one rod.
 */
#include "water.h"

#define PERIMETER (2 * PI * ROD_RADIUS)

/* The pellet's thermal strain, with the Frenkel defects that form when it is hot. */
INTRINSIC double fuel_strain(double t) { return 1e-5 * (t - 300) + 0.04 * exp(-5000 / t); }

/* The conductance from pellet to coolant side of the cladding: gas, radiation and contact across
 * the gap, then metal and oxide. The gas mixture is in single precision. */
double gap(RealIn p, RealIn t, RealIn cold_gap, RealIn burnup, RealIn oxide) {
    double strain = 0, released = 0, clad = t[CLAD], edge = 1.5 * t[RINGS - 1] - 0.5 * t[RINGS - 2];
    for (int i = 0; i < RINGS; i++) {
        strain += fuel_strain(t[i]) / RINGS;

        /* Booth's diffusion out of a grain, once its boundary is saturated; recoil before that. */
        double tau = (7.6e-10 * exp(-35000 / t[i]) + 4e-17 * exp(-13800 / t[i]) + 2e-21) * 2.3e6 * *burnup / 1e-10;
        double escaped = tau < 0.1 ? 4 * sqrt(tau / PI) - 1.5 * tau : 1 - (0.0667 - 0.0616 * exp(-PI * PI * tau)) / tau;
        double threshold = 273 + 9800 / log(200 * *burnup);
        released += (0.005 + 1e-4 * *burnup + escaped * ramp(t[i], threshold - 100, threshold + 200)) / RINGS;
    }
    double swelling = 2.2e-4 * *burnup - 3e-3 * (1 - exp(-*burnup / 3));
    double fission_gas = 0.12 * *burnup * released, gas_t = (edge + clad) / 2;
    double inside = 2.4 * (1 + fission_gas) * (0.7 * clad + 0.3 * t[RINGS / 2]) / 300;
    double modulus = clad < 1090 ? 1.09e5 - 55 * clad : dmax(9.2e4 - 40 * clad, 1e4);
    double hoop = (inside * PELLET_RADIUS - *p * ROD_RADIUS) / (ROD_RADIUS - PELLET_RADIUS);
    double growth = clad < 1070 ? 6.7e-6 * (clad - 300) : 5.16e-3 - 1.2e-5 * (dmin(clad, 1240) - 1070);

    /* Over its life the cladding creeps under the coolant's pressure, and the cracked pellet's
     * fragments move outwards. Past its yield stress the cladding balloons. */
    double hours = 650 * *burnup, stress = fabs(hoop), service = dmin(clad, 650);
    double rate = 1.1e-2 * exp(-9000 / service) * (exp(stress / 90) - exp(-stress / 90)) + 2.2e-9 * stress;
    double creep = copysign(dmin(rate * hours + 0.02 * pow(rate, 0.2) * (1 - exp(-sqrt(hours) / 30)), 8e-3), hoop);
    double yield = clad < 750 ? 900 - 0.75 * clad : clad < 1090 ? 337.5 - 0.85 * (clad - 750) :
        48.5 * exp((1090 - clad) / 180);
    if (hoop > yield) creep += dmin(2e-3 * (pow(hoop / yield, 8) - 1), 0.3);
    double relocated = 0.2 + 0.1 * dmin(*burnup / 5, 1) + 0.12 * ramp(t[0] - edge, 300, 900);
    double width = (1 - relocated) * *cold_gap + PELLET_RADIUS * (growth + creep + hoop / modulus - strain - swelling);

    float xenon = (float)(fission_gas / (1 + fission_gas)), helium = 1 - xenon, at = (float)gas_t;
    float light = 2.6e-6f * powf(at, 0.71f), heavy = 4.4e-8f * powf(at, 0.86f), root = sqrtf(light / heavy);
    float hindered = 0.123f * (1 + 0.42f * root) * (1 + 0.42f * root);
    float eased = 0.0217f * (1 + 2.39f / root) * (1 + 2.39f / root);
    float mixture = light * helium / (helium + 4 * hindered * xenon) + heavy * xenon / (xenon + eased * helium);
    float jump = 4e-4f * mixture * sqrtf(at) / ((float)inside * (0.3f * helium + 0.75f * xenon));

    double across = mixture / (dmax(width, 0) + 1.2e-5 + jump) + 4e-11 * (edge * edge + clad * clad) * (edge + clad);
    double metal = 0.0075 + clad * (2.1e-5 + clad * (7.7e-12 * clad - 1.45e-8));
    if (width < 0) {
        double contact = -width / PELLET_RADIUS * modulus * 0.14, hardness = dmax(2300 - 2 * clad, 200);
        double fuel = fuel_conductivity(edge), load = contact / hardness;
        across += 2e5 * fuel * metal / (fuel + metal) * (load < 0.01 ? 0.1 * sqrt(load) : load);
    }
    return 2 * PI / (1 / (across * PELLET_RADIUS) + log(ROD_RADIUS / PELLET_RADIUS) / metal +
        *oxide / (2e-3 * ROD_RADIUS));
}

/* One implicit step of radial conduction, with the surface flux linear in temperature. The fluxes
 * then update the energies, so that none is lost as the heat capacity changes. */
void rod(RealIn power, RealIn reaction, RealIn conductance, RealIn q, RealIn slope, RealIn dt, Real t,
         Real energy, Real released) {
    static double link[NODES], upper[NODES], next[NODES];
    for (int i = 0; i < RINGS - 1; i++) link[i] = 4 * PI * (i + 1) * fuel_conductivity((t[i] + t[i + 1]) / 2);
    double edge = 8 * PI * RINGS * fuel_conductivity(t[RINGS - 1]);
    link[RINGS - 1] = edge * *conductance / (edge + *conductance);
    link[CLAD] = PERIMETER * *slope;

    double sink = t[CLAD] - *q / *slope;
    for (int i = 0; i < NODES; i++) {
        double inertia = (capacity_base(i) + capacity_rise(i) * t[i]) / *dt;
        double diagonal = inertia + link[i], right = inertia * t[i] + (i == CLAD ? *reaction : *power / RINGS);
        if (i > 0) diagonal += link[i - 1] * (1 - upper[i - 1]), right += link[i - 1] * next[i - 1];
        upper[i] = link[i] / diagonal, next[i] = right / diagonal;
    }
    for (int i = CLAD; i >= 0; i--) next[i] += upper[i] * (i == CLAD ? sink : next[i + 1]);

    double inflow = 0;
    for (int i = 0; i < NODES; i++) {
        double outflow = link[i] * (next[i] - (i == CLAD ? sink : next[i + 1]));
        double base = capacity_base(i), rise = capacity_rise(i);
        energy[i] += *dt * (inflow - outflow + (i == CLAD ? *reaction : *power / RINGS));
        t[i] = 2 * energy[i] / (base + sqrt(base * base + 2 * rise * energy[i]));
        inflow = outflow;
    }
    *released = inflow;
}

/* Zirconium's oxide grows by a cubic and then a linear law in water, and by a parabolic one in
 * hot steam. `heat` is the reaction's power. */
void oxide(RealIn t, RealIn voids, RealIn dt, Real thickness, Real heat) {
    double old = *thickness, grown;
    if (*t > 800) {
        double rate = *t < 1800 ? 2.3e-6 * exp(-18000 / *t) : 2.1e-6 * exp(-16000 / *t);
        grown = sqrt(old * old + rate * *dt * (0.5 + 0.5 * *voids));
    } else if (old < 2e-6) {
        grown = pow(old * old * old + 7e-14 * exp(-16300 / *t) * *dt, 1.0 / 3);
    } else {
        grown = old + 9e-4 * exp(-13800 / *t) * (1 + 2 * ramp(*voids, 0.3, 0.9)) * *dt;
    }
    *thickness = clamp(grown, old, 1.5 * (ROD_RADIUS - PELLET_RADIUS));
    *heat = 2.7e7 * PERIMETER * (*thickness - old) / *dt;
}

/* Advances the average rods and gives their heat to the water. `change` is the most that a pellet's
 * centre moved. */
void core(RealIn dt, Real change) {
    *change = 0;
    for (int level = 0; level < LEVELS; level++) {
        int i = CORE + level, regime;
        const Cell *c = &cell[i];
        Rod *r = &reactor.rod[level];
        double metres = RODS * c->rise, flux = (loop.outflow[i - 1] + loop.outflow[i]) / (2 * c->area);
        double power = reactor.power * plant.shape[level] / metres, before = r->temperature[0], q, slope, released;
        double critical = chf(&loop.p, &loop.h[i], &flux, &c->diameter, REAL((level + 0.5) * c->rise), &loop.voids[i]);
        htc(&loop.p, &loop.h[i], &flux, &c->diameter, &r->temperature[CLAD], &loop.voids[i], &critical, &q, &slope,
            &regime);
        r->conductance = (r->conductance + gap(&loop.p, r->temperature, &plant.gap, &plant.burnup, &r->oxide)) / 2;
        rod(&power, REAL(0), &r->conductance, &q, &slope, dt, r->temperature, r->energy, &released);
        loop.heat[i] = released * metres;
        ledger.regimes[regime]++;
        *change = dmax(*change, fabs(r->temperature[0] - before));
    }
}

/* The share of its flux that the hot channel keeps over a level. Its friction, acceleration and
 * weight exceed its neighbours', and the difference drives a crossflow through the gaps. */
INTRINSIC double diverted(Saturation s, const Cell *c, double flux, double h, double mean_h, double density) {
    double mean = water(s, mean_h).density, mixed = water(s, h).density, mean_flux = dmax(loop.flow, 50) / c->area;
    double own = frict(&loop.p, REAL(h), REAL(flux), &c->diameter, &plant.roughness) * c->rise;
    double others = frict(&loop.p, REAL(mean_h), REAL(mean_flux), &c->diameter, &plant.roughness) * c->rise;
    own += flux * flux * (c->form_loss / (2 * mixed) + 1 / mixed - 1 / mean);
    others += c->form_loss * mean_flux * mean_flux / (2 * mean);
    double excess = own - others + GRAVITY * c->rise * (density - mean);
    double donor = excess > 0 ? mixed : mean, lateral = 40 * flux * flux / donor;
    return clamp(1 - 2 * excess / (2 * own + sqrt(4 * own * own + 4 * lateral * fabs(excess))), 0.7, 1.2);
}

/* The share of its flow that the hot channel trades with its neighbours over a level, by eddies and
 * conduction. Slugs add to it, most of all where they give way to annular flow, as Beus found. */
INTRINSIC double exchange(Saturation s, const Cell *c, double flux, double h) {
    Water w = water(s, h);
    Fluid f = w.quality < 1 ? liquid(s, w.t) : vapour(s, w.t);
    double x = w.quality, d = c->diameter, re = flux * d / f.viscosity, stanton = 1 / (re * prandtl(f));
    if (re > 2000) stanton += 0.004 * pow(re, -0.1) * ramp(re, 2000, 6000);
    if (x > 0 && x < 1) {
        double peak = (0.4 * sqrt(GRAVITY * d * s.rf * (s.rf - s.rg)) / flux + 0.6) / (sqrt(s.rf / s.rg) + 0.6);
        double tail = 0.57 * pow(re, 0.0417), slugs = x < peak ? x / peak :
            dmax(1 - tail, 0.05) / (x / peak - dmin(tail, 0.95));
        stanton *= 1 + 4 * slugs;
    }
    return stanton * c->rise / d;
}

/* What is left of the critical flux beside an unheated guide tube, and between rods that have bowed. */
INTRINSIC double derating(double p, double flux, double x, double diameter, double burnup) {
    double cold_wall = 13.76 - 1.372 * exp(1.78 * x) - 4.732 * pow(flux / 1356, -0.0535) -
        0.0619 * pow(p / 6.9, 0.14) - 11.1 * pow(diameter, 0.107);
    double closure = 0.1 + 0.085 * sqrt(burnup), bow = closure > 0.5 ? 0.23 * (closure - 0.5) * ramp(p, 10, 16) : 0;
    return clamp(1 - 0.2 * cold_wall, 0.7, 1) * (1 - bow);
}

/* The hot channel's inlet flux over the mean. The downcomer's jet starves it at full flow, and cold
 * water that pools in the lower plenum does at low flow. */
INTRINSIC double inlet_share(Saturation s) {
    const Cell *c = &cell[DOWNCOMER];
    double pooled = loop.mass[LOWER_PLENUM] / cell[LOWER_PLENUM].volume, jet = water(s, loop.h[DOWNCOMER]).density;
    double speed = dmax(loop.flow, 50) / (jet * c->area);
    double richardson = GRAVITY * c->diameter * fabs(jet - pooled) / (pooled * speed * speed);
    return 0.95 - 0.1 * richardson / (1 + richardson);
}

/* The hot channel, which does not act on the loop. It loses flow as it boils and mixes with its
 * neighbours. The margin to the boiling crisis allows for the heat flux upstream, as Tong's does. */
void hotch(RealIn dt) {
    const Cell *c = &cell[CORE];
    Saturation s = saturation(loop.p);
    double h = loop.h[LOWER_PLENUM], flux = inlet_share(s) * dmax(loop.flow, 50) / c->area, remembered = 0;
    double least = 1e9, worst_h = h, worst_flux = flux, worst_voids = 0, worst_critical = 1;
    int worst = 0;
    for (int level = 0; level < LEVELS; level++) {
        int i = CORE + level;
        double heat = plant.peaking * dmax(loop.heat[i], 1), q = heat / (RODS * PERIMETER * c->rise), voids, density;
        double mixing = exchange(s, c, flux, h);
        h = (h + heat / (flux * c->area) + mixing * loop.h[i]) / (1 + mixing);
        voidf(&loop.p, REAL(h), REAL(flux), &c->diameter, REAL(1), REAL(q), &voids, &density);
        flux *= diverted(s, c, flux, h, loop.h[i], density);

        double x = clamp(quality(s, h), -0.5, 0.9), forgetting = 5.9 * pow(1 - x, 4.3) / sqrt(flux / 1356);
        remembered = level == 0 ? q : blend(q, remembered, exp(-forgetting * c->rise / 2));
        double critical = chf(&loop.p, REAL(h), REAL(flux), &c->diameter, REAL((level + 1) * c->rise), &voids) * q /
            remembered;
        critical *= derating(loop.p, flux, x, c->diameter, plant.burnup);
        if (critical < least * q)
            least = critical / q, worst = level, worst_h = h, worst_flux = flux, worst_voids = voids,
                worst_critical = critical;
    }

    Rod *r = &reactor.hot_rod;
    double power = plant.peaking * reactor.power * plant.shape[worst] / (RODS * c->rise), q, slope, reaction, released;
    int regime;
    htc(&loop.p, &worst_h, &worst_flux, &c->diameter, &r->temperature[CLAD], &worst_voids, &worst_critical, &q,
        &slope, &regime);
    oxide(&r->temperature[CLAD], &worst_voids, dt, &r->oxide, &reaction);
    r->conductance = (r->conductance + gap(&loop.p, r->temperature, &plant.gap, &plant.burnup, &r->oxide)) / 2;
    rod(&power, &reaction, &r->conductance, &q, &slope, dt, r->temperature, r->energy, &released);
    ledger.regimes[regime]++;
    ledger.margin = dmin(ledger.margin, least);
    ledger.clad = dmax(ledger.clad, r->temperature[CLAD]);
    ledger.centre = dmax(ledger.centre, 1.5 * r->temperature[0] - 0.5 * r->temperature[1]);
}
