"""What a family declares: operators, and the calls that cover them."""

import itertools
from dataclasses import dataclass
from math import inf

import torch

from . import accuracy, oracle
from .dtypes import ALL, COMPLEXES, REALS, name_of
from .inputs import sample, special
from .model import Model
from .oracle import TORCH_ERRORS, Call, Refusal

UNSUPPORTED = Refusal("UNSUPPORTED_DTYPE")
EVERYWHERE = (-inf, inf)
SCALARS = (True, 3, -2, 2.0, 2.5, 1.5 - 2j)
BROADCASTS = [
    ((2, 3, 5), (5,)),
    ((3, 1), (1, 5)),
    ((2, 1, 5), (3, 1)),
    ((), (5,)),
    ((5,), ()),
    ((), ()),
    ((0, 3), (3,)),
    ((1,), (0,)),
]


@dataclass(kw_only=True)
class Operator(Model):
    """Every method adds cases and returns the operator."""

    cases: list
    dtypes: tuple = ALL

    def case(self, *args, **options):
        """One call, which PyTorch must accept."""
        call = Call(*args, **options)
        return self._add(call, **self.expect(call))

    def gives(self, result, *args, **options):
        """One call with its result spelled out."""
        return self._add(Call(*args, **options), result=result, inexact=bool(self.inexact))

    def refuses(self, code, *args, **options):
        """One call that must fail with this error code."""
        return self._add(Call(*args, **options), result=Refusal(code))

    def each_dtype(self, make_call, dtypes=None):
        """`make_call(dtype)` for each dtype. What PyTorch refuses must be UNSUPPORTED_DTYPE."""
        return self._sweep(make_call(dtype) for dtype in dtypes or self.dtypes)

    def unary(self, domain=(-6, 6), specials=REALS, **options):
        """Every dtype on random and special values, and the empty and rank-0 shapes."""
        self.elementwise = True
        self.each_dtype(lambda d: Call(sample(d, 5, 7, domain=domain), **options))
        self._sweep(Call(special(d), **options) for d in self.dtypes if d in specials)
        dtype = self._typical_dtype()
        for shape in [(), (0,), (2, 0, 3), (2, 3, 1, 4)]:
            self.case(sample(dtype, *shape, domain=domain), **options)
        return self

    def binary(self, domain=(-6, 6), other=None, specials=REALS, promotes=True, **options):
        """Every dtype, every pair of special values, broadcasting and, if it `promotes`, promotion."""
        self.elementwise = True

        def left(dtype, *shape):
            return sample(dtype, *shape, domain=domain)

        def right(dtype, *shape):
            return sample(dtype, *shape, domain=other or domain, seed=1)

        self.each_dtype(lambda d: Call(left(d, 5, 7), right(d, 5, 7), **options))
        crossed = (special(d) for d in self.dtypes if d in specials)
        self._sweep(Call(values[:, None], values, **options) for values in crossed)
        dtype = self._typical_dtype()
        for a, b in BROADCASTS:
            self.case(left(dtype, *a), right(dtype, *b), **options)
        self.refuses("SHAPE_MISMATCH", left(dtype, 2, 3), right(dtype, 2), **options)
        if not promotes:
            return self

        operands = [(left(a, 3), right(b, 3)) for a, b in itertools.permutations(self.dtypes, 2)]
        for dtype in self.dtypes:
            rank_zero = [right(d) for d in (torch.int64, torch.float64) if d in self.dtypes]
            operands += [(left(dtype, 3), operand) for operand in (*SCALARS, *rank_zero)]
            operands += [(scalar, right(dtype, 3)) for scalar in (3, 2.5)]
        return self._sweep((Call(*pair, **options) for pair in operands), brief=True)

    def reduction(self, dims=(None, 0, -1, 1, (0, 2)), keepdim=True, domain=(-6, 6), **options):
        """Every dtype, each of `dims` (None: no `dim`), long rows, special values and odd shapes.

        Also serves scans and softmax: pass `keepdim=False` where there is no such option, and
        `dim` goes by position when None is not among `dims`.
        """

        def call(x, dim, **more):
            if None not in dims:
                return Call(x, dim, **more, **options)
            return Call(x, **({} if dim is None else {"dim": dim}), **more, **options)

        def values(dtype, *shape):
            return sample(dtype, *shape, domain=domain)

        for dim in dims[:3]:
            self.each_dtype(lambda d: call(values(d, 3, 19), dim))
        dtype = self._typical_dtype()
        for dim in dims:
            self._case(call(values(dtype, 3, 4, 5), dim))
            if keepdim and dim is not None:
                self._case(call(values(dtype, 3, 4, 5), dim, keepdim=True))
        for dim in dims[:3]:
            for shape in [(), (1, 1), (67, 3), (2, 300), (0, 3), (3, 0)]:
                self._add_if_defined(call(values(dtype, *shape), dim))
        if dtype == torch.float32:
            rows = values(dtype, 5, 19)
            rows[0, 3], rows[1, 18], rows[2, 0] = torch.nan, inf, -inf
            rows[3, 1], rows[3, 17] = inf, -inf
            for dim in dims[:3]:
                self._case(call(rows, dim))
        return self

    def accuracy(self, function, *domains, near=(), complex_domain=None, **options):
        """Holds float32 and float64 to the stated bound against the mpmath `function`.

        `domains` has one interval per operand, and points crowd around each of `near`.
        `complex_domain` adds complex64 and complex128, with both parts in that interval.
        """
        self.elementwise = True
        domains = domains or [EVERYWHERE]
        wanted = {torch.float32: domains, torch.float64: domains}
        if complex_domain:
            wanted |= dict.fromkeys(COMPLEXES[1:], [complex_domain] * len(domains))
        for dtype, intervals in wanted.items():
            operands, result, residual = accuracy.measure(function, dtype, intervals, near)
            call = Call(*operands, **options)
            self._add(call, result=result, residual=residual, inexact=True, brief=True)
        return self

    def _case(self, call):
        self.case(*call.args, **call.options)

    def _typical_dtype(self):
        """A dtype that the operator's first sweep accepted, for the cases about shapes."""
        mine = (case for case in self.cases if case["name"] == self.name)
        accepted = [
            oracle.tensors_in(c["args"])[0].dtype for c in mine if c["result"] is not UNSUPPORTED
        ]
        return next(d for d in (torch.float32, torch.int32, *accepted) if d in accepted)

    def _sweep(self, calls, brief=False):
        for call in calls:
            try:
                self._add(call, brief=brief, **self.expect(call))
            except TORCH_ERRORS:
                self._add(call, brief=brief, result=UNSUPPORTED)
        return self

    def _add_if_defined(self, call):
        """Adds a call on an odd shape, or, if PyTorch refuses it, a refusal with any code."""
        try:
            self._case(call)
        except TORCH_ERRORS:
            self._add(call, result=Refusal(None))

    def _add(self, call, **expected):
        self.cases.append(self.entry(call, **expected))
        return self


class Suite:
    def __init__(self):
        self.cases = []

    def op(self, name, **traits):
        """Starts the cases of the operator with this JavaScript name."""
        return Operator(name, cases=self.cases, **traits)

    def extend(self, cases):
        self.cases += cases

    def refused_dtypes(self):
        """Per operator, the dtypes that no case accepts: a mistake in a call also ends up here."""
        tried, accepted = {}, set()
        for case in self.cases:
            dtypes = [t.dtype for t in oracle.tensors_in(case["args"])]
            if dtypes and case.get("brief") is None:
                tried.setdefault(case["name"], {})[dtypes[0]] = None
                if not isinstance(case["result"], Refusal):
                    accepted.add((case["name"], dtypes[0]))
        refused = {n: [name_of(d) for d in ds if (n, d) not in accepted] for n, ds in tried.items()}
        return {name: dtypes for name, dtypes in refused.items() if dtypes}
