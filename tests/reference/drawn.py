"""Fixtures from the random calls of `live/`, with a fixed seed."""

import itertools
from types import ModuleType

from .live.catalog import Catalog
from .live.draw import Draw
from .oracle import tensors_in
from .suite import Suite


def declare(suite: Suite, module: ModuleType, count: int = 24, most_elements: int = 200) -> None:
    """Adds `count` small cases of each operator that the module draws calls for."""
    catalog = Catalog()
    module.declare(catalog)
    for name in catalog.operators:
        small = (
            case
            for case in catalog.cases(name, Draw(f"fixture {name}"))
            if sum(tensor.numel() for tensor in tensors_in(case)) <= most_elements
        )
        suite.extend(itertools.islice(small, count))
