/* Statement functions for water and steam between 0.1 and 20 MPa, and for the solids.
 *
 * The saturation line interpolates steam tables in three ranges, each in a variable that suits it.
 * Away from it the specific heat relaxes to a constant, by a law whose integral inverts in closed form.
 */
#ifndef WATER_H
#define WATER_H

#include "doduc.h"

#define LEAST_PRESSURE 0.1
#define MOST_PRESSURE 20.0
#define LIQUID_CP 4.2
#define STEAM_CP 2.3
#define PEAK 350.0

typedef struct { double p, t, hf, hg, rf, rg, cpf, cpg; } Saturation;
typedef struct { double t, density, quality; } Water;
typedef struct { double density, viscosity, conductivity, cp; } Fluid;

INTRINSIC double clamp(double x, double low, double high) { return dmin(dmax(x, low), high); }
INTRINSIC double blend(double a, double b, double weight) { return a + weight * (b - a); }

/* Rises smoothly from 0 at `low` to 1 at `high`. */
INTRINSIC double ramp(double x, double low, double high) {
    double u = clamp((x - low) / (high - low), 0, 1);
    return u * u * (3 - 2 * u);
}

INTRINSIC double quartic(double x, double a, double b, double c, double d, double e) {
    return a + x * (b + x * (c + x * (d + x * e)));
}

INTRINSIC double liquid_density(double p, double h) {
    double u = h / 1000;
    return quartic(u, 1010.22, -32.7978, -211.003, 106.51, -37.3784) * (1 + (5e-4 + 6e-4 * u * u * u) * (p - 15));
}

INTRINSIC Saturation saturation(double p) {
    Saturation s;
    if (p < 2) {
        double u = sqrt(sqrt(p));
        s.t = quartic(u, 232.7972378, 324.0746192, -185.7425832, 106.2227887, -24.30206241);
        s.hf = quartic(u, -156.5148172, 1291.658807, -657.8942624, 349.2460052, -63.99573282);
        s.hg = quartic(u, 2436.544232, 551.7147856, -265.6578214, 86.88708613, -32.3882827);
        s.rg = p * quartic(u, 8.841135778, -8.818165174, 8.690353374, -4.758333452, 1.189042395);
        s.cpf = 1 / quartic(u, 0.2420382342, -0.009779053251, 0.01401508084, -0.02309134073, 0.003831834876);
        s.cpg = 1 / quartic(u, 0.521217203, 0.01854435598, -0.07691541466, -0.2137858856, 0.1192638665);
    } else if (p < 10) {
        double u = sqrt(p);
        s.t = quartic(u, 354.5463862, 120.4143377, -24.34693606, 3.654788386, -0.232851522);
        s.hf = quartic(u, 331.6033594, 518.0380574, -98.873145, 15.96182353, -0.7800926504);
        s.hg = quartic(u, 2638.332011, 223.564365, -101.210183, 19.52567665, -2.251588884);
        s.rg = p * quartic(u, 6.24954445, -1.929721105, 1.060519116, -0.2642890686, 0.03151444212);
        s.cpf = 1 / quartic(u, 0.270311636, -0.06629653886, 0.03465946621, -0.01091173438, 0.001011997971);
        s.cpg = 1 / quartic(u, 0.534960959, -0.201879548, 0.03853531748, -0.004713084328, 6.986003415e-05);
    } else {
        double u = sqrt(22.064 - p);
        s.t = quartic(u, 642.8235422, 9.661305075, -11.89392999, 3.016597559, -0.5163124593);
        s.hf = quartic(u, 2011.870294, -89.41278888, -40.78484181, 12.74178705, -2.304459316);
        s.hg = quartic(u, 2130.502761, 225.7691817, -27.66155944, 5.927118461, -0.7133655247);
        s.rg = p * quartic(u, 13.06887877, -4.44416345, 1.137714788, -0.1938675242, 0.01588258706);
        s.cpf = 1 / quartic(u, 0.02055756601, -0.05079779105, 0.06819189996, -0.01753452876, 0.001589575672);
        s.cpg = 1 / quartic(u, 0.02480465898, -0.04900306974, 0.04618479256, -0.01143816434, 0.001424832506);
    }
    s.p = p, s.rf = liquid_density(p, s.hf);
    return s;
}

INTRINSIC double boiling_point(double p) { return saturation(p).t; }

/* The enthalpy over `degrees` from saturation, where the specific heat is `near`; then its inverse
 * and its derivative. The sharper the peak at saturation, the narrower it is. */
INTRINSIC double sensible(double degrees, double near, double far) {
    return degrees * (far + (near - far) * PEAK / (PEAK + near * degrees));
}

INTRINSIC double degrees_for(double h, double near, double far) {
    return (sqrt(square(PEAK - h) + 4 * far * PEAK * h / near) + h - PEAK) / (2 * far);
}

INTRINSIC double specific_heat(double degrees, double near, double far) {
    return blend(far, near, square(PEAK / (PEAK + near * degrees)));
}

INTRINSIC double quality(Saturation s, double h) { return (h - s.hf) / (s.hg - s.hf); }

/* The volume by which steam falls short of a perfect gas fades as it is heated. */
INTRINSIC double steam_density(Saturation s, double t) {
    double perfect = 4.615e-4 / s.p, shortfall = perfect * s.t - 1 / s.rg, cooling = s.t / t;
    double crowding = s.rg / 322, slow = cooling * cooling * cooling, fast = square(square(square(slow)));
    return 1 / (perfect * t - shortfall * blend(slow, fast, crowding));
}

INTRINSIC Water water(Saturation s, double h) {
    double x = quality(s, h);
    if (x <= 0) return (Water){s.t - degrees_for(s.hf - h, s.cpf, LIQUID_CP), liquid_density(s.p, h), x};
    if (x < 1) return (Water){s.t, 1 / blend(1 / s.rf, 1 / s.rg, x), x};
    double t = s.t + degrees_for(h - s.hg, s.cpg, STEAM_CP);
    return (Water){t, steam_density(s, t), x};
}

/* The liquid at `t`, or at saturation if that is colder. */
INTRINSIC Fluid liquid(Saturation s, double t) {
    double below = dmax(s.t - t, 0), at = s.t - below, u = (at - 410) / 100;
    double density = liquid_density(s.p, s.hf - sensible(below, s.cpf, LIQUID_CP));
    double viscosity = 2.5e-5 * exp(560 / (at - 140));
    viscosity *= 1 + 1.05e-5 * (s.p - 0.1) * (at - 305);
    if (at > 570) viscosity *= 1 - 4.5e-5 * square(at - 570);
    double conductivity = (6.85e-4 - u * u * (u < 0 ? 6.5e-5 : 5.2e-5)) * (1 + 1.1e-3 * s.p);
    double cp = specific_heat(below, s.cpf, LIQUID_CP);
    return (Fluid){density, viscosity, conductivity, cp};
}

/* Steam at `t`, or at saturation if that is hotter: a dilute gas, corrected for density. */
INTRINSIC Fluid vapour(Saturation s, double t) {
    double above = dmax(t - s.t, 0), at = s.t + above, density = steam_density(s, at);
    double viscosity = 4.05e-8 * at - 3.2e-6 + density * (1.7e-10 * density - 4e-9);
    double conductivity = at * (4.2e-8 + 5.3e-11 * at) + density * (3.2e-7 + 4.1e-9 * density);
    if (density > 50) conductivity += 2.5e-5 * square(density / 50 - 1) / (1 + square((at - 647.1) / 25));
    double cp = specific_heat(above, s.cpg, STEAM_CP);
    return (Fluid){density, viscosity, conductivity, cp};
}

INTRINSIC double surface_tension(Saturation s) {
    double tau = 1 - s.t / 647.1;
    return 0.235 * tau * sqrt(sqrt(tau)) * (1 - 0.63 * tau);
}

/* The speed at which a large bubble rises. */
INTRINSIC double bubble_speed(Saturation s) {
    return sqrt(sqrt(surface_tension(s) * GRAVITY * (s.rf - s.rg) / square(s.rf)));
}

INTRINSIC double prandtl(Fluid f) { return f.viscosity * f.cp / f.conductivity; }

/* The film coefficient of one phase in a duct. Forced convection is laminar or has Gnielinski's
 * form, natural convection has Churchill and Chu's, and they add as cubes. */
INTRINSIC double convection(Fluid f, double flux, double diameter, double difference) {
    double re = fabs(flux) * diameter / f.viscosity, pr = prandtl(f), forced = 4.36;
    if (re < 6000) {
        double graetz = re * pr / 100;
        forced += 0.086 * graetz / (1 + 0.04 * pow(graetz, 2.0 / 3));
    }
    if (re > 2000) {
        double root = 0.3536 / (0.79 * log(re) - 1.64);
        double turbulent = root * root * (re - 1000) * pr / (1 + 12.7 * root * (pow(pr, 2.0 / 3) - 1));
        forced = blend(forced, turbulent, ramp(re, 2000, 6000));
    }
    double expansion = f.density < 322 ? 7e-4 * f.cp : 3e-4 + 9e-6 * dmax(1000 - f.density, 0);
    double rayleigh = GRAVITY * expansion * fabs(difference) * diameter * pr *
        square(diameter * f.density / f.viscosity);
    double natural = square(0.825 + 0.387 * pow(rayleigh, 1.0 / 6) / pow(1 + pow(0.492 / pr, 0.5625), 0.296));
    return f.conductivity / diameter * pow(forced * forced * forced + natural * natural * natural, 1.0 / 3);
}

/* The film coefficient of steam that condenses and runs down a wall: smooth, wavy or turbulent. */
INTRINSIC double condensation(Saturation s, Fluid l, double height, double difference) {
    double scale = l.conductivity * pow(GRAVITY * s.rf * (s.rf - s.rg) / square(l.viscosity), 1.0 / 3);
    double cooling = dmax(fabs(difference), 0.1), pr = prandtl(l), re;
    double load = scale * height * cooling / (l.viscosity * (s.hg - s.hf + 0.68 * l.cp * cooling));
    if (load < 15.8) re = 3.78 * pow(load, 0.75);
    else if (load < 2530) re = pow(3.7 * load + 4.8, 0.82);
    else re = pow((0.069 * load - 151) * sqrt(pr) + 253, 4.0 / 3);
    return scale * re / (4 * load);
}

/* The heat flux of nucleate boiling is this times the square of the wall's superheat. */
INTRINSIC double nucleation(double p) { return 1.9 * exp(p / 4.4); }

/* Phonons, and electrons when hot. */
INTRINSIC double fuel_conductivity(double t) { return 1e-3 / (0.045 + 2.3e-4 * t) + 7e-14 * t * t * t; }

/* A metre of a rod's node holds the energy t (base + rise t / 2). */
INTRINSIC double capacity_base(int node) { return node == CLAD ? 0.029 : 0.148 / RINGS; }
INTRINSIC double capacity_rise(int node) { return node == CLAD ? 1.1e-5 : 2.6e-5 / RINGS; }

/* The share of a steel wall's heat capacity that follows the water closely. */
#define SKIN 0.15

#endif
