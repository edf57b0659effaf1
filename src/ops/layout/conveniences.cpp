// Shorter ways to say what views, cat and tile do.
#include "kernels/primitives.h"
#include "ops/layout/concatenation.h"
#include "ops/layout/lowerings.h"
#include "ops/layout/slices.h"
#include "ops/layout/spacing.h"

namespace oplane::ops {
namespace {

// The input, and the dimension to cut.
struct Cutting {
  explicit Cutting(const Arguments& args)
      : input(of_rank(args, 1)), dim(args.dim("dim", input.rank())), size(input.shape[dim]) {
    input.require_known_size(dim);
  }

  View input;
  size_t dim;
  int64_t size;
};

// Joins the tensors along `dim`, once each has been given `rank` dimensions or more.
Results joined(Builder& b, const Arguments& args, size_t rank, size_t dim,
               bool as_columns = false) {
  std::vector<View> parts = args.tensors("tensors");
  for (View& part : parts) {
    part = raised_to(as_columns && part.rank() == 1 ? part.unsqueeze(1) : part, rank);
  }
  return {concatenated(b, parts, std::min(dim, parts[0].rank() - 1))};
}

View embedded(Builder& b, const View& input, int64_t offset, size_t rows, size_t columns) {
  if (rows == columns)
    fail(Status::kInvalidArgument, "'dim1' and 'dim2' are both {}; expected two dimensions", rows);
  const int64_t side = input.shape.back() + std::abs(offset);
  Dims shape = input.shape;
  shape.erase(input.rank() - 1);
  shape.insert(std::min(rows, columns), side);
  shape.insert(std::max(rows, columns), side);
  const View result = b.full(shape, 0, input.dtype);
  b.copy_into(diagonal_of(result, offset, rows, columns), input);
  return result;
}

}  // namespace

Value evenly_spaced(const Value& start, const Value& end, int64_t count) {
  const Value positions = Value::positions(start.builder(), count).to(DType::kFloat64);
  const auto gaps = static_cast<double>(std::max<int64_t>(count - 1, 1));
  // Dividing last keeps whole values whole, and the scale keeps the product before it finite.
  const Value scale = start.constant(0x1p-34).unless((end - start).abs() < 0x1p990, 1);
  const Value values = (start * scale + positions * (end * scale - start * scale) / gaps) / scale;
  return values.unless(positions.equals(0), start).unless(positions.equals(gaps), end);
}

Results chunk(Builder& /*b*/, const Arguments& args) {
  const auto [input, dim, size] = Cutting(args);
  const int64_t chunks = args.integer("chunks", 1, kMostParts);
  const int64_t length = divide_up(size, chunks);
  Results parts;
  for (int64_t i = 0; i < (size == 0 ? chunks : divide_up(size, length)); ++i) {
    parts.push_back(slice_of(input, dim, i * length, (i + 1) * length, 1));
  }
  return parts;
}

Results unbind(Builder& /*b*/, const Arguments& args) {
  const auto [input, dim, size] = Cutting(args);
  if (size > kMostParts) {
    fail(Status::kInvalidArgument, "'input' has {} slices; expected at most {}", size, kMostParts);
  }
  Results parts;
  for (int64_t i = 0; i < size; ++i) parts.push_back(input.select(dim, i));
  return parts;
}

Results tensor_split(Builder& /*b*/, const Arguments& args) {
  constexpr const char* kCuts = "indicesOrSections";
  const auto [input, dim, size] = Cutting(args);
  const bool is_listed = args.is_list(kCuts);
  const int64_t count =
      is_listed ? std::ssize(args.scalars(kCuts)) + 1 : args.integer(kCuts, 1, kMostParts);
  Results parts;
  for (int64_t i = 1, start = 0; i <= count; ++i) {
    int64_t end = i * (size / count) + std::min(i, size % count);
    if (is_listed && i < count) end = args.scalars(kCuts)[static_cast<size_t>(i - 1)].integer();
    parts.push_back(slice_of(input, dim, std::exchange(start, end), end, 1));
  }
  return parts;
}

Results unflatten(Builder& b, const Arguments& args) {
  const auto [input, dim, size] = Cutting(args);
  if (args.ints("sizes").empty())
    fail(Status::kInvalidArgument, "'sizes' is empty; expected at least one");
  const Dims sizes =
      reshaped(b, View::dense(DType::kBool, {size}), args.ints("sizes"), "sizes").shape;
  Dims shape = input.shape;
  shape.erase(dim);
  for (size_t i = 0; i < sizes.size(); ++i) shape.insert(dim + i, sizes[i]);
  return {b.reshape(input, shape)};
}

Results broadcast_tensors(Builder& b, const Arguments& args) {
  return b.broadcast(args.tensors("tensors"));
}

Results meshgrid(Builder& b, const Arguments& args) {
  Results grids = args.tensors("tensors");
  const bool swaps = args.text("indexing") == "xy" && grids.size() > 1;
  for (size_t i = 0; i < grids.size(); ++i) {
    if (grids[i].rank() > 1) {
      fail(Status::kShapeMismatch, "'tensors' has shape {}; expected vectors", grids[i].shape);
    }
    const size_t dim = swaps && i < 2 ? 1 - i : i;
    grids[i] = Value(b, raised_to(grids[i], 1)).trailed(grids.size() - 1 - dim);
  }
  return b.broadcast(grids);
}

Results hstack(Builder& b, const Arguments& args) { return joined(b, args, 1, 1); }
Results vstack(Builder& b, const Arguments& args) { return joined(b, args, 2, 0); }
Results column_stack(Builder& b, const Arguments& args) { return joined(b, args, 2, 1, true); }

Results repeat(Builder& b, const Arguments& args) {
  if (args.ints("repeats").size() < args.input().rank()) {
    fail(Status::kInvalidArgument, "'repeats' is {}; expected a count for each dimension",
         args.ints("repeats"));
  }
  return tile(b, args);
}

Results rot90(Builder& /*b*/, const Arguments& args) {
  View view = of_rank(args, 2);
  Dims dims = args.ints("dims");
  for (int64_t& dim : dims) dim = wrap_position("dims", dim, static_cast<int64_t>(view.rank()));
  if (dims.size() != 2 || dims[0] == dims[1])
    fail(Status::kInvalidArgument, "'dims' is {}; expected two dimensions", dims);
  const auto from = static_cast<size_t>(dims[0]);
  const auto to = static_cast<size_t>(dims[1]);
  for (int64_t turns = args.integer("k") & 3; turns > 0; --turns)
    view = view.flip(to).transpose(from, to);
  return {view};
}

Results diag(Builder& b, const Arguments& args) {
  const View input = of_rank(args, 1, "input", 2);
  const int64_t offset = args.integer("diagonal");
  return {input.rank() == 1 ? embedded(b, input, offset, 0, 1) : diagonal_of(input, offset, 0, 1)};
}

Results diag_embed(Builder& b, const Arguments& args) {
  const View input = of_rank(args, 1);
  return {embedded(b, input, args.integer("offset"), args.dim("dim1", input.rank() + 1),
                   args.dim("dim2", input.rank() + 1))};
}

Results empty_like(Builder& b, const Arguments& args) {
  const View input = args.input();
  return {b.temporary(args.dtype_or("dtype", input.dtype), input.shape, input.late)};
}

Results logspace(Builder& b, const Arguments& args) {
  const DType dtype = accepted_dtype(b, args, conventions.default_float);
  const auto number = [&](const char* name) { return operand(b, args, name, DType::kFloat64); };
  const Value exponents =
      evenly_spaced(number("start"), number("end"), args.integer("steps", 0, kMaxElements));
  const double base = args.real("base");
  // Double precision has digits to spare for what a narrower float keeps.
  if (kFloats.contains(dtype) && dtype != DType::kFloat64 && base > 0 && base != 1 &&
      std::isfinite(base)) {
    return result_in(dtype, (exponents * number("base").map(kernels::kLog2)).map(kernels::kExp2));
  }
  return result_in(dtype, number("base").map(kernels::kPow, exponents));
}

}  // namespace oplane::ops
