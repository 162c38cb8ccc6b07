/* Valves, safety injection, the controllers and the reactor's protection. */
#include "water.h"

INTRINSIC int befalls(int accident) { return plant.accident == accident && loop.time >= plant.onset; }
INTRINSIC double towards(double x, double target, double most) { return x + clamp(target - x, -most, most); }
INTRINSIC double dead_band(double x, double width) { return x > width ? x - width : x < -width ? x + width : 0; }

/* A spring-loaded valve. It pops partly open, opens fully as the pressure accumulates, and closes
 * more slowly, at a lower pressure. */
void valve(RealIn p, RealIn lift, RealIn reseat, RealIn stroke, RealIn dt, Int lifted, Real opening) {
    if (*p > *lift) *lifted = 1;
    else if (*p < *reseat) *lifted = 0;
    double target = *lifted ? 0.4 + 0.6 * ramp(*p, *lift, 1.03 * *lift) : 0;
    *opening = towards(*opening, target, *dt / (target > *opening ? *stroke : 2 * *stroke));
}

/* The enthalpy of the charging flow after a counterflow heater fed with water at `hot`. */
INTRINSIC double preheated(Saturation s, double flow, double hot) {
    Fluid cold = liquid(s, 420), warm = liquid(s, hot - 50);
    double inner = convection(cold, flow / 4e-3, 0.012, 20), outer = convection(warm, 900, 0.02, 20);
    double least = dmin(flow * cold.cp, 6 * warm.cp), ratio = least / dmax(flow * cold.cp, 6 * warm.cp);
    double units = 18 / (least * (1 / inner + 1 / outer + 0.1)), fade = exp(-units * (1 - ratio));
    double effectiveness = ratio > 0.999 ? units / (1 + units) : (1 - fade) / (1 - ratio * fade);
    return enthal(REAL(s.p), REAL(320)) + effectiveness * least * (hot - 320) / flow;
}

/* Mixes the flows into the cold leg: charging, the safety pumps, and an accumulator whose gas
 * expands as `accumulator` cubic metres of water leave it. */
void inject(RealIn p, IntIn started, RealIn charging, RealIn dt, Real accumulator, Real flow, Real h,
            Real boron) {
    static const float head[] = {1, 5, 9, 12, 14, 15.5f}, delivery[] = {60, 52, 40, 27, 15, 0};
    double pumped = *started ? lookup(INT(6), head, delivery, p) : 0, dumped = 0;
    double gas = 4.5 * pow(12 / (12 + *accumulator), 1.3);
    if (gas > *p && *accumulator < 25) {
        dumped = dmin(0.012 * sqrt(2e9 * (gas - *p)), 1000 * (25 - *accumulator) / *dt);
        *accumulator += *dt * dumped / 1000;
    }
    *flow = *charging + pumped + dumped, *h = *boron = 0;
    if (*flow <= 0) return;
    double energy = *charging > 0 ? *charging * preheated(saturation(*p), *charging, loop.t[SUCTION]) : 0;
    if (pumped + dumped > 0) energy += (pumped + dumped) *
        enthal(p, REAL((300 * pumped + 320 * dumped) / (pumped + dumped)));
    *h = energy / *flow, *boron = (2000 * pumped + 1500 * dumped) / *flow;
}

/* Heaters and spray hold the pressure, and charging holds the level. */
INTRINSIC void control_pressuriser(double dt, double warming) {
    double error = loop.p - RATED_PRESSURE;
    if (fabs(error) < 0.3) control.pressure_sum = clamp(control.pressure_sum + dt * error / 60, -0.1, 0.1);
    double signal = error + control.pressure_sum;
    source.heater = signal < -0.17 ? 900 : clamp(PRESSURISER_LOSS - 1500 * signal, 0, 400);
    if (loop.level < 0.12) source.heater = 0;
    double spray = 25 * ramp(signal, 0.17, 0.5) * dmin(square(loop.flow / RATED_FLOW), 1);
    source.spray = towards(source.spray, spray, 8 * dt);
    double shortfall = clamp(0.55 + 0.012 * warming, 0.25, 0.65) - loop.level;
    control.charging = towards(control.charging, clamp(60 * dead_band(shortfall, 0.01), 0, 8), 2 * dt);
}

/* The control bank follows the mean temperature and the mismatch of reactor and turbine. */
INTRINSIC void control_rods(double dt, double warming, double load) {
    control.lagged += (warming - control.lagged) * dt / (dt + 4);
    double mismatch = reactor.neutrons - shell.steam / control.steam;
    double error = 2.5 * warming - 1.5 * control.lagged + 14 * (1 - load) + mismatch * (fabs(mismatch) < 0.02 ? 8 : 20);
    double speed = fabs(error) < 0.8 ? 0 : copysign(6e-4 + 4.4e-3 * ramp(fabs(error), 1.7, 2.8), error);
    if (speed < 0 && reactor.neutrons > 1.03) speed = 0;
    if (befalls(ROD_WITHDRAWAL)) speed = -0.02 * plant.severity;
    reactor.bank = clamp(reactor.bank + dt * speed, 0, 1);
    if (control.trip && !plant.scram_fails) {
        double falling = dmax(loop.time - control.trip_time, 0);
        reactor.scram = falling < 1.7 ? 0.3 * falling * falling : dmin(0.867 + 0.2 * (falling - 1.7), 1);
    }
}

/* Feed follows the steam and corrects the level. A small pump takes over if the main ones stop. */
INTRINSIC void control_feed(double dt, double warming) {
    double error = control.level - shell.level, demand = shell.steam + control.steam * (3 * error + control.level_sum);
    if (demand > 0 && demand < 1.2 * control.steam) control.level_sum += dt * error / 30;
    if (befalls(FEED_LOSS) || control.injecting || shell.level > 0.85 || (control.trip && warming < -12))
        demand = control.trip ? 0.04 * control.steam : 0;
    shell.feed = towards(shell.feed, clamp(demand, 0, 1.2 * control.steam), 0.25 * dt * control.steam);
}

/* The relief and safety valves vent steam, or froth once the level nears the top. */
INTRINSIC void control_relief(double dt) {
    valve(&loop.p, REAL(16.2), REAL(16), REAL(1), REAL(dt), &control.relief.lifted, &control.relief.opening);
    valve(&loop.p, REAL(17.1), REAL(16.5), REAL(0.3), REAL(dt), &control.safety.lifted, &control.safety.opening);
    double area = 1.2e-3 * control.relief.opening + 6e-3 * control.safety.opening;
    source.relief = 0;
    if (area == 0) return;

    /* The steam drags liquid into the nozzle from a depth that grows with its Froude number. */
    Saturation s = saturation(loop.p);
    double vented = area * choke(&loop.p, REAL(s.hg), REAL(0.4), REAL(8));
    double reach = 1.7 * pow(square(vented) / (GRAVITY * s.rg * (s.rf - s.rg)), 0.2), clearance = 8 * (1 - loop.level);
    double dryness = clearance < reach ? pow(clearance / reach, 3.25 * square(1 - clearance / reach)) : 1;
    source.relief_h = loop.pressuriser_h > s.hg ? loop.pressuriser_h :
        blend(dmin(s.hf, loop.pressuriser_h), s.hg, dryness);
    source.relief = area * choke(&loop.p, &source.relief_h, REAL(0.4), REAL(8));
}

void contrl(RealIn dt) {
    double warming = (loop.t[HOT_LEG] + loop.t[COLD_LEG]) / 2 - control.average;
    double load = control.trip ? 0 : befalls(LOAD_CHANGE) ? 1 - 0.6 * plant.severity : 1;
    control_pressuriser(*dt, warming);
    control_rods(*dt, warming, load);
    control_feed(*dt, warming);
    control_relief(*dt);
    double throttle = dmin(load * control.steam / shell.p, 1.05 * control.turbine);
    shell.throttle = towards(shell.throttle, throttle, *dt * control.turbine * (control.trip ? 2 : 0.15));
    valve(&shell.p, REAL(7.6), REAL(7.2), REAL(1.5), dt, &control.dump.lifted, &control.dump.opening);
}

/* Trips the reactor once a limit has been passed for the sampled delay. The instruments work in
 * single precision. */
void trips(RealIn dt) {
    float p = (float)loop.p, hot = (float)loop.t[HOT_LEG], cold = (float)loop.t[COLD_LEG];
    float flux = (float)(reactor.neutrons * plant.power / RATED_POWER), flow = (float)(loop.flow / RATED_FLOW);
    float tilt = (float)(plant.shape[2] + plant.shape[3] - plant.shape[0] - plant.shape[1]);
    float penalty = tilt > 0.05f ? 1.5f * (tilt - 0.05f) : tilt < -0.2f ? -0.2f - tilt : 0;
    float allowed = 36 * (1.25f - 0.02f * ((hot + cold) / 2 - 581) + 0.1f * (p - 15.5f) - penalty);
    Saturation s = saturation(loop.p), out = saturation(shell.p);
    float subcooling = (float)s.t - hot;

    /* The heat balance sees overpower that the flux detectors miss behind cold water. */
    double rise = sensible(dmax(s.t - cold, 0), s.cpf, LIQUID_CP) - sensible(dmax(subcooling, 0), s.cpf, LIQUID_CP);
    float thermal = flow * (float)(rise * RATED_FLOW / RATED_POWER);
    flux *= expf(0.004f * (cold - (float)plant.inlet));

    /* A level gauge weighs the column, and is true only at the pressure of its calibration. */
    float level = (float)((blend(s.rg, s.rf, loop.level) - 102) / 492);
    float shell_level = (float)((blend(out.rg, out.rf, shell.level) - 31) / 727);
    int passed = (flux > 1.15f || thermal > 1.12f) << HIGH_FLUX | (p > 16.5f || level > 0.92f) << HIGH_PRESSURE |
                 (p < 13.6f) << LOW_PRESSURE | (flow < 0.85f || loop.speed < 0.88) << LOW_FLOW |
                 (hot - cold > allowed || subcooling < 3) << OVERHEAT |
                 (shell_level < 0.3f || (shell_level < 0.42f && shell.feed < 0.5 * shell.steam)) << LOW_LEVEL;
    for (int cause = HIGH_FLUX; cause < TRIPS; cause++) {
        control.timer[cause] = passed >> cause & 1 ? control.timer[cause] + *dt : 0;
        if (!control.trip && control.timer[cause] > plant.trip_delay * (cause == OVERHEAT ? 3 : 1))
            control.trip = cause, control.trip_time = loop.time;
    }
    if (p < 12.8f || shell.p < 4 || (level < 0.1f && subcooling < 15)) control.injecting = 1;
    else if (p > 15 && subcooling > 30 && level > 0.3f) control.injecting = 0;
    if (control.injecting && !control.trip) control.trip = LOW_PRESSURE, control.trip_time = loop.time;
}
