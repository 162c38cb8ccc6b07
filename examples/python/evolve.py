"""Evolves a formula on some programs, and reports how it does on others.

    python3 evolve.py briggs --train liu --test suite -k 8

It is genetic programming, as in Stephenson et al., "Meta Optimization" (2003). Each formula is
scored by `spillway serve`, so the same seed gives the same result.
"""

import argparse
import json
import math
import random
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

FUNCTIONS = {"+": 2, "*": 2, "/": 2, "max": 2, "min": 2, "sqrt": 1}
CONSTANTS = ["0.5", "1", "2", "4", "10"]
MOST_NODES = 21
TOURNAMENT = 4
# What each node adds to a ratio, so that the shorter of two equal formulas wins.
NODE_PRICE = 2e-5


@dataclass(frozen=True)
class Tree:
    head: str
    arguments: tuple["Tree", ...] = ()

    def __str__(self) -> str:
        if not self.arguments:
            return self.head
        if self.head.isalpha():
            return f"{self.head}({','.join(map(str, self.arguments))})"
        return f"({self.head.join(map(str, self.arguments))})"

    def nodes(self) -> list["Tree"]:
        return [self, *(node for argument in self.arguments for node in argument.nodes())]


def over(a: Tree, b: Tree) -> Tree:
    return Tree("/", (a, b))


def times(a: Tree, b: Tree) -> Tree:
    return Tree("*", (a, b))


COST, DEGREE, AREA = Tree("cost"), Tree("degree"), Tree("area")
SAVINGS, BLOCKS, NEXT_USE = Tree("savings"), Tree("blocks"), Tree("next_use")
SQUARED = times(DEGREE, DEGREE)

# The search starts from the published heuristics, and is compared with them.
PUBLISHED = {
    "briggs": [
        over(COST, DEGREE),
        over(COST, SQUARED),
        over(COST, times(AREA, DEGREE)),
        over(COST, times(AREA, SQUARED)),
    ],
    "engineered": [over(SAVINGS, BLOCKS), SAVINGS, over(SAVINGS, times(BLOCKS, BLOCKS))],
    "ssa": [NEXT_USE],
}


class Server:
    """A running `spillway serve`."""

    def __init__(self, process: "subprocess.Popen[str]", allocator: str) -> None:
        self.process = process
        self.allocator = allocator
        self.known: dict[Tree, float] = {}

    def ratio(self, formula: Tree) -> float:
        """The programs' totals under the formula, over those under the allocator's own rule."""
        if formula not in self.known:
            assert self.process.stdin and self.process.stdout
            print(f"{self.allocator}:formula={formula}", file=self.process.stdin, flush=True)
            answer = json.loads(self.process.stdout.readline() or '{"error": "spillway ended"}')
            if "error" in answer:
                sys.exit(answer["error"])
            self.known[formula] = answer["ratio"] or math.inf
        return self.known[formula]


@contextmanager
def serve(options: argparse.Namespace, programs: list[str]) -> Iterator[Server]:
    command = [options.spillway, "serve", *programs, "--relative-to", options.allocator, "--quiet"]
    command += ["--machine", options.machine, "-k", options.k]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:
        yield Server(process, options.allocator)


class Breeder:
    def __init__(self, features: list[str], seed: int) -> None:
        self.features = features
        self.random = random.Random(seed)

    def grow(self, depth: int) -> Tree:
        if depth == 0 or self.random.random() < 0.3:
            leaves = CONSTANTS if self.random.random() < 0.25 else self.features
            return Tree(self.random.choice(leaves))
        head = self.random.choice(list(FUNCTIONS))
        return Tree(head, tuple(self.grow(depth - 1) for _ in range(FUNCTIONS[head])))

    def graft(self, tree: Tree, scion: Tree) -> Tree:
        """Replaces a random subtree with `scion`, or with a function of both."""
        if tree.arguments and self.random.random() < 0.65:
            arguments = list(tree.arguments)
            nth = self.random.randrange(len(arguments))
            arguments[nth] = self.graft(arguments[nth], scion)
            return replace(tree, arguments=tuple(arguments))
        head = self.random.choice(list(FUNCTIONS))
        return Tree(head, (tree, scion)) if FUNCTIONS[head] == 2 else scion

    def child(self, ranked: list[Tree]) -> Tree:
        def parent() -> Tree:
            return ranked[min(self.random.randrange(len(ranked)) for _ in range(TOURNAMENT))]

        is_crossed = self.random.random() < 0.5
        scion = self.random.choice(parent().nodes()) if is_crossed else self.grow(2)
        child = self.graft(parent(), scion)
        return child if len(child.nodes()) <= MOST_NODES else self.child(ranked)


def evolve(options: argparse.Namespace, training: Server) -> Tree:
    listing = [options.spillway, "list", "features", "--format", "json"]
    family = "priority" if options.allocator == "engineered" else options.allocator
    rows = json.loads(subprocess.check_output(listing))
    breeder = Breeder([row["name"] for row in rows if row["family"] == family], options.seed)

    def fitness(tree: Tree) -> float:
        return training.ratio(tree) + NODE_PRICE * len(tree.nodes())

    ranked = sorted(PUBLISHED[options.allocator], key=fitness)
    for generation in range(1, options.generations + 1):
        children = [breeder.child(ranked) for _ in range(options.population)]
        ranked = sorted(dict.fromkeys(ranked + children), key=fitness)[: options.population]
        print(f"{generation}: {training.ratio(ranked[0]):.4f} {ranked[0]}", file=sys.stderr)
    return ranked[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("allocator", choices=PUBLISHED)
    parser.add_argument("--train", nargs="+", required=True, metavar="PROGRAM")
    parser.add_argument("--test", nargs="+", required=True, metavar="PROGRAM")
    parser.add_argument("-k", default="8")
    parser.add_argument("--machine", default="thesis")
    parser.add_argument("--population", type=int, default=40)
    parser.add_argument("--generations", type=int, default=25)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--spillway", default="spillway", help="the executable")
    options = parser.parse_args()

    with serve(options, options.train) as training, serve(options, options.test) as held_out:
        found = evolve(options, training)
        print("held_out,training,origin,formula")
        published = [("published", tree) for tree in PUBLISHED[options.allocator]]
        for origin, tree in [("evolved", found), *published]:
            print(f'{held_out.ratio(tree):.4f},{training.ratio(tree):.4f},{origin},"{tree}"')


if __name__ == "__main__":
    main()
