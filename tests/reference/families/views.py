"""Views, against PyTorch's and NumPy's."""

import itertools

import torch


def numbered(*shape):
    return torch.arange(torch.Size(shape).numel(), dtype=torch.int32).reshape(shape)


def by_numpy(x, text):
    return torch.tensor(eval(f"x[{text}]", {"x": x.numpy()}).copy())


def declare(suite):
    x = numbered(2, 3, 4)

    flatten = suite.op("flatten").case(x).case(numbered()).case(numbered(2, 0, 3), start_dim=1)
    for start, end in [(0, 1), (1, -1), (1, 1), (-2, 2)]:
        flatten.case(x, start_dim=start, end_dim=end)
    flatten.refuses("INVALID_ARGUMENT", x, start_dim=2, end_dim=1)

    narrow = suite.op("narrow")
    for arguments in [(0, 1, 1), (-1, -3, 2), (1, 3, 0), (2, 0, 4)]:
        narrow.case(x, *arguments)
    narrow.refuses("INVALID_ARGUMENT", x, 1, 2, 2).refuses("INDEX_OUT_OF_RANGE", x, 1, 4, 0)

    movedim = suite.op("movedim").case(x, 0, -1).case(x, 2, 0).case(numbered(), 0, 0)
    for source, destination in itertools.product(itertools.permutations(range(3), 2), repeat=2):
        movedim.case(x, list(source), list(destination))
    movedim.refuses("INVALID_ARGUMENT", x, [0, 1], [0])

    broadcast = suite.op("broadcastTo").case(numbered(3, 1), [2, 3, 4]).case(numbered(), [0])
    broadcast.refuses("SHAPE_MISMATCH", x, [3, 4])

    diagonal = suite.op("diagonal").case(numbered(3, 3)).case(numbered(0, 3))
    for offset, (a, b) in itertools.product((-5, -1, 0, 2, 4), [(0, 1), (2, 1), (0, -1)]):
        diagonal.case(x, offset=offset, dim1=a, dim2=b)
    diagonal.refuses("INVALID_ARGUMENT", x, dim1=1, dim2=-2)

    unfold = suite.op("unfold", reference=torch.Tensor.unfold).case(x, 2, 3, 1).case(x, 0, 0, 2)
    unfold.case(numbered(), 0, 1, 1).case(numbered(), -1, 0, 1)
    unfold.refuses("INVALID_ARGUMENT", numbered(), 0, 2, 1)

    ones = numbered(1, 3, 1, 1)
    suite.op("squeeze").case(ones).case(ones, [0, 1, -1]).case(numbered(), 0)

    reshape = suite.op("reshape").case(x, [4, -1])
    reshape.case(numbered(0, 3), [-1, 6]).case(numbered(1), [])
    reshape.refuses("SHAPE_MISMATCH", numbered(0, 3), [-1, 0])

    index = suite.op("index", reference=by_numpy)
    for text in ["None, 1", "..., None", ":, None, -9:9:2,", "1, 9:-9:-2", "::-1, -9::-1", "..."]:
        index.case(x, text)
    for text in ["1,,2", "1:2:3:4", "1.5", "-", "[0, 1]"]:
        index.refuses("INVALID_ARGUMENT", x, text)
