"""Writes batches of random cases to standard output: each is its length, and then a fixture."""

import argparse
import itertools
import sys

from ..fixture import encode
from . import (
    calculus,
    contractions,
    conveniences,
    creation,
    declared,
    dense,
    elementwise,
    filters,
    indexing,
    layers,
    ordering,
    reductions,
    shapes,
    signals,
    spectra,
    statistics,
    subscripts,
)
from .catalog import Catalog
from .draw import Draw

BATCH = 250
MODULES = (
    calculus,
    contractions,
    conveniences,
    creation,
    dense,
    elementwise,
    filters,
    indexing,
    layers,
    ordering,
    reductions,
    shapes,
    signals,
    spectra,
    statistics,
    subscripts,
)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.reference.live", description=__doc__)
    parser.add_argument("operator", nargs="+")
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--cases", type=int, required=True, help="the fewest to write")
    arguments = parser.parse_args()

    catalog = Catalog()
    for module in MODULES:
        module.declare(catalog)
    if unlisted := set(arguments.operator) - set(catalog.operators):
        declared.declare(catalog, unlisted)
    if missing := [name for name in arguments.operator if name not in catalog.operators]:
        sys.exit(f"tests/reference/live draws no cases of {', '.join(missing)}")

    rounds = -(-arguments.cases // (BATCH * len(arguments.operator)))
    for round_, name in itertools.product(range(rounds), arguments.operator):
        draw = Draw(f"{arguments.seed} {name} {round_}")
        data = encode(list(itertools.islice(catalog.cases(name, draw), BATCH)))
        sys.stdout.buffer.write(len(data).to_bytes(4, "little") + data)


main()
