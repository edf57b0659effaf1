"""Statistics, binning, order and membership."""

from .catalog import Catalog


def declare(catalog: Catalog) -> None:
    pass
