/* Sampled transients of a pressurised-water reactor with one loop.
 *
 * The loop is a ring of cells at one pressure, which the pressuriser sets. Water is a homogeneous
 * mixture in equilibrium; slip counts only for weight and moderation. One momentum equation for the
 * whole ring gives the flow. Point kinetics heats the fuel, and a steam generator takes the heat.
 * Each history draws the plant's uncertain parameters and an accident, and starts at steady state.
 *
 * The correlations are simplified or retuned, even those that bear a name: they are not for engineering.
 * Units are m, s, kg, K, kJ and kW, with pressures in MPa and pressure drops in Pa.
 */
#ifndef DODUC_H
#define DODUC_H

#include "fortran.h"

/* An expression as an actual argument. */
#define REAL(x) (&(double){x})
#define INT(x) (&(int){x})

/* The cells, in the direction of flow. */
enum { TUBES, SUCTION = 2, COLD_LEG, DOWNCOMER, LOWER_PLENUM, CORE, UPPER_PLENUM = 10, HOT_LEG, CELLS };
enum { LEVELS = UPPER_PLENUM - CORE, RINGS = 5, CLAD = RINGS, NODES, GROUPS = 6, DECAY_GROUPS = 5 };
enum { LOAD_CHANGE, ROD_WITHDRAWAL, PUMP_TRIP, FEED_LOSS, LEAK, STEAM_LEAK, ACCIDENTS };
enum { NO_TRIP, HIGH_FLUX, HIGH_PRESSURE, LOW_PRESSURE, LOW_FLOW, OVERHEAT, LOW_LEVEL, TRIPS };
enum { CONVECTION, NUCLEATE, TRANSITION, FILM, STEAM, CONDENSATION, REGIMES };
enum { UNIFORM, NORMAL, LOGNORMAL, TRIANGULAR, WEIBULL };
enum { FACTORS = 4, RESULTS = 4, MAX_HISTORIES = 64 };

#define GRAVITY 9.81
#define RATED_POWER 1e6
#define RATED_FLOW 5000.0
#define RATED_PRESSURE 15.5
#define RODS 15000.0
#define PELLET_RADIUS 4.1e-3
#define ROD_RADIUS 4.75e-3
#define TUBE_SURFACE 2600.0
#define PRESSURISER_VOLUME 22.0
#define PRESSURISER_LOSS 120.0
#define PRESSURISER_STEEL 2000.0
#define SHELL_VOLUME 110.0
#define GENERATION_TIME 2e-5
#define DECAY_SHARE 0.065

typedef const float *restrict SingleIn;
typedef struct { double volume, area, diameter, rise, form_loss, steel; } Cell;
typedef struct { double temperature[NODES], energy[NODES], oxide, conductance; } Rod;
typedef struct { double opening; int lifted; } Valve;

/* Means and co-moments of the factors and then the results, and each history's results. */
typedef struct {
    int count;
    double mean[FACTORS + RESULTS], comoment[FACTORS + RESULTS][FACTORS + RESULTS];
    double third[RESULTS], fourth[RESULTS], value[RESULTS][MAX_HISTORIES];
} Tally;

/* COMMON. */
extern const Cell cell[CELLS];
extern const double delayed_share[GROUPS], precursor_decay[GROUPS];
extern struct Plant {
    double power, inlet, gap, peaking, fouling, roughness, doppler, moderator, inertia, burnup;
    double shape[LEVELS], onset, severity, trip_delay;
    int accident, scram_fails;
} plant;
extern struct Loop {
    double time, p, flow, speed, surge, pressuriser_mass, pressuriser_h, pressuriser_wall, level, accumulator;
    double h[CELLS], mass[CELLS], t[CELLS], outflow[CELLS], voids[CELLS], heat[CELLS], boron[CELLS];
    double wall[CELLS][2];
} loop;
extern struct Sources { double leak, injection, injection_h, spray, heater, wall, relief, relief_h; } source;
extern struct Reactor {
    double neutrons, precursor[GROUPS], fragments[DECAY_GROUPS], power, bank, scram, bias;
    Rod rod[LEVELS], hot_rod;
} reactor;
extern struct Shell { double p, mass, energy, level, steam, feed, throttle; } shell;
extern struct Control {
    double average, level, steam, turbine, pressure_sum, level_sum, lagged, charging, trip_time, timer[TRIPS];
    int trip, injecting;
    Valve relief, safety, dump;
} control;

/* What has crossed the plant's boundary, and the extremes of the history. */
extern struct Ledger {
    double mass, energy, boron, margin, clad, centre, pressure;
    int regimes[REGIMES];
} ledger;

/* properties.c */
void satur(RealIn p, Real t, Real hf, Real hg, Real rf, Real rg, Real slope);
double psat(RealIn t);
void state(RealIn p, RealIn h, Real t, Real density, Real quality);
double enthal(RealIn p, RealIn t);
double lookup(IntIn n, SingleIn x, SingleIn y, RealIn at);

/* hydraulics.c */
double frict(RealIn p, RealIn h, RealIn flux, RealIn diameter, RealIn roughness);
void voidf(RealIn p, RealIn h, RealIn flux, RealIn diameter, RealIn slope, RealIn wall_flux, Real voids,
           Real density);
void drops(Real loss, Real weight, Real inertia);
void pump(RealIn p, RealIn h, RealIn flow, RealIn inertia, IntIn powered, RealIn dt, Real speed, Real head,
          Real slope);
double choke(RealIn p, RealIn h, RealIn back, RealIn slenderness);

/* transport.c */
void march(RealIn p, RealIn dt, Real h, Real mass, Real outflow, Real surge, Real surge_energy);
void przr(RealIn p, RealIn old_p, RealIn old_mass, RealIn old_h, RealIn surge, RealIn surge_energy,
          RealIn spray, RealIn spray_h, RealIn relief, RealIn relief_h, RealIn heater, RealIn dt, Real mass,
          Real h, Real level, Real excess);
void press(RealIn dt);
void boron(RealIn dt, RealIn old_mass, RealIn flow, RealIn injected);

/* heat.c */
double chf(RealIn p, RealIn h, RealIn flux, RealIn diameter, RealIn height, RealIn voids);
void htc(RealIn p, RealIn h, RealIn flux, RealIn diameter, RealIn wall, RealIn voids, RealIn critical, Real q,
         Real slope, Int regime);
void walls(RealIn dt);
void tubes(RealIn p, RealIn h, RealIn flux, RealIn diameter, RealIn shell_p, RealIn level, RealIn steam,
           RealIn fouling, Real heat, Real conductance);
void stgen(RealIn heat, RealIn throttle, RealIn vent, RealIn feed, RealIn feed_t, RealIn dt, Real p, Real mass,
           Real energy, Real level, Real steam, Real gain);

/* fuel.c */
double gap(RealIn p, RealIn t, RealIn cold_gap, RealIn burnup, RealIn oxide);
void rod(RealIn power, RealIn reaction, RealIn conductance, RealIn q, RealIn slope, RealIn dt, Real t,
         Real energy, Real released);
void oxide(RealIn t, RealIn voids, RealIn dt, Real thickness, Real heat);
void core(RealIn dt, Real change);
void hotch(RealIn dt);

/* neutrons.c */
void kinet(RealIn reactivity, RealIn dt, Real neutrons, Real precursor, Real mean);
double decay(RealIn fission, RealIn burnup, RealIn dt, Real fragments);
double react(void);

/* control.c */
void valve(RealIn p, RealIn lift, RealIn reseat, RealIn stroke, RealIn dt, Int lifted, Real opening);
void inject(RealIn p, IntIn started, RealIn charging, RealIn dt, Real accumulator, Real flow, Real h,
            Real boron);
void contrl(RealIn dt);
void trips(RealIn dt);

/* history.c */
int steady(void);
void step(RealIn dt);
void balanc(Real mass, Real energy, Real boron);

/* statistics.c */
double deviat(IntIn law, RealIn centre, RealIn spread, Int seed);
void sample(IntIn history, IntIn histories, IntIn first, IntIn kinds, RealIn severity, RealIn failure,
            Int seed, Real factor);
void tally(RealIn x, Tally *restrict sums);
void summar(const Tally *restrict sums, IntIn result, RealIn fraction, Real deviation, Real skewness,
            Real kurtosis, Real quantile, Real effect, Real explained);

#endif
