"""Differences, integrals and interpolation."""

from .catalog import Catalog


def declare(catalog: Catalog) -> None:
    pass
