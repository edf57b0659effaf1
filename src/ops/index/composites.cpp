// Indexing that is a gather or a scatter in another form.
#include "kernels/primitives.h"
#include "ops/index/indexing.h"
#include "ops/index/lowerings.h"
#include "ops/index/picking.h"
#include "ops/layout/concatenation.h"
#include "ops/reduce/checked.h"
#include "ops/reduce/reduce.h"
#include "ops/reduce/scans.h"
#include "ops/sort/order.h"

namespace oplane::ops {
namespace {

using namespace kernels;

// Negative indices count from the end. One that is out of range stays as it is, to be refused.
Value from_either_end(Value index, int64_t size) {
  if (size > INT32_MAX) index = index.to(DType::kInt64);
  const Value wrapped = index + static_cast<double>(size);
  return index.unless(index < 0 && wrapped >= 0, wrapped);
}

Picking along(size_t dim, const View& index) {
  Picking picking;
  picking.indices.push_back(index);
  picking.dims = picking.input_dims = {static_cast<int64_t>(dim)};
  picking.place = dim;
  return picking;
}

Value slice_indices(Builder& b, const Arguments& args) {
  require_dtype(args.operand("index"), kIndices);
  return {b, raised_to(of_rank(args, 0, "index", 1), 1)};
}

// Transfers a slice of `source` to the position along `dim` that each of a vector of indices names.
Results scatter_slices(Builder& b, const Arguments& args, Transfer transfer, const View& source) {
  const Value index = slice_indices(b, args);
  const View input = args.input();
  const View table = raised_to(input, 1);
  const size_t dim = args.dim("dim", input.rank());
  Dims shape = table.shape;
  shape[dim] = index.size();
  if (raised_to(source, 1).shape != shape) {
    refuse_shapes(args, "input", "source",
                  format("a source of {}, with a slice for each index", shape));
  }
  const View indices = index.trailed(table.rank() - 1 - dim).expand(shape);
  return {
      b.reshape(scattered(b, transfer, dim, indices, source.expand(shape), table), input.shape)};
}

}  // namespace

Results take(Builder& b, const Arguments& args) {
  return {picked(b, flattened(b, args.input()), along(0, args.tensor("index", kIndices)))};
}

Results take_along_dim(Builder& b, const Arguments& args) {
  View table = args.has("dim") ? args.input() : flattened(b, args.input());
  const size_t dim = args.has("dim") ? args.dim("dim", of_rank(args, 1).rank()) : 0;
  View index = from_either_end({b, args.tensor("indices", kIndices)}, table.shape[dim]);
  if (!args.has("dim")) index = flattened(b, index);
  Dims shape = table.shape;
  shape[dim] = 1;
  if (index.rank() != table.rank() || !can_broadcast(shape, index.shape)) {
    refuse_shapes(args, "input", "indices",
                  "one rank, and sizes that broadcast except along 'dim'");
  }
  shape = broadcast_shapes(shape, index.shape);
  index = index.expand(shape);
  shape[dim] = table.shape[dim];
  return {
      gathered(b, dim, index, table.expand(shape), {.name = "indices", .counts_from_end = true})};
}

Results index_add(Builder& b, const Arguments& args) {
  Value source(b, args.tensor("source", {args.input().dtype}));
  const Term alpha = args.operand("alpha");
  if (kIntegral.contains(source.dtype)) require_dtype(alpha, kIntegral);
  if (!alpha.scalar().equals(1))
    source = source.with(b.map(kMul, compute_type_of(source.dtype), {source, alpha}));
  return scatter_slices(b, args, Transfer::kAdd, source);
}

Results index_copy(Builder& b, const Arguments& args) {
  return scatter_slices(b, args, Transfer::kPut, args.tensor("source", {args.input().dtype}));
}

Results index_fill(Builder& b, const Arguments& args) {
  const View input = args.input();
  const Picking slices = along(args.dim("dim", input.rank()), slice_indices(b, args));
  const Term value = args.operand("value");
  if (value.view != nullptr) of_rank(args, 0, "value", 0);
  if (!kComplexes.contains(input.dtype)) require_dtype(value, kReals);
  const View filled =
      updated(b, Transfer::kPut, raised_to(input, 1), slices, b.cast(value, input.dtype));
  return {b.reshape(filled, input.shape)};
}

Results scatter_reduce(Builder& b, const Arguments& args) {
  // In the signature's order.
  constexpr std::array kTransfers = {Transfer::kAdd, Transfer::kMultiply, Transfer::kAdd,
                                     Transfer::kGreatest, Transfer::kLeast};
  const Transfer transfer = kTransfers[args.choice("reduce")];
  const bool is_mean = args.text("reduce") == "mean";
  const DType dtype = args.input().dtype;
  if (transfer >= Transfer::kGreatest) require_dtype(args.operand("input"), kReals);
  if (is_mean) require_dtype(args.operand("input"), kAllDTypes - kBools);
  const Scattering call(b, args);
  const auto scatter = [&](Transfer how, const View& source, const Value& table) {
    return table.with(scattered(b, how, call.dim, call.index, source, table));
  };
  // A half's total is not rounded before it is divided.
  Value result(b, is_mean ? b.widen(call.table) : call.table);
  const bool includes_self = args.flag("includeSelf");
  if (!includes_self) {
    // An extreme can start from any of its terms.
    const Value identity = result.constant(transfer == Transfer::kMultiply ? 1 : 0);
    result =
        scatter(Transfer::kPut, transfer >= Transfer::kGreatest ? call.source : identity, result);
  }
  result = scatter(transfer, call.source, result);
  if (is_mean) {
    const View start = b.constant(includes_self, DType::kInt64).expand(result.shape);
    const Value counts = scatter(Transfer::kAdd, b.constant(1, DType::kInt64), result.with(start));
    // Narrow integers may not hold the counts.
    if (kIntegers.contains(dtype) && width_of(dtype) < 8) result = result.to(DType::kInt64);
    result = result.unless(counts > 1, result.map(kIntegers.contains(dtype) ? kFloorDivide : kDiv,
                                                  counts.to(result.dtype)));
  }
  return result_in(dtype, result.reshaped(args.input().shape));
}

Results repeat_interleave(Builder& b, const Arguments& args) {
  const View input = args.has("dim") ? of_rank(args, 1) : flattened(b, args.input());
  const size_t dim = args.has("dim") ? args.dim("dim", input.rank()) : 0;
  const int64_t size = input.shape[dim];
  const View given = args.tensor("repeats", kIntegers);
  if (args.operand("repeats").view == nullptr) {
    const int64_t times = args.integer("repeats", 0, kMaxElements / std::max<int64_t>(size, 1));
    const View result = repeated_along(b, input, dim, 1, times);
    if (args.has("outputSize")) args.integer("outputSize", size * times, size * times);
    return {result};
  }
  if (!fits_within(given.shape, {size}))
    refuse_shapes(args, "input", "repeats", "a count for each slice");
  const int64_t total = args.integer("outputSize", 0, INT32_MAX);
  const Value repeats = Value(b, given.expand({size})).to(DType::kInt64);
  // The index goes up by one wherever a slice's repeats end.
  const Value ends =
      repeats.with(running_sum(b, repeats, 0)).clamped(0, static_cast<double>(total));
  const View level = b.constant(0, DType::kInt32).expand({total + 1});
  const View rises = scattered(b, Transfer::kAdd, 0, ends, b.constant(1, DType::kInt32), level);
  const Value index = repeats.with(running_sum(b, rises.narrow(0, 0, total), 0));
  const Value adds_up = repeats.with(sum(b, repeats, {0})).equals(static_cast<double>(total));
  return {selected(b, input, dim,
                   checked(index.to(DType::kInt32),
                           adds_up && repeats >= 0 && repeats.map(kLe, static_cast<double>(total)),
                           "'repeats' has a negative count or another sum; expected counts that "
                           "add up to 'outputSize'"))};
}

}  // namespace oplane::ops
