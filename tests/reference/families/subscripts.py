"""`index` and `indexPut` on seeded random subscripts, against NumPy; and `view`."""

import itertools
import math
from random import Random

import numpy as np
import torch

from ..dtypes import ALL
from ..inputs import sample
from ..oracle import Call
from .views import numbered

INDEX_DTYPES = ["int64", "int64", "int32", "int32", "int16", "int8", "uint8", "uint32", "uint64"]


def numpy_subscripts(subscripts):
    def parts(subscript):
        if isinstance(subscript, str):
            return eval(f"s[{subscript},]", {"s": np.s_})
        return [subscript.numpy() if torch.is_tensor(subscript) else subscript]

    return tuple(part for subscript in subscripts for part in parts(subscript))


def read(x, *subscripts):
    return torch.from_numpy(np.array(x.numpy()[numpy_subscripts(subscripts)]))


def written(x, subscripts, values, accumulate=False):
    array, where = x.numpy(), numpy_subscripts(subscripts)
    values = np.asarray(values.numpy() if torch.is_tensor(values) else values).astype(array.dtype)
    # Spread out first, since `add.at` misreads values that must be broadcast.
    spread = np.empty_like(array[where])
    spread[...] = values
    if accumulate:
        np.add.at(array, where, spread)
    else:
        array[where] = spread
    return x


def random_subscripts(random: Random, shape):
    """Subscripts of every kind that fit `shape`, and that broadcast together."""
    count = random.choice([0, 1, 2, 2, 3, 3, 5, 19])
    common = [random.randint(1, 3)] * (random.random() < 0.3) + [count]

    def given(array):
        is_plain = array.size > 0 and array.ndim > 0 and random.random() < 0.3
        return array.tolist() if is_plain else torch.from_numpy(array)

    def integers(extent):
        own = [random.choice([size, size, 1]) for size in common[random.randint(0, len(common)) :]]
        own = random.choice([common, own])
        dtype = random.choice(INDEX_DTYPES if extent < 128 else INDEX_DTYPES[:4])
        lowest = 0 if dtype.startswith("u") or random.random() < 0.5 else -extent
        values = [random.randrange(lowest, extent) for _ in range(math.prod(own))]
        return given(np.array(values, dtype).reshape(own))

    def mask(extents):
        flat = np.zeros(math.prod(extents), bool)
        flat[random.sample(range(flat.size), count if count <= flat.size else 1)] = True
        return given(flat.reshape(extents))

    def sliced(extent):
        start, end = (random.choice(["", "", random.randint(-extent, extent)]) for _ in range(2))
        return f"{start}:{end}:{random.choice(['', '', 2, -1, -2])}"

    subscripts, rest = [], list(shape)
    while rest:
        kind = random.choice([integers, integers, integers, mask, sliced, sliced, int])
        if kind is mask and 0 not in (extents := rest[: random.choice([1, 1, 2, 3])]):
            subscripts.append(mask(extents))
            del rest[: len(extents)]
        elif kind is sliced or rest[0] == 0 or kind is mask:
            subscripts.append(sliced(rest.pop(0)))
        elif kind is int:
            extent = rest.pop(0)
            subscripts.append(random.choice([int, str])(random.randrange(-extent, extent)))
        else:
            subscripts.append(integers(rest.pop(0)))

    start, end = sorted(random.randint(0, len(subscripts)) for _ in range(2))
    if random.random() < 0.3 or not subscripts:
        subscripts[start:end] = ["..."]
    elif random.random() < 0.3:
        del subscripts[max(end, 1) :]
    if random.random() < 0.25:
        added = random.choice([None, None, "None", torch.tensor(True)])
        subscripts.insert(random.randint(0, len(subscripts)), added)
    return subscripts


def random_write(random: Random, x):
    """Small whole values, so that every float dtype adds them exactly."""
    subscripts = random_subscripts(random, x.shape)
    selection = read(torch.zeros(x.shape), *subscripts).shape
    shape = [random.choice([size, size, size, 1]) for size in selection]
    shape = random.choice([selection, shape, shape[random.randint(0, len(shape)) :]])
    values = sample(torch.int32, *shape, domain=(0, 3)).to(random.choice([x.dtype, torch.int16]))
    options = {"accumulate": True} if random.random() < 0.5 else {}
    return Call(x, subscripts, random.choice([values, values, values, 2]), **options)


def random_cases(index, put):
    random = Random(16)
    for dtype in itertools.islice(itertools.cycle(ALL), 300):
        shape = [random.choice([1, 2, 3, 3, 4, 5, 7]) for _ in range(random.randint(1, 4))]
        x = (numbered(*shape) % 101).to(dtype)
        index.case(x, *random_subscripts(random, shape))
        call = random_write(random, x)
        put.case(*call.args, **call.options)


def declare(suite):
    x = numbered(2, 3, 4)
    rows, mask = torch.tensor([1, 0]), x % 3 == 0
    index = suite.op("index", reference=read)
    put = suite.op("indexPut", reference=written)
    random_cases(index, put)

    for subscripts in [
        [mask],
        [":", mask[0]],
        [rows, ":", rows],
        [":", rows, rows],
        [0, ":", rows],
        [rows, None, rows],
        [":", rows, "...", rows],
        [torch.tensor(False)],
        [[]],
        ["::-1, 1:", [[3], [-4]]],
    ]:
        index.case(x, *subscripts)
        put.case(x, subscripts, -1).case(x, subscripts, 7, accumulate=True)
    index.case(numbered(0, 3), ":", rows).case(numbered(), torch.tensor(True))
    put.case(x, [[0, 0, 0], 1, 1], [5, 6, 7]).case(x, [[0, 0, 0], 1, 1], [5, 6, 7], accumulate=True)
    put.case(x, ["0"], numbered(1, 1, 3, 4)).case(x, [mask], numbered(8))

    for code, subscripts in [
        ("INDEX_OUT_OF_RANGE", [[0, 2]]),
        ("INDEX_OUT_OF_RANGE", [rows, [0, -4]]),
        ("INDEX_OUT_OF_RANGE", [torch.tensor([2**32])]),
        ("INDEX_OUT_OF_RANGE", [torch.tensor([2**64 - 1], dtype=torch.uint64)]),
        ("INDEX_OUT_OF_RANGE", [0, 0, 0, rows]),
        ("SHAPE_MISMATCH", [rows, [0, 1, 2]]),
        ("SHAPE_MISMATCH", [[True, False, True]]),
        ("SHAPE_MISMATCH", [mask[0, :2, :2], [0, 1, 2]]),
        ("UNSUPPORTED_DTYPE", [rows.float()]),
        ("INVALID_ARGUMENT", [[0.5]]),
        ("INVALID_ARGUMENT", ["...", rows, "..."]),
    ]:
        index.refuses(code, x, *subscripts)
        put.refuses(code, x, subscripts, 1)
    put.refuses("SHAPE_MISMATCH", x, [rows], numbered(5))
    put.refuses("SHAPE_MISMATCH", x, [mask], numbered(7))

    # Whether it has a result depends on the input's layout.
    view = suite.op("view", reference=torch.Tensor.view, skip=["layouts"])
    view.case(x, [4, -1]).case(numbered(1), []).refuses("SHAPE_MISMATCH", x, [5, -1])
    bits = sample(torch.uint8, 2, 32, domain=(0, 63))
    numeric = [dtype for dtype in ALL if dtype != torch.bool]
    for source, target in itertools.product([torch.uint8, torch.float32, torch.int64], numeric):
        view.case(bits.view(source), target)
    view.case(mask, torch.uint8).case(torch.tensor(1.0), torch.int32)
    view.refuses("SHAPE_MISMATCH", numbered(2, 3), torch.int64)
