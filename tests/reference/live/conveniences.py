"""Shapes and indexing that are composed of other operators."""

from .catalog import Catalog


def declare(catalog: Catalog) -> None:
    pass
