"""Regenerates the named families' fixtures, or all of them."""

import argparse
import importlib
import pkgutil
import warnings
from pathlib import Path

import torch

from . import families, inputs
from .fixture import encode
from .suite import Suite

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"


def generate(family, folder):
    suite = Suite()
    importlib.import_module(f"{families.__name__}.{family}").declare(suite)
    data = encode(suite.cases)
    (folder / f"{family}.gz").write_bytes(data)
    print(f"{family}: {len(suite.cases)} cases, {len(data) / 1024:.0f} KiB")
    for name, dtypes in suite.refused_dtypes().items():
        print(f"  {name} refuses {' '.join(dtypes)}")


def main():
    known = [module.name for module in pkgutil.iter_modules(families.__path__)]
    parser = argparse.ArgumentParser(prog="python -m tests.reference", description=__doc__)
    parser.add_argument("family", nargs="*", help=f"any of: {', '.join(known)}")
    parser.add_argument("--seed", type=int, help="draw other random inputs; needs --output")
    parser.add_argument("--output", type=Path, help="a folder to use instead of tests/fixtures")
    arguments = parser.parse_args()
    if arguments.seed is not None:
        if arguments.output is None:
            parser.error("--seed needs --output, so that the committed fixtures stay as they are")
        inputs.salt = (arguments.seed,)
    chosen = arguments.family or known
    if unknown := set(chosen) - set(known):
        parser.error(f"no such family: {', '.join(sorted(unknown))}")

    # Overflow, invalid values and experimental dtypes are what the cases are after.
    warnings.simplefilter("ignore")
    # The order of a parallel sum depends on the thread count.
    torch.set_num_threads(1)
    for family in chosen:
        generate(family, arguments.output or FIXTURES)


main()
