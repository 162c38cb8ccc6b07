/* The terms of the loop's momentum equation, and discharge through openings. */
#include "water.h"

/* Darcy's factor: laminar, or Colebrook's by a Newton step from Haaland's estimate. */
INTRINSIC double darcy(double re, double roughness) {
    if (re < 2000) return 64 / dmax(re, 1);
    double y = -0.7817 * log(6.9 / re + pow(roughness / 3.7, 1.11));
    double inner = roughness / 3.7 + 2.51 * y / re;
    y -= (y + 0.8686 * log(inner)) / (1 + 2.18 / (re * inner));
    return re < 4000 ? blend(64 / re, 1 / (y * y), ramp(re, 2000, 4000)) : 1 / (y * y);
}

/* Friction in two layers, as Darcy's factor over density. Bisection finds the angle of wetted wall
 * at which both layers lose the same pressure. */
INTRINSIC double layered(Fluid l, Fluid v, double x, double g, double d, double roughness) {
    double low = 0, high = PI, factor = 0;
    for (int pass = 0; pass < 12; pass++) {
        double angle = (low + high) / 2, chord = sin(angle), holdup = (angle - chord * cos(angle)) / PI;
        double ul = (1 - x) / (l.density * holdup), uv = x / (v.density * (1 - holdup));
        double dl = PI * d * holdup / angle, dv = PI * d * (1 - holdup) / (PI - angle + chord);
        double fl = darcy(g * l.density * ul * dl / l.viscosity, roughness / dl);
        double fv = darcy(g * v.density * uv * dv / v.viscosity, roughness / dv);
        double wet = fl * l.density * ul * ul * angle, dry = fv * v.density * uv * uv * (PI - angle);
        double between = dmax(fv, 0.056) * v.density * (uv - ul) * fabs(uv - ul) * chord;
        if ((wet - between) / holdup > (dry + between) / (1 - holdup)) low = angle;
        else high = angle;
        factor = (wet + dry) / PI;
    }
    return factor;
}

/* The pressure lost to friction in a metre. Two phases have a multiplier of Friedel's form. */
double frict(RealIn p, RealIn h, RealIn flux, RealIn diameter, RealIn roughness) {
    Saturation s = saturation(*p);
    Water w = water(s, *h);
    double x = w.quality, g = dmax(fabs(*flux), 1e-3), d = *diameter, wet = 0, dry = 0;
    Fluid l = liquid(s, w.t), v = vapour(s, w.t);
    if (x < 1) wet = darcy(g * d / l.viscosity, *roughness / d) / l.density;
    if (x > 0) dry = darcy(g * d / v.viscosity, *roughness / d) / v.density;
    double factor = x <= 0 ? wet : dry;
    if (x > 0 && x < 1) {
        double froude = square(g / w.density) / (GRAVITY * d), weber = g * g * d / (w.density * surface_tension(s));
        double ratio = v.viscosity / l.viscosity;
        double contrast = pow(s.rf / s.rg, 0.9) * pow(ratio, 0.2) * pow(1 - ratio, 0.7);
        double mixing = 3.2 * pow(x, 0.8) * pow(1 - x, 0.25) * contrast / pow(froude * weber, 0.04);
        factor = wet * (square(1 - x) + mixing) + dry * x * x;
    }
    if (x > 0.2 && x < 1) {
        /* In annular flow the wall feels only the film: the liquid that is not torn off as drops. */
        double jg = g * x / s.rg, re = g * (1 - x) * d / l.viscosity;
        double tearing = s.rg * jg * jg * d / surface_tension(s) * pow(s.rf / s.rg - 1, 1.0 / 3);
        double drops = dmin(tanh(7.25e-7 * pow(tearing, 1.25) * sqrt(sqrt(re))), 0.9);
        double holdup = 1 / (1 + x / (1 - x) * pow(s.rf / s.rg, 2.0 / 3));
        double film = darcy(re * (1 - drops), *roughness / d) * square((1 - x) / holdup) / s.rf;
        factor = blend(factor, film, ramp(x, 0.2, 0.4) * (1 - ramp(x, 0.8, 1)));
    }
    if (x > 0 && x < 1) {
        /* Slow flow in a wide pipe separates. */
        double froude = g / (w.density * sqrt(GRAVITY * d));
        if (froude < 1 && d > 0.1) factor = blend(layered(l, v, x, g, d, *roughness), factor, ramp(froude, 0.5, 1));
    }
    return factor * *flux * g / (2 * d);
}

/* The void fraction by drift flux. On a heated wall bubbles survive in subcooled liquid, from a
 * point of departure that conduction sets at low Peclet numbers and the flow at high ones. */
void voidf(RealIn p, RealIn h, RealIn flux, RealIn diameter, RealIn slope, RealIn wall_flux, Real voids,
           Real density) {
    Saturation s = saturation(*p);
    Water w = water(s, *h);
    double x = w.quality, g = dmax(fabs(*flux), 10);
    if (*wall_flux > 1 && x < 1) {
        Fluid l = liquid(s, w.t);
        double peclet = g * *diameter * l.cp / l.conductivity;
        double subcooling = peclet < 7e4 ? *wall_flux * *diameter / (455 * l.conductivity) :
            154 * *wall_flux / (g * l.cp);
        double departure = -l.cp * subcooling / (s.hg - s.hf);
        if (x > departure) x -= departure * exp(x / departure - 1);
    }
    if (x <= 0 || x >= 1) {
        *voids = x > 0, *density = w.density;
        return;
    }
    double rl = w.quality < 0 ? w.density : s.rf, jg = g * x / s.rg, j = jg + g * (1 - x) / rl;
    double buoyancy = GRAVITY * (rl - s.rg), bond = *diameter * sqrt(buoyancy / surface_tension(s));
    double bubbly = 1.41 * bubble_speed(s), slug = 0.35 * sqrt(buoyancy * *diameter / rl);
    if (bond > 30) {
        /* No slug can span a wide duct. Caps rise instead, at a speed that viscosity limits. */
        double sigma = surface_tension(s), number = liquid(s, w.t).viscosity / sqrt(rl * sigma * *diameter / bond);
        double caps = pow(rl / s.rg, 0.157) * (number < 2.25e-3 ? 0.03 * pow(number, -0.562) : 0.92);
        double churning = jg / bubble_speed(s), fade = exp(-1.39 * churning);
        slug = bubble_speed(s) * blend(caps, 1.41, fade);
    }
    double alpha = jg / j;
    for (int pass = 0; pass < 8; pass++) {
        double spread = 1 + 0.2 * (1 - sqrt(s.rg / rl)), drift, last = alpha;
        if (alpha < 0.3) {
            if (*wall_flux > 1) spread = blend(1, spread, ramp(alpha, 0, 0.15));
            drift = blend(bubbly * pow(1 - alpha, 1.75), slug, ramp(alpha, 0.2, 0.3));
        } else if (alpha < 0.7) {
            drift = slug;
        } else {
            double annular = ramp(alpha, 0.7, 0.9), film = (1 - alpha) / (alpha + 4 * sqrt(s.rg / rl));
            spread = blend(spread, 1 + 0.2 * film, annular);
            drift = blend(slug, film * sqrt(buoyancy * *diameter * (1 - alpha) / (0.015 * rl)), annular);
        }
        if (alpha > 0.95) {
            /* A mist, whose drops are as large as the steam's drag allows. */
            double size = dmin(12 * surface_tension(s) / (s.rg * jg * jg), 3e-3), viscosity = vapour(s, s.t).viscosity;
            double settling = size / 2 * pow(square(buoyancy) / (viscosity * s.rg), 1.0 / 3);
            drift = blend(drift, (1 - alpha) * settling, ramp(alpha, 0.95, 0.99));
        }
        alpha = dmin(jg / dmax(spread * j + drift * *slope, 0.5 * j), 1);
        if (fabs(alpha - last) < 1e-5) break;
    }
    if (fabs(*slope) < 0.3) {
        /* Slow flow in a level pipe stratifies, and the steam slips as in Smith's equal-head model. */
        double waves = 0.5 * alpha * sqrt(alpha * buoyancy * *diameter / s.rg), wetness = 0.4 * (1 - x) / x;
        double slip = 0.4 + 0.6 * sqrt((rl / s.rg + wetness) / (1 + wetness));
        double layered = jg / (jg + slip * (j - jg));
        alpha = blend(layered, alpha, dmax(ramp(jg, 0.5 * waves, waves), ramp(g, 2000, 3000)));
    } else if (*slope < 0) {
        /* Falling liquid cannot hold more steam than flooding allows. */
        double kutateladze = (j - jg) / bubble_speed(s), held = 1 / (1 + 0.35 * sqrt(kutateladze));
        alpha = dmin(alpha, dmax(jg / j, held));
    }
    *voids = alpha, *density = blend(rl, s.rg, alpha);
}

/* The loss coefficient of a cell's fittings, which grows as the flow slows: spacer grids in the
 * core, bends elsewhere. Two phases add to it by Chisholm's form. */
INTRINSIC double fittings(Saturation s, const Cell *c, int grids, double flux, double t, double x) {
    double viscosity = x < 1 ? liquid(s, t).viscosity : vapour(s, t).viscosity;
    double re = dmax(fabs(flux) * c->diameter / viscosity, 10), form = c->form_loss;
    if (grids) form *= dmin(0.55 + 11.3 * pow(re, -0.264) + 430 * pow(re, -0.9), 4);
    else if (re < 2e5) form *= re < 3000 ? 1.2 + 2500 / re : pow(2e5 / re, 0.17);
    if (x <= 0 || x >= 1) return form;
    double contrast = s.rf / s.rg - 1, slip = grids ? 1 : 1 + 2.2 / (3.5 * dmax(form, 0.5));
    return form * (1 + contrast * x * (slip * (1 - x) + x)) / (1 + contrast * x);
}

/* Sums round the ring the losses, the weight of the water and the length over area. Also brings
 * each cell's temperature and void fraction up to date. */
void drops(Real loss, Real weight, Real inertia) {
    Saturation s = saturation(loop.p);
    *loss = *weight = *inertia = 0;
    for (int i = 0; i < CELLS; i++) {
        const Cell *c = &cell[i], *next = &cell[i + 1 < CELLS ? i + 1 : 0];
        int heated = i >= CORE && i < UPPER_PLENUM;
        double length = c->volume / c->area, flux = loop.flow / c->area, mixed, x, density;
        double wall_flux = heated ? loop.heat[i] / (RODS * 2 * PI * ROD_RADIUS * length) : 0;
        state(&loop.p, &loop.h[i], &loop.t[i], &mixed, &x);
        density = mixed, loop.voids[i] = 0;
        if (heated || x > 0)
            voidf(&loop.p, &loop.h[i], &flux, &c->diameter, REAL(c->rise / length), &wall_flux, &loop.voids[i],
                &density);

        /* A sudden expansion loses Borda and Carnot's head; a contraction, that of its jet. */
        double ratio = c->area / next->area, form = fittings(s, c, heated, flux, loop.t[i], x);
        if (ratio < 1) form += square(1 - ratio);
        else form += square(ratio * (1 / (0.62 + 0.38 / (ratio * ratio * ratio)) - 1));
        if (heated && x < 0) {
            /* A hot wall thins the liquid next to it. */
            Fluid bulk = liquid(s, loop.t[i]);
            double wall = loop.t[i] + wall_flux / convection(bulk, flux, c->diameter, 10);
            length *= pow(liquid(s, wall).viscosity / bulk.viscosity, 0.25);
        }
        *loss += length * frict(&loop.p, &loop.h[i], &flux, &c->diameter, &plant.roughness);
        *loss += form * flux * fabs(flux) / (2 * mixed);
        *weight += GRAVITY * c->rise * density;
        *inertia += c->volume / square(c->area);
    }
}

/* The pump's head and its derivative by flow, from homologous curves degraded by vapour and by
 * cavitation. Without power the shaft coasts down over `dt`. */
void pump(RealIn p, RealIn h, RealIn flow, RealIn inertia, IntIn powered, RealIn dt, Real speed, Real head,
          Real slope) {
    static const float voids[] = {0, 0.1f, 0.25f, 0.6f, 0.85f, 1}, loss[] = {0, 0.05f, 0.7f, 0.95f, 0.7f, 0};
    Saturation s = saturation(*p);
    Water w = water(s, *h);
    double n = *speed, q = *flow / RATED_FLOW * 745 / w.density, lift, torque, fall;
    if (q <= n) {
        double u = q / dmax(n, 1e-6);
        lift = n * n * (1.35 - u * (0.1 + 0.25 * u));
        fall = n * (0.1 + 0.5 * u);
        torque = n * n * (0.6 + u * (0.65 - 0.25 * u));
    } else {
        double u = n / q;
        lift = q * q * (u * (0.2 + 1.2 * u) - 0.4);
        fall = q * (0.8 - 0.2 * u);
        torque = q * q * (u * (0.95 + 0.45 * u) - 0.4);
    }
    /* Viscosity costs head and adds the friction of the impeller's discs. */
    Fluid f = w.quality < 1 ? liquid(s, w.t) : vapour(s, w.t);
    double re = dmax(n, 0.01) * 25 * f.density / f.viscosity, intact = 1 - 0.1 * (pow(2e8 / re, 0.17) - 1);
    torque += n * n * (re > 3e5 ? 0.9 * pow(re, -0.2) : 40 / sqrt(re));
    if (w.quality > 0) intact -= lookup(INT(6), voids, loss, REAL(w.quality * w.density / s.rg));
    double suction = 1e6 * (*p - psat(&w.t)) / (w.density * GRAVITY), needed = 25 * n * n + 20 * q * q;
    if (suction < needed) intact *= 0.7 + 0.3 * ramp(suction, 0, needed);
    *head = 75 * GRAVITY * w.density * (lift > 0 ? intact * lift : lift);
    *slope = -75 * GRAVITY * 745 * intact * fall / RATED_FLOW;
    if (*powered) return;
    double bearing = n > 0.05 ? 0.01 + 0.02 * n * n : 0.04 - 0.6 * n;
    *speed = dmax(n - *dt * (intact * torque * w.density / 745 + bearing) / *inertia, 0);
}

/* The mass flux at a throat where the pressure is `p`, after an expansion with Leung's parameter
 * omega that starts to flash at `flash`. */
INTRINSIC double throat_flux(double p, double upstream, double flash, double density, double omega) {
    double work = upstream - dmax(p, flash), swell = 1;
    if (p < flash) {
        work += omega * flash * log(flash / p) + (1 - omega) * (flash - p);
        swell += omega * (flash / p - 1);
    }
    return sqrt(2e6 * density * work) / swell;
}

/* The mass flux through an opening: a perfect gas's for dry steam, otherwise the greatest over the
 * throat's pressure, by golden section. In a short opening the liquid has no time to flash. */
double choke(RealIn p, RealIn h, RealIn back, RealIn slenderness) {
    if (*back >= *p) return 0;
    Saturation s = saturation(*p);
    Water w = water(s, *h);
    double discharge = 1 / sqrt(1.4);
    Fluid fluid = w.quality < 0.5 ? liquid(s, w.t) : vapour(s, w.t);
    double re = sqrt(2e6 * (*p - *back) * w.density) * 0.05 / fluid.viscosity;
    if (*slenderness > 0) discharge = 1 / sqrt(1.4 + *slenderness * darcy(re, 4e-4));
    if (w.quality > 0.999) {
        double gamma = 1.3 - 0.16 * exp((s.t - w.t) / 30), exponent = (gamma - 1) / gamma;
        double ratio = dmax(*back / *p, pow(2 / (gamma + 1), 1 / exponent));
        return discharge * pow(ratio, 1 / gamma) * sqrt(2e6 * *p * w.density * (1 - pow(ratio, exponent)) / exponent);
    }
    double flash = w.quality < 0 ? dmin(psat(REAL(w.t)), *p) : *p, x = dmax(w.quality, 0);
    Saturation f = saturation(flash);
    double expansion = 1000 * flash * (1 / f.rg - 1 / f.rf) / (f.hg - f.hf);
    double omega = w.density * (x * (1 - 2 * expansion) / f.rg + f.cpf * f.t * square(expansion) / (1000 * flash));
    if (*slenderness < 12) omega *= 0.15 + 0.85 * *slenderness / 12;
    if (w.quality < 0 && *slenderness > 0) {
        /* A fast fall of pressure overshoots saturation before bubbles nucleate. */
        double reduced = w.t / 647.1, tension = surface_tension(f), rate = 0.02 * (*p - flash) / *slenderness;
        double delay = 0.253e-6 * tension * sqrt(tension / (1.38e-23 * 647.1)) * pow(reduced, 13.73);
        flash = dmax(flash - delay * sqrt(1 + 14 * pow(rate, 0.8)) / (1 - f.rg / f.rf), 0.7 * flash);
    }
    const double golden = 0.6180339887498949;
    double low = *back, high = *p, a = blend(high, low, golden), b = blend(low, high, golden);
    double at_a = throat_flux(a, *p, flash, w.density, omega), at_b = throat_flux(b, *p, flash, w.density, omega);
    while (high - low > 0.005 * *p) {
        if (at_a > at_b) {
            high = b, b = a, at_b = at_a, a = blend(high, low, golden);
            at_a = throat_flux(a, *p, flash, w.density, omega);
        } else {
            low = a, a = b, at_a = at_b, b = blend(low, high, golden);
            at_b = throat_flux(b, *p, flash, w.density, omega);
        }
    }
    return discharge * dmax(at_a, at_b);
}
