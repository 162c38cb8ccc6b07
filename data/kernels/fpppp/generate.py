#!/usr/bin/env python3
"""Prints fpppp.c: one primitive (sp sp|sp sp) quartet's energy and derivatives, without a branch.

1. Move the density's four indices from the atoms to the product centres P and Q, since
   x - A = (x - P) + (P - A).
2. Differentiate the Coulomb potential up to five times, by McMurchie and Davidson's recurrence.
3. The derivative by a centre's offset pairs that centre's p densities with the integrals that have
   an s function in their place.
4. Expand the density in Hermite Gaussians. The potential's derivatives give its energy, and those
   of one order more its derivative by P - Q.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import product

# The axes of a monomial or of a derivative, sorted: "xz" is x z, or d/dx d/dz.
Powers = str
# Four functions, as "sxzs".
Functions = str

AXES = "xyz"
FUNCTIONS = "sxyz"
SIDES = ("bra", "ket")

HEADER = """\
/* Written by generate.py, which gives the method. Edit that, and run build.sh.
 *
 * g is the density, and g1 to g4 have that many indices moved. r is the potential's derivatives,
 * v and m are integrals over monomials, f is the density by monomial, and e and h by Hermite function.
 */
#include "fpppp.h"

void fpppp(const Block (*restrict gamma)[4], const Product *restrict bra,
           const Product *restrict ket, RealIn distance, RealIn radial, Partials *restrict out) {"""


def define(name: str, terms: Iterable[str]) -> str:
    """Prints the sum's definition and returns its name. A lone variable stands for itself."""
    value = " + ".join(terms)
    if value.isidentifier():
        return value
    print(f"    double {name} = {value};")
    return name


def store(field: str, terms: list[str]) -> None:
    rows = (" + ".join(terms[start : start + 4]) for start in range(0, len(terms), 4))
    print(f"    out->{field} =\n        " + " +\n        ".join(rows) + ";")


def powers(functions: str) -> Powers:
    return "".join(sorted(functions.replace("s", "")))


def label(*monomials: Powers) -> str:
    return "_".join(monomial or "s" for monomial in monomials)


def replaced(functions: Functions, centre: int, function: str) -> Functions:
    return functions[:centre] + function + functions[centre + 1 :]


@cache
def moved(functions: Functions, centres: int = 4) -> str:
    """The density with its first `centres` indices about P or Q."""
    if centres == 0:
        index = "".join(f"[{FUNCTIONS.index(function)}]" for function in functions)
        return define(f"g_{functions}", [f"gamma{index}"])
    centre = centres - 1
    if functions[centre] != "s":
        return moved(functions, centre)
    side, end = SIDES[centre // 2], centre % 2
    factors = [f"{side}->ratio[{end}]"] + [f"{side}->offset[{end}][{i}]" for i in range(3)]
    sources = [moved(replaced(functions, centre, function), centre) for function in FUNCTIONS]
    names = [scalar(f"{'abcd'[centre]}{f}", value) for f, value in zip(FUNCTIONS, factors)]
    return define(f"g{centres}_{functions}", [f"{a} * {b}" for a, b in zip(names, sources)])


@cache
def scalar(name: str, value: str) -> str:
    return define(name, [value])


@cache
def potential(derivative: Powers, order: int = 0) -> str:
    """R^n_tuv: R^n_t+1 = X R^n+1_t + t R^n+1_t-1."""
    name = f"r{order}_{label(derivative)}"
    if not derivative:
        return define(name, [f"radial[{order}]"])
    axis, rest = derivative[0], derivative[1:]
    terms = [f"{scalar(axis, f'distance[{AXES.index(axis)}]')} * {potential(rest, order + 1)}"]
    if count := rest.count(axis):
        lower = potential(rest[1:], order + 1)
        terms.append(lower if count == 1 else f"{count} * {lower}")
    return define(name, terms)


def hermite(side: str, monomial: Powers) -> list[tuple[str, Powers]]:
    """A monomial about the side's centre as factors of derivatives by P - Q."""
    if not monomial:
        return [("", "")]
    h = scalar(f"{side}_h", f"{side}->variance")
    if len(monomial) == 1:
        return [(f"{h if side == 'bra' else scalar('minus_ket_h', f'-{h}')} * ", monomial)]
    terms = [(f"{scalar(f'{side}_hh', f'{h} * {h}')} * ", monomial)]
    return terms + [(f"{h} * ", "")] if monomial[0] == monomial[1] else terms


@cache
def half_integral(derivative: Powers, ket: Powers) -> str:
    terms = [factor + potential(powers(derivative + d)) for factor, d in hermite("ket", ket)]
    return define(f"v_{label(derivative, ket)}", terms)


@cache
def integral(bra: Powers, ket: Powers) -> str:
    terms = [factor + half_integral(d, ket) for factor, d in hermite("bra", bra)]
    return define(f"m_{label(bra, ket)}", terms)


def pairs_by_monomial() -> dict[Powers, list[str]]:
    """The pairs of functions that have each product."""
    pairs = defaultdict(list)
    for a, b in product(FUNCTIONS, repeat=2):
        pairs[powers(a + b)].append(a + b)
    return pairs


PAIRS = pairs_by_monomial()


@cache
def folded(side: str, pair: str, other: Powers) -> str:
    """The density of a pair of functions on `side` and a monomial on the other."""
    quartets = [pair + rest if side == "bra" else rest + pair for rest in PAIRS[other]]
    return define(f"f_{side}_{pair}_{label(other)}", [moved(quartet) for quartet in quartets])


def offset_derivative(centre: int, axis: str) -> list[str]:
    side, terms = SIDES[centre // 2], []
    for partner, other in product(FUNCTIONS, PAIRS):
        pair = partner + axis if centre % 2 else axis + partner
        monomials = (powers(partner), other) if side == "bra" else (other, powers(partner))
        terms.append(f"{folded(side, pair, other)} * {integral(*monomials)}")
    return terms


def hermite_density() -> dict[Powers, str]:
    """What multiplies each derivative of the potential in the energy."""
    total = defaultdict(list)
    for ket in PAIRS:
        half = defaultdict(list)
        for bra, pairs in PAIRS.items():
            density = define(f"f_{label(bra, ket)}", [folded("bra", pair, ket) for pair in pairs])
            for factor, derivative in hermite("bra", bra):
                half[derivative].append(factor + density)
        for derivative, terms in half.items():
            density = define(f"e_{label(derivative, ket)}", terms)
            for factor, more in hermite("ket", ket):
                total[powers(derivative + more)].append(factor + density)
    return {key: define(f"h_{label(key)}", terms) for key, terms in total.items()}


def main() -> None:
    print(HEADER)
    for functions in product(FUNCTIONS, repeat=4):
        moved("".join(functions))
    for centre, (i, axis) in product(range(4), enumerate(AXES)):
        store(f"by_offset[{centre}][{i}]", offset_derivative(centre, axis))
    density = hermite_density()
    results = [("energy", "")] + [(f"by_distance[{i}]", axis) for i, axis in enumerate(AXES)]
    for field, more in results:
        store(field, [f"{h} * {potential(powers(key + more))}" for key, h in density.items()])
    print("}")


if __name__ == "__main__":
    main()
