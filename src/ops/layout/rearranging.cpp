// Operators that join, cut, extend and mask tensors. They only copy, and have no kernels.
#include <algorithm>

#include "kernels/primitives.h"
#include "ops/layout/concatenation.h"
#include "ops/layout/lowerings.h"

namespace oplane::ops {
namespace {

// A view with a new dimension at `dim`, along which it repeats.
View repeated(const View& view, size_t dim, int64_t times) {
  Dims shape = view.shape;
  shape.insert(dim, times);
  return view.unsqueeze(dim).expand(shape);
}

// `times` row-major copies. All but the first are made from the first, which is a plain copy.
View copies_of(Builder& b, const View& block, int64_t times) {
  const View result = b.temporary(block.dtype, {times, block.size()});
  const View first = result.select(0, 0);
  b.copy_into(b.reshape(first, block.shape), block);
  b.copy_into(result.narrow(0, 1, times - 1), first);
  return result;
}

// Keeps the elements on one side of the line where column - row reaches `boundary`.
Results triangle(Builder& b, const View& input, int64_t boundary, bool keeps_upper) {
  const View result = b.temporary(input.dtype, input.shape);
  if (result.empty()) return {result};
  const size_t dim = input.rank() - 2;
  const int64_t rows = input.shape[dim];
  const int64_t columns = input.shape.back();

  // The line crosses only rows [first, last). Where the others are most, they need no mask.
  int64_t first = std::clamp<int64_t>(1 - boundary, 0, rows);
  int64_t last = std::clamp<int64_t>(columns - boundary, first, rows);
  if (2 * (last - first) >= rows) {
    first = 0;
    last = rows;
  }
  const auto copy_rows = [&](int64_t start, int64_t count, bool is_kept) {
    const View part = input.narrow(dim, start, count);
    b.copy_into(result.narrow(dim, start, count), is_kept ? Term(part) : Term(0));
  };
  copy_rows(0, first, keeps_upper);
  copy_rows(last, rows - last, !keeps_upper);
  if (first == last) return {result};

  // Each row of the mask is the one above it moved by a column, so all are views of one vector.
  const int64_t height = last - first;
  const View diagonals = b.temporary(DType::kBool, {height + columns - 1});
  const int64_t lower = std::clamp<int64_t>(boundary + last - 1, 0, diagonals.size());
  b.copy_into(diagonals.narrow(0, 0, lower), !keeps_upper);
  b.copy_into(diagonals.narrow(0, lower, diagonals.size() - lower), keeps_upper);
  const View mask = diagonals.unfold(0, columns, 1).flip(0);
  b.copy_into(result.narrow(dim, first, height),
              b.map(kernels::kWhere, input.dtype, {mask, input.narrow(dim, first, height), 0}));
  return {result};
}

}  // namespace

Results cat(Builder& b, const Arguments& args) {
  std::vector<View> parts = args.tensors("tensors");
  // As in PyTorch, a tensor of shape [0] goes with any other.
  const Dims nothing = {0};
  View model = parts.front();
  for (const View& part : parts) {
    if (part.rank() == 0)
      fail(Status::kShapeMismatch, "'tensors' has shape []; expected a rank of 1 or more");
    if (model.shape == nothing) model = part;
  }
  const size_t dim = args.dim("dim", model.rank());
  for (View& part : parts) {
    if (part.shape != nothing) continue;
    part.shape = model.shape;
    part.shape[dim] = 0;
    part.strides = Dims::filled(model.rank(), 0);
    part.late = model.late.dim != dim ? model.late : Late{};
  }
  return {concatenated(b, parts, dim)};
}

Results stack(Builder& b, const Arguments& args) {
  std::vector<View> parts = args.tensors("tensors");
  const View first = parts.front();
  const size_t dim = args.dim("dim", first.rank() + 1);
  for (View& part : parts) {
    // Late sizes are compared when the parts are joined.
    const bool is_known = !first.late && !part.late;
    if (part.rank() != first.rank() || (is_known && part.shape != first.shape)) {
      fail(Status::kShapeMismatch, "'tensors' has shapes {} and {}; expected equal ones",
           first.shape, part.shape);
    }
    part = part.unsqueeze(dim);
  }
  return {concatenated(b, parts, dim)};
}

Results split(Builder& /*b*/, const Arguments& args) {
  constexpr const char* kSizes = "splitSizeOrSections";
  const View input = of_rank(args, 1);
  const size_t dim = args.dim("dim", input.rank());
  input.require_known_size(dim);
  const int64_t size = input.shape[dim];

  Results parts;
  int64_t start = 0;
  const auto cut = [&](int64_t length) {
    parts.push_back(input.narrow(dim, start, length));
    start += length;
  };
  if (!args.is_list(kSizes)) {
    const int64_t length = args.integer(kSizes, std::min<int64_t>(size, 1));
    if (size > 0 && divide_up(size, length) > kMostParts) {
      fail(Status::kInvalidArgument, "'{}' is {}, which makes {} parts; expected at most {}",
           kSizes, length, divide_up(size, length), kMostParts);
    }
    while (start < size || parts.empty()) cut(std::min(length, size - start));
    return parts;
  }
  for (const Scalar& length : args.scalars(kSizes)) {
    if (length.integer() >= 0 && length.integer() <= size - start) cut(length.integer());
  }
  if (start != size || parts.size() != args.scalars(kSizes).size()) {
    fail(Status::kShapeMismatch,
         "'{}' does not divide dimension {} of shape {}; expected sizes that add up to {}", kSizes,
         dim, input.shape, size);
  }
  return parts;
}

Results pad(Builder& b, const Arguments& args) {
  const View input = args.input();
  const std::vector<Scalar>& amounts = args.scalars("pad");
  if (amounts.size() % 2 != 0 || amounts.size() > 2 * input.rank()) {
    fail(Status::kInvalidArgument, "'pad' has {} values; expected at most {} pairs", amounts.size(),
         input.rank());
  }
  const auto mode = static_cast<PadMode>(args.choice("mode"));
  if (mode != PadMode::kConstant && !args.scalar("value").equals(0)) {
    fail(Status::kInvalidArgument, "'value' is {}; expected none with mode '{}'",
         args.scalar("value").to_string(), args.text("mode"));
  }
  Dims before = Dims::filled(input.rank(), 0);
  Dims after = before;
  for (size_t i = 0; i < amounts.size(); ++i) {
    (i % 2 == 0 ? before : after)[input.rank() - 1 - i / 2] = amounts[i].integer();
  }
  return {padded(b, input, before, after, mode, args.operand("value"))};
}

Results tile(Builder& b, const Arguments& args) {
  View tiled = args.input();
  const char* const name = args.has("dims") ? "dims" : "repeats";
  Dims times = args.ints(name);
  if (std::ranges::any_of(times, [](int64_t n) { return n < 0 || n > kMaxElements; })) {
    fail(Status::kInvalidArgument, "'{}' is {}; expected counts from 0 to {}", name, times,
         kMaxElements);
  }
  while (times.size() < tiled.rank()) times.insert(0, 1);
  tiled = raised_to(tiled, times.size());

  Dims shape = tiled.shape;
  for (size_t dim = times.size(); dim-- > 0;) {
    if (times[dim] == 1) continue;
    if (dim == 0 && times[0] > 1 && tiled.rank() > times.size()) {
      const View result = copies_of(b, tiled, times[0]);
      shape[0] *= times[0];
      return {b.reshape(result, shape)};
    }
    const bool has_room = tiled.rank() < kMaxRank;
    const View copies =
        has_room ? repeated(tiled, dim, times[dim])
                 : repeated(b.reshape(tiled, {shape.product(0, dim), shape.product(dim)}), 1,
                            times[dim]);
    shape[dim] *= times[dim];
    tiled = has_room ? copies : b.reshape(copies, shape);
  }
  return {b.reshape(b.clone(tiled), shape)};
}

Results roll(Builder& b, const Arguments& args) {
  const View input = args.input();
  const std::vector<Scalar>& shifts = args.scalars("shifts");
  const std::vector<Scalar>& dims = args.scalars("dims");
  const size_t expected = std::max<size_t>(dims.size(), 1);
  if (shifts.size() != expected) {
    fail(Status::kInvalidArgument, "'shifts' has {} values and 'dims' has {}; expected {} shifts",
         shifts.size(), dims.size(), expected);
  }
  const View source = dims.empty() ? b.reshape(input, {input.size()}) : input;
  Dims totals = Dims::filled(source.rank(), 0);
  for (size_t i = 0; i < shifts.size(); ++i) {
    const auto dim =
        static_cast<size_t>(dims.empty() ? 0
                                         : wrap_position("dims", dims[i].integer(),
                                                         static_cast<int64_t>(input.rank())));
    const int64_t size = std::max<int64_t>(source.shape[dim], 1);
    totals[dim] = (totals[dim] + shifts[i].integer() % size + size) % size;
  }
  return {b.reshape(rolled(b, source, totals), input.shape)};
}

Results tril(Builder& b, const Arguments& args) {
  return triangle(b, of_rank(args, 2), args.integer("diagonal") + 1, /*keeps_upper=*/false);
}

Results triu(Builder& b, const Arguments& args) {
  return triangle(b, of_rank(args, 2), args.integer("diagonal"), /*keeps_upper=*/true);
}

}  // namespace oplane::ops
