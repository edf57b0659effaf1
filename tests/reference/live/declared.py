"""Random calls for an elementwise operator, from what its family declares for the fixtures."""

import dataclasses
import importlib
import pkgutil
from collections.abc import Callable, Iterator
from typing import Any, Self

import torch

from .. import families
from ..dtypes import REALS, result_type
from ..model import Model
from ..oracle import TORCH_ERRORS, Call
from ..suite import Operator
from .catalog import Catalog, Unspecified
from .elementwise import operands
from .values import ANY, FINITE, FINITE_IF_COMPLEX, MODERATE


@dataclasses.dataclass(frozen=True)
class Form:
    """One way in which a family calls an elementwise operator."""

    op: Operator
    arity: int
    options: dict[str, Any]
    has_specials: bool = True
    promotes: bool = True

    def add_to(self, catalog: Catalog) -> None:
        traits = {field.name: getattr(self.op, field.name) for field in dataclasses.fields(Model)}
        likely = tuple(filter(self._accepts, self.op.dtypes))
        make_call = operands(self.arity, likely, self._kinds(), lambda _: self.options)
        catalog.add(traits.pop("name"), make_call, ask=self._if_declared, **traits)

    def _accepts(self, dtype: torch.dtype) -> bool:
        try:
            self.op.expect(Call(*[torch.ones(1, dtype=dtype)] * self.arity, **self.options))
        except TORCH_ERRORS:
            return False
        return True

    def _kinds(self) -> tuple[Callable, ...]:
        if not self.has_specials:
            return FINITE
        if self.op.scale:
            return MODERATE
        return FINITE_IF_COMPLEX if self.op.inexact else ANY

    def _if_declared(self, call: Call) -> Call:
        """The family vouches for its reference only on the dtypes that it tries."""
        dtypes = {result_type(*call.args), *(tensor.dtype for tensor in call.tensors())}
        mixed = len(dtypes) > 1 or len(call.tensors()) < self.arity
        if not dtypes <= set(self.op.dtypes) or (mixed and not self.promotes):
            raise Unspecified
        return call


@dataclasses.dataclass(kw_only=True)
class Listener(Operator):
    """Notes the forms that a family declares, and computes no case."""

    forms: list[Form]

    def unary(self, domain: tuple = (), specials: tuple = REALS, **options: Any) -> Self:
        return self._note(Form(self, 1, options, bool(specials)))

    def binary(
        self,
        domain: tuple = (),
        other: tuple = (),
        specials: tuple = REALS,
        promotes: bool = True,
        **options: Any,
    ) -> Self:
        return self._note(Form(self, 2, options, bool(specials), promotes))

    def each_dtype(self, make_call: Callable, dtypes: tuple = ()) -> Self:
        if self.elementwise and not dtypes:
            call = make_call(self.dtypes[0])
            if len(call.tensors()) == len(call.args):
                self._note(Form(self, len(call.args), call.options, has_specials=False))
        return self

    def _note(self, form: Form) -> Self:
        self.elementwise = True
        self.forms.append(form)
        return self

    def _ignore(self, *args: Any, **options: Any) -> Self:
        return self

    case = gives = refuses = reduction = accuracy = _ignore


class ListeningSuite:
    def __init__(self) -> None:
        self.forms: list[Form] = []

    def op(self, name: str, **traits: Any) -> Listener:
        return Listener(name, cases=[], forms=self.forms, **traits)

    def extend(self, cases: Iterator[dict]) -> None:
        """Drawn cases declare no form."""


def declared_forms() -> Iterator[Form]:
    for module in pkgutil.iter_modules(families.__path__):
        suite = ListeningSuite()
        importlib.import_module(f"{families.__name__}.{module.name}").declare(suite)
        yield from suite.forms


def declare(catalog: Catalog, names: set[str]) -> None:
    """Adds those of `names` that a family declares as elementwise."""
    for form in declared_forms():
        if form.op.name in names:
            form.add_to(catalog)
