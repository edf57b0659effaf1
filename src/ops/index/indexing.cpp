// Operators that read or write along one dimension, at the positions that a tensor names.
#include "ops/index/indexing.h"

#include <utility>

#include "kernels/index/indexed.h"
#include "ops/index/lowerings.h"
#include "ops/sort/order.h"
#include "ops/sort/search.h"

namespace oplane::ops {
namespace {

using kernels::Transfer;

// What `totals` spends on an index would widen and narrow about this many elements.
constexpr int64_t kCostOfTotals = 64;

// Refuses an index of another rank than `tensor`, or a larger one except along `free_dim`.
// Late sizes count only once the plan `has_run` far enough to know them.
void require_within(const View& index, const char* name, const View& tensor, size_t free_dim,
                    bool has_run = false) {
  bool fits = index.rank() == tensor.rank();
  for (size_t dim = 0; fits && dim < index.rank(); ++dim) {
    const bool is_known = has_run || (dim != index.late.dim && dim != tensor.late.dim);
    fits = dim == free_dim || !is_known || index.shape[dim] <= tensor.shape[dim];
  }
  if (fits) return;
  fail(Status::kShapeMismatch,
       "'index' has shape {} and '{}' has {}; expected one rank, and no larger sizes in 'index'{}",
       index.shape, name, tensor.shape, free_dim < kMaxRank ? " except along 'dim'" : "");
}

// Inputs: the dense indices, and the tensor that is read. That one is the table for kTake, and
// otherwise the output is. The other of the two has the shape that `index_strides` go over.
class Indexed final : public Routine {
 public:
  Indexed(Transfer transfer, size_t dim, const Dims& index_strides, Engine engine,
          IndexParameter parameter)
      : transfer_(transfer),
        engine_(engine),
        dim_(dim),
        index_strides_(index_strides),
        parameter_(parameter) {}

  const char* name() const override { return transfer_ == Transfer::kTake ? "gather" : "scatter"; }
  bool updates_any_view() const override { return transfer_ != Transfer::kTake; }
  int64_t cost_per_element() const override { return 2; }
  // Writes to one place must keep their order.
  size_t chain_length(const Frame& /*frame*/) const override {
    return transfer_ == Transfer::kTake ? 1 : kOneChain;
  }

  size_t start(Frame& frame) const override {
    const int64_t bound = table(frame).view->shape[dim_];
    const bool is_empty = plain(frame).view->empty();
    if (!is_empty && (table(frame).view->late || plain(frame).view->late)) {
      require_within(*plain(frame).view, "input", *table(frame).view, dim_, /*has_run=*/true);
    }
    // A result that turns out empty checks no more than one known to be: see `require_positions`.
    if (!is_empty || bound == 0) check_indices(frame.inputs[0], bound);
    return is_empty ? 0 : tiling(frame).tiles();
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    tiling(frame).run(first, last);
  }

 private:
  const BoundView& table(const Frame& frame) const {
    return transfer_ == Transfer::kTake ? frame.inputs[1] : frame.outputs[0];
  }
  const BoundView& plain(const Frame& frame) const {
    return transfer_ == Transfer::kTake ? frame.outputs[0] : frame.inputs[1];
  }

  void check_indices(const BoundView& indices, int64_t bound) const {
    const auto count = static_cast<size_t>(indices.view->size());
    const size_t width = width_of(indices.view->dtype);
    const size_t stray = kernels::find_stray_index(count, indices.data, width,
                                                   static_cast<uint32_t>(bound), engine_);
    if (stray == count) return;
    fail(Status::kIndexOutOfRange,
         "'{}' holds {}; expected {} or more and below {}, the size of dimension {}",
         parameter_.name,
         width == sizeof(int64_t) ? indices.as<int64_t>()[stray] : indices.as<int32_t>()[stray],
         parameter_.counts_from_end ? -bound : 0, bound, dim_);
  }

  kernels::Tiling tiling(const Frame& frame) const {
    const BoundView& indices = frame.inputs[0];
    const View& indexed = *table(frame).view;
    const View& ordered = *plain(frame).view;
    const size_t width = width_of(ordered.dtype);
    std::array<kernels::TableAxis, kMaxRank> axes;
    for (size_t dim = 0; dim < ordered.rank(); ++dim) {
      axes[dim] = {static_cast<size_t>(ordered.shape[dim]),
                   {static_cast<uintptr_t>(index_strides_[dim]) * width_of(indices.view->dtype),
                    static_cast<uintptr_t>(indexed.strides[dim]) * width,
                    static_cast<uintptr_t>(ordered.strides[dim]) * width}};
    }
    const uintptr_t pitch = std::exchange(axes[dim_].step.table, 0);
    return {transfer_, ordered.dtype,
            engine_,   kernels::Places::of(indices.data, table(frame).data, plain(frame).data),
            pitch,     std::span(axes).first(ordered.rank())};
  }

  Transfer transfer_;
  Engine engine_;
  size_t dim_;
  Dims index_strides_;
  IndexParameter parameter_;
};

// From memory rather than a feed, which would be computed twice: to check and to use. A late
// dimension lies outermost, so that they have no gaps whatever its size.
View dense_indices(Builder& b, const View& index) {
  const size_t outermost = index.late ? index.late.dim : 0;
  return b.contiguous(index.unexpanded().move_dim(outermost, 0)).move_dim(0, outermost);
}

// `indices` are dense, and broadcast to the shape of the tensor that is taken in order.
View record(Builder& b, Transfer transfer, size_t dim, const View& indices, const View& source,
            const View& result, IndexParameter parameter = {}) {
  Dims strides = indices.strides;
  for (size_t i = 0; i < indices.rank(); ++i) strides[i] = indices.shape[i] == 1 ? 0 : strides[i];
  return b.routine(std::make_unique<Indexed>(transfer, dim, strides, b.engine(), parameter),
                   {.inputs = {indices, source},
                    .outputs = {result},
                    .updates_outputs = transfer != Transfer::kTake});
}

// A copy of `table` in the dtype of `source`, after the transfer. The copy comes right before the
// routine, which is what lets the planner do without it for an in-place call.
View updated(Builder& b, Transfer transfer, size_t dim, const View& index, const View& source,
             const View& table) {
  const View indices = dense_indices(b, index);
  return record(b, transfer, dim, indices, source, b.full(table.shape, table, source.dtype));
}

// What each place that `index` names holds after the transfer, in the wider dtype of `source`. The
// rest of the table is not widened: equal indices share a place in a table of the index's size,
// which is where the first of them comes in sorted order.
View totals(Builder& b, Transfer transfer, size_t dim, const View& index, const View& source,
            const View& table) {
  const size_t last = index.rank() - 1;
  const View before = b.cast(gathered(b, dim, index, table), source.dtype);
  const View keys = sort_keys(b, index.move_dim(dim, last));
  const View places = search_keys(b, sorted_keys(b, keys).values, keys, false).move_dim(last, dim);
  const View shared = updated(b, Transfer::kPut, dim, places, before, before);
  return gathered(b, dim, places, updated(b, transfer, dim, places, source, shared));
}

View at_least_1d(const View& view) { return raised_to(view, 1); }

// A routine whose output is empty never runs, and so cannot refuse these indices itself.
void require_positions(const View& input, size_t dim, const View& index) {
  if (input.shape[dim] != 0 || index.empty() || index.late) return;
  fail(Status::kIndexOutOfRange, "'index' has shape {}; expected an empty one, as dimension {} is",
       index.shape, dim);
}

Results lower_scatter(Builder& b, const Arguments& args, Transfer transfer) {
  const Scattering call(b, args);
  const View result = scattered(b, transfer, call.dim, call.index, call.source, call.table);
  return {b.reshape(result, args.input().shape)};
}

}  // namespace

Scattering::Scattering(Builder& b, const Arguments& args)
    : table(at_least_1d(args.input())), index(at_least_1d(args.tensor("index", kIndices))) {
  const Term src = args.operand("src");
  source = src.view != nullptr ? at_least_1d(args.tensor("src", {table.dtype}))
                               : b.constant(src, table.dtype).expand(index.shape);
  dim = args.dim("dim", args.input().rank());
  if (index.empty()) return;
  require_within(index, "input", table, dim);
  require_within(index, "src", source, kMaxRank);
  source.shape = index.shape;
}

View gathered(Builder& b, size_t dim, const View& index, const View& table,
              IndexParameter parameter) {
  return record(b, Transfer::kTake, dim, dense_indices(b, index), table,
                b.temporary(table.dtype, index.shape, index.late), parameter);
}

View scattered(Builder& b, Transfer transfer, size_t dim, const View& index, const View& source,
               const View& table) {
  if (index.empty()) return table;
  require_positions(table, dim, index);
  DType dtype = transfer == Transfer::kPut ? table.dtype : kernels::combining_dtype(table.dtype);
  if (transfer >= Transfer::kGreatest && kIntegral.contains(dtype) && width_of(dtype) < 8) {
    dtype = DType::kInt64;
  }
  View wide = b.cast(source.unexpanded(), dtype).expand(index.shape);
  if (dtype != table.dtype && index.size() * kCostOfTotals < table.size()) {
    wide = b.cast(totals(b, transfer, dim, index, wide, table), table.dtype);
    transfer = Transfer::kPut;
  }
  return b.cast(updated(b, transfer, dim, index, wide, table), table.dtype);
}

View selected(Builder& b, const View& input, size_t dim, View index) {
  Dims shape = input.shape;
  shape[dim] = index.size();
  while (index.rank() < input.rank())
    index = index.unsqueeze(index.rank() <= dim ? 0 : index.rank());
  Late late = index.late;
  if (input.late && input.late.dim != dim) {
    if (late) input.require_known_size(input.late.dim);
    late = input.late;
  }
  return record(b, Transfer::kTake, dim, dense_indices(b, index), input,
                b.temporary(input.dtype, shape, late));
}

Results index_select(Builder& b, const Arguments& args) {
  const View input = at_least_1d(args.input());
  const View index = at_least_1d(args.tensor("index", kIndices));
  const size_t dim = args.dim("dim", input.rank());
  const bool is_scalar = args.input().rank() == 0;
  if (is_scalar) index.require_known_size(0);
  if (index.rank() != 1 || (is_scalar && index.size() != 1)) {
    fail(Status::kShapeMismatch, "'index' has shape {}; expected {}", index.shape,
         is_scalar ? "one element for an input of rank 0" : "a vector");
  }
  require_positions(input, dim, index);
  const View result = selected(b, input, dim, index);
  return {is_scalar ? result.select(0, 0) : result};
}

Results gather(Builder& b, const Arguments& args) {
  const View input = at_least_1d(args.input());
  const View given = args.tensor("index", kIndices);
  const View index = at_least_1d(given);
  const size_t dim = args.dim("dim", input.rank());
  if (index.empty()) return {b.temporary(input.dtype, given.shape, given.late)};
  require_within(index, "input", input, dim);
  const View result = gathered(b, dim, index, input);
  return {given.rank() == 0 ? result.select(0, 0) : result};
}

Results scatter(Builder& b, const Arguments& args) {
  if (!args.has("reduce")) return lower_scatter(b, args, Transfer::kPut);
  return lower_scatter(b, args,
                       args.text("reduce") == "add" ? Transfer::kAdd : Transfer::kMultiply);
}

Results scatter_add(Builder& b, const Arguments& args) {
  return lower_scatter(b, args, Transfer::kAdd);
}

}  // namespace oplane::ops
