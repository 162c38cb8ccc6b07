"""A whole allocator: it colours values in order of worth, and spills the rest everywhere.

    spillway compare svd -a 'exec:command=python3 greedy.py' -k 8

docs/protocol.md describes the requests and replies.
"""

import json
import sys
from typing import Any

Json = dict[str, Any]
Place = int | str

VERSION = 1
MEMORY = "memory"
LOOP_WEIGHT = 10.0


def worth(routine: Json) -> list[float]:
    """How often each value is read or written, by an estimate from loop depth."""
    totals = [0.0] * len(routine["values"])
    for block in routine["blocks"]:
        frequency = LOOP_WEIGHT ** min(block["loop_depth"], 100)
        for operation in block["operations"]:
            for value in operation["reads"] + operation["writes"]:
                totals[value] += frequency
    return totals


def colour(routine: Json, classes: list[Json]) -> list[Place]:
    """Gives each value the first colour that no neighbour overlaps."""
    places: list[Place] = [MEMORY] * len(classes)
    totals = worth(routine)
    for value in sorted(range(len(classes)), key=lambda value: -totals[value]):
        taken: set[int] = set()
        for other in routine["values"][value]["neighbours"]:
            first = places[other]
            if isinstance(first, int) and classes[other]["file"] == classes[value]["file"]:
                taken.update(range(first, first + classes[other]["width"]))
        width = classes[value]["width"]
        free = (c for c in classes[value]["colours"] if taken.isdisjoint(range(c, c + width)))
        places[value] = next(free, MEMORY)
    return places


def spill_code(routine: Json, classes: list[Json], places: list[Place], operation: Json) -> Json:
    """A spilled value visits a temporary at each operation that needs it in a register."""
    code: Json = {"reads": [], "writes": [], "before": [], "after": []}
    for nth, value in enumerate(operation["reads"]):
        if places[value] == MEMORY:
            temporary = classes[value]["temporaries"][nth]
            source = "constant" if routine["values"][value]["is_constant"] else MEMORY
            code["before"].append({"value": value, "from": source, "to": temporary})
            code["reads"].append([value, temporary])
    for value in operation["writes"]:
        if places[value] == MEMORY:
            temporary = classes[value]["temporaries"][0]
            code["writes"].append([value, temporary])
            code["after"].append({"value": value, "from": temporary, "to": MEMORY})
    return code


def allocate(routine: Json) -> Json:
    classes = [routine["classes"][value["class"]] for value in routine["values"]]
    places = colour(routine, classes)
    operations = [
        {"block": number, "position": position, **spill_code(routine, classes, places, operation)}
        for number, block in enumerate(routine["blocks"])
        for position, operation in enumerate(block["operations"])
        if not operation["takes_memory"]
    ]
    return {"places": places, "operations": operations}


def main() -> None:
    for line in sys.stdin:
        request = json.loads(line)
        reply = {"version": VERSION, "id": request["id"], **allocate(request)}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
