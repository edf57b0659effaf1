"""Regenerates the named families' fixtures, or all of them."""

import argparse
import gzip
import importlib
import pkgutil
from pathlib import Path

from . import families
from .fixture import encode
from .suite import Suite

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"


def generate(family):
    suite = Suite()
    importlib.import_module(f"{families.__name__}.{family}").declare(suite)
    data = gzip.compress(encode(suite.cases), mtime=0)
    (FIXTURES / f"{family}.gz").write_bytes(data)
    print(f"{family}: {len(suite.cases)} cases, {len(data) / 1024:.0f} KiB")
    for name, dtypes in suite.refused_dtypes().items():
        print(f"  {name} refuses {' '.join(dtypes)}")


def main():
    known = [module.name for module in pkgutil.iter_modules(families.__path__)]
    parser = argparse.ArgumentParser(prog="python -m tests.reference", description=__doc__)
    parser.add_argument("family", nargs="*", help=f"any of: {', '.join(known)}")
    chosen = parser.parse_args().family or known
    if unknown := set(chosen) - set(known):
        parser.error(f"no such family: {', '.join(sorted(unknown))}")

    for family in chosen:
        generate(family)


main()
