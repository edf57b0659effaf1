"""Windows, filters and resampling."""

from .catalog import Catalog


def declare(catalog: Catalog) -> None:
    pass
