/* Heat transfer between water and walls, and the steam generator. */
#include "water.h"

/* The critical heat flux: bubble crowding or the drying of a film when the flow is fast, and
 * Zuber's limit for a pool when it is slow. The corrections for the bundle are in single precision. */
double chf(RealIn p, RealIn h, RealIn flux, RealIn diameter, RealIn height, RealIn voids) {
    static const float pressure[] = {1, 4, 7, 10, 13, 16, 19}, base[] = {4300, 5200, 4900, 3900, 3100, 2350, 1500};
    Saturation s = saturation(*p);
    double x = quality(s, *h), g = fabs(*flux), latent = s.hg - s.hf;
    if (x >= 1) return 1;
    double pool = 0.131 * latent * sqrt(s.rg * s.rf) * bubble_speed(s) * dmax(1 - *voids, 0.02);
    if (x < 0) pool *= 1 - 0.1 * pow(s.rf / s.rg, 0.75) * x;
    if (g < 500) {
        /* Rising steam can hold back the liquid that would rewet the rods. */
        double laplace = sqrt(surface_tension(s) / (GRAVITY * (s.rf - s.rg)));
        double wallis = *diameter < 40 * laplace ? 0.8 * sqrt(*diameter / laplace) : 3.2;
        double flooding = wallis * latent * sqrt(s.rg * s.rf) * bubble_speed(s) / square(1 + sqrt(sqrt(s.rg / s.rf)));
        pool = dmin(pool, (flooding + g * latent * (1 - x)) * *diameter / (4 * *height));
    }
    if (g < 100) return dmax(pool, 1);

    double weber = g * g * *diameter / (s.rf * surface_tension(s));
    double dryout = clamp(1.9 * pow(weber, -0.17) * (1 - 0.3 * square(*p / 16)), 0.15, 0.95);
    double forced = lookup(INT(7), pressure, base, p) * pow(g / 3000, x < 0 ? 0.4 - x : 0.4 - 0.9 * x);
    if (x < 0) forced *= 1 - 2.4 * x;
    else if (x < dryout) forced *= 1 - 0.85 * x / dryout;
    else forced *= 0.15 * (1 - x) / (1 - dryout);

    /* Katto's regimes of length, flow and density bound the flux in a long channel. */
    double slender = *height / *diameter, ratio = s.rg / s.rf, inverse = 1 / (weber * slender), boiling;
    double developed = 1 + 0.0031 * slender, entrained = 0.1 * pow(ratio, 0.133) * pow(inverse, 1.0 / 3) / developed;
    double slow = (slender < 50 ? 0.25 : slender > 150 ? 0.34 : 0.205 + 9e-4 * slender) * pow(inverse, 0.043) / slender;
    if (ratio < 0.15) {
        double fast = 0.098 * pow(ratio, 0.133) * pow(inverse, 0.433) * pow(slender, 0.27) / developed;
        boiling = dmin(slow, dmin(entrained, fast));
    } else {
        double dense = 0.0384 * pow(ratio, 0.6) * pow(inverse, 0.173) / (1 + 0.28 * pow(inverse, 0.233) * slender);
        boiling = dmin(slow, dmax(dense, 0.234 * pow(ratio, 0.513) * pow(inverse, 0.433) * pow(slender, 0.27) /
            developed));
    }
    forced = dmin(forced, 3 * boiling * g * latent * (1 - dmin(x, 0)));

    float d = (float)*diameter, z = (float)*height, bore = d < 0.025f ? sqrtf(0.008f / d) : 0.566f;
    float past_grid = z - 0.52f * floorf(z / 0.52f);
    float grid = 1 + 0.6f * powf((float)g / 1000, 0.2f) * expf(-0.1f * past_grid / d);
    float entrance = z > 5 * d ? expf(d / z * expf(2 * (float)*voids)) : 1.22f;
    float bundle = x > 0 ? 1 - 0.2f * (float)x : 1;
    return dmax(blend(pool, forced * (bore * grid * entrance * bundle), ramp(g, 100, 500)), 1);
}

/* Film boiling: a laminar blanket of steam or a mist, whichever cools better, and radiation. */
INTRINSIC double film_coefficient(Saturation s, double x, double g, double diameter, double wall, double voids) {
    Fluid v = vapour(s, (wall + s.t) / 2);
    double excess = wall - s.t, latent = s.hg - s.hf + 0.4 * v.cp * excess, buoyancy = GRAVITY * (s.rf - v.density);
    double wavelength = 2 * PI * sqrt(surface_tension(s) / buoyancy), k = v.conductivity;
    double blanket = 0.62 * sqrt(sqrt(k * k * k * v.density * buoyancy * latent / (v.viscosity * excess * wavelength)));
    double mist = convection(v, g * blend(s.rg / s.rf, 1, dmax(x, 0)), diameter, excess);
    double radiation = 4e-11 * (wall * wall + s.t * s.t) * (wall + s.t) * (1 - 0.6 * voids);
    return dmax(blanket * (1 - voids), mist) + radiation;
}

/* The boiling curve: the heat flux `q` from a wall, and a positive slope for an implicit step. */
void htc(RealIn p, RealIn h, RealIn flux, RealIn diameter, RealIn wall, RealIn voids, RealIn critical, Real q,
         Real slope, Int regime) {
    Saturation s = saturation(*p);
    Water w = water(s, *h);
    double x = w.quality, g = fabs(*flux), difference = *wall - w.t, excess = *wall - s.t;
    if (x >= 1) {
        *slope = convection(vapour(s, (*wall + w.t) / 2), g, *diameter, difference);
        *q = *slope * difference, *regime = STEAM;
        return;
    }
    Fluid l = liquid(s, w.t);
    double single = convection(l, g * (1 - dmax(x, 0)), *diameter, difference);
    if (x > 0 && excess < 0) {
        *slope = single * (1 + 3.8 * pow(x / (1 - x), 0.76) * pow(22.06 / *p, 0.38));
        *q = *slope * difference, *regime = CONDENSATION;
        return;
    }
    if (x > 0) single *= pow(1 + x * prandtl(l) * (s.rf / s.rg - 1), 0.35);
    double sites = nucleation(*p) / (1 + 0.05 * pow(g * *diameter / l.viscosity, 0.16));
    double onset = sqrt(8e-3 * surface_tension(s) * s.t * single * fabs(difference) /
        (l.conductivity * s.rg * (s.hg - s.hf)));
    if (excess <= onset) {
        *slope = single, *q = single * difference, *regime = CONVECTION;
        return;
    }

    /* The superheat at which convection and boiling together reach the critical flux. */
    double spare = dmax(*critical - single * (s.t - w.t + onset), 0);
    double crisis = onset + (sqrt(single * single + 4 * sites * spare) - single) / (2 * sites);
    if (excess <= crisis) {
        *q = single * difference + sites * square(excess - onset);
        *slope = single + 2 * sites * (excess - onset), *regime = NUCLEATE;
        return;
    }
    double rewet = crisis + 40 + 0.6 * (647.1 - s.t) + 1.5 * (s.t - w.t);
    *q = film_coefficient(s, x, g, *diameter, *wall, *voids) * excess, *regime = FILM;
    if (excess < rewet) *q = blend(*q, *critical, square((rewet - excess) / (rewet - crisis))), *regime = TRANSITION;
    *slope = *q / difference;
}

/* The pressuriser's wall, on which steam condenses above the level. Returns the heat it gives up. */
INTRINSIC double pressuriser_wall(Saturation s, double dt) {
    double t = water(s, loop.pressuriser_h).t, difference = loop.pressuriser_wall - t, height = 8 * (1 - loop.level);
    Fluid l = liquid(s, t);
    double below = convection(l, loop.surge / 2.75, 1.9, difference), above = 0;
    if (loop.pressuriser_wall > s.t) below += nucleation(s.p) * (loop.pressuriser_wall - s.t);
    if (height > 0)
        above = difference < 0 ? condensation(s, l, height, difference) :
            convection(vapour(s, t), 0, height, difference);
    double film = blend(above, below, loop.level), conductance = 48 * film / (1 + 0.5 * film);
    double heat = conductance * difference / (1 + dt * conductance / PRESSURISER_STEEL);
    loop.pressuriser_wall -= dt * heat / PRESSURISER_STEEL;
    return heat;
}

/* The steel of the pipes and the vessel: a skin and a bulk, insulated outside. */
void walls(RealIn dt) {
    Saturation s = saturation(loop.p);
    source.wall = pressuriser_wall(s, *dt);
    for (int i = SUCTION; i < CELLS; i++) {
        const Cell *c = &cell[i];
        if (c->steel == 0) continue;
        double *t = loop.wall[i], surface = 4 * c->volume / c->diameter, flux = loop.flow / c->area, film;
        if (loop.voids[i] == 0 && t[0] < s.t) {
            film = convection(liquid(s, loop.t[i]), flux, c->diameter, t[0] - loop.t[i]);
        } else {
            double q, critical = chf(&loop.p, &loop.h[i], REAL(flux), &c->diameter, REAL(1), &loop.voids[i]);
            int regime;
            htc(&loop.p, &loop.h[i], REAL(flux), &c->diameter, t, &loop.voids[i], &critical, &q, REAL(0), &regime);
            film = t[0] == loop.t[i] ? 0 : fabs(q / (t[0] - loop.t[i]));
            ledger.regimes[regime]++;
        }
        double thickness = c->steel / (4000 * surface), k = 0.009 + 1.6e-5 * t[0];
        double inner = *dt * surface * film / (1 + film * SKIN * thickness / (2 * k));
        double outer = *dt * surface * 2 * k / thickness, skin = SKIN * c->steel, bulk = c->steel - skin;
        double link = outer * bulk / (outer + bulk);
        t[0] = (skin * t[0] + inner * loop.t[i] + link * t[1]) / (skin + inner + link);
        t[1] = (bulk * t[1] + outer * t[0]) / (bulk + outer);
        loop.heat[i] = inner * (t[0] - loop.t[i]) / *dt;
    }
}

/* The heat through one cell's tubes: the inner film, the metal and its deposit, and outside
 * boiling below the shell's level and steam above it. */
void tubes(RealIn p, RealIn h, RealIn flux, RealIn diameter, RealIn shell_p, RealIn level, RealIn steam,
           RealIn fouling, Real heat, Real conductance) {
    Saturation in = saturation(*p), out = saturation(*shell_p);
    Water w = water(in, *h);
    double difference = w.t - out.t, x = clamp(w.quality, 0, 1), outside = 1.12 * *diameter;
    Fluid l = liquid(in, w.t);
    double film = convection(l, *flux, *diameter, difference / 4);
    if (x > 0) {
        /* Steam condenses in a film that shear drives when the flow is fast, and weight when slow. */
        double falling = condensation(in, l, 9, difference / 4);
        film = dmax(film * sqrt(1 + x * (in.rf / in.rg - 1)), falling * ramp(x, 0, 0.1));
    }
    if (x == 0) film *= pow(prandtl(l) / prandtl(liquid(in, w.t - difference / 4)), 0.11);
    double metal = *diameter * log(1.12) / (2 * (0.0095 + 1.55e-5 * (w.t + out.t) / 2));
    double resistance = 1 / film + metal + *fouling, shell_flux = 5 + *steam / 2.5;
    double wet = convection(liquid(out, out.t), 4 * shell_flux, outside, difference / 4);
    if (difference > 0) {
        double sites = nucleation(*shell_p), b = 1 + resistance * wet;
        wet += sites * 2 * difference / (b + sqrt(b * b + 4 * resistance * sites * difference));
    }
    double covered = ramp(*level, 0, 0.4), overall = covered / (resistance + 1 / wet);
    if (covered < 1)
        overall += (1 - covered) / (resistance + 1 / convection(vapour(out, out.t + difference / 2), shell_flux,
            outside, difference));
    *conductance = TUBE_SURFACE * overall;
    *heat = *conductance * difference;
}

/* The internal energy of a saturated shell that holds `mass`. */
INTRINSIC double shell_energy(Saturation s, double mass) {
    double steam = (SHELL_VOLUME - mass / s.rf) / (1 / s.rg - 1 / s.rf);
    return mass * s.hf + steam * (s.hg - s.hf) - 1000 * s.p * SHELL_VOLUME;
}

/* Natural circulation in the shell: the flow at which the downcomer's weight balances the riser's
 * weight and losses. Returns the share of liquid that the separators then let through. */
INTRINSIC double carry_over(Saturation s, double level, double steam, double feed, double feed_h) {
    Fluid l = liquid(s, s.t), v = vapour(s, s.t);
    double flow = 4 * steam + 100, drift = 1.41 * bubble_speed(s), voids = 0;
    for (int pass = 0; pass < 4; pass++) {
        double x = steam / flow, flux = flow / 4, jg = flux * x / s.rg, jf = flux * (1 - x) / s.rf;
        double falling = liquid_density(s.p, blend(s.hf, feed_h, dmin(feed / flow, 1)));
        double mean = jg / (1.13 * (jg + 2 * jf) + 2 * drift);
        double re = flux * 0.02 / blend(l.viscosity, v.viscosity, x / 2);
        double head = GRAVITY * (18 * level * falling - 10 * blend(s.rf, s.rg, mean));
        double loss = 6 / falling + (8 + 92 * pow(re, -0.2)) * blend(1 / s.rf, 1 / s.rg, x / 2) +
            2 * x * (1 / s.rg - 1 / s.rf);
        voids = jg / (1.13 * (jg + jf) + drift);
        flow = dmax((flow + 4 * sqrt(2 * dmax(head, 0) / loss)) / 2, steam + 10);
    }
    double lift = steam / (9 * sqrt(s.rg * s.rf) * bubble_speed(s));
    double freeboard = dmax(1 - level * (1 + 0.3 * voids), 0.02);
    double entrained = lift < 1 ? 2e-4 * lift / freeboard : 2e-4 * lift * lift * lift / freeboard;
    return dmin(entrained * (1 - steam / flow) + 0.15 * ramp(level, 0.8, 1), 0.3);
}

/* The shell of the steam generator: a saturated pool that feeds the turbine and a vent of that
 * area. `gain` is the energy that the feed brings less what the steam takes. */
void stgen(RealIn heat, RealIn throttle, RealIn vent, RealIn feed, RealIn feed_t, RealIn dt, Real p, Real mass,
           Real energy, Real level, Real steam, Real gain) {
    Saturation s = saturation(*p);
    double feed_h = enthal(REAL(*p), feed_t), carried = carry_over(s, *level, *steam, *feed, feed_h);
    double steam_h = blend(s.hg, s.hf, carried);
    *steam = *throttle * *p;
    if (*vent > 0) *steam += *vent * choke(REAL(*p), REAL(steam_h), REAL(0.1), REAL(20));
    *gain = *feed * feed_h - *steam * steam_h;
    *mass += *dt * (*feed - *steam);
    *energy += *dt * (*heat + *gain);

    double last_p = *p, last = shell_energy(s, *mass) - *energy;
    *p += last > 0 ? -0.01 : 0.01;
    for (int pass = 0; pass < 20; pass++) {
        s = saturation(*p);
        double excess = shell_energy(s, *mass) - *energy;
        if (fabs(excess) < 1e-3 || excess == last) break;
        double next = *p - excess * (*p - last_p) / (excess - last);
        last_p = *p, last = excess, *p = clamp(next, LEAST_PRESSURE, MOST_PRESSURE);
    }
    *level = (*mass / SHELL_VOLUME - s.rg) / (s.rf - s.rg);
}
