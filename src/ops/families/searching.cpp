#include <algorithm>

#include "kernels/sorting/groups.h"
#include "ops/family.h"
#include "ops/routines/order.h"

namespace oplane::families {
namespace {

// Inputs: rows of sorted keys, and rows of keys to find.
class Search final : public Routine {
 public:
  Search(size_t width, bool right) : width_(width), right_(right) {}

  int64_t cost_per_element() const override { return 16; }

  size_t start(Frame& frame) const override {
    const Rows keys(frame.inputs[1]);
    return keys.count * divide_up(keys.length, kPerTask);
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    const Rows sorted(frame.inputs[0]);
    const Rows keys(frame.inputs[1]);
    const Rows out(frame.outputs[0]);
    const size_t per_row = divide_up(keys.length, kPerTask);
    for (size_t task = first; task < last; ++task) {
      const size_t i = task / per_row;
      const size_t start = task % per_row * kPerTask;
      kernels::search(width_)(std::min(kPerTask, keys.length - start), keys.row(i) + start * width_,
                              sorted.row(i), sorted.length, right_, out.row<uint32_t>(i) + start);
    }
  }

 private:
  static constexpr size_t kPerTask = 4096;

  size_t width_;
  bool right_;
};

// Inputs: the keys and, for a vector, the positions that sort it. Outputs: as in Grouping.
class Group final : public Routine {
 public:
  Group(int64_t rows_to_sort, bool has_nan, Engine engine)
      : rows_to_sort_(rows_to_sort), has_nan_(has_nan), engine_(engine) {}

  int64_t shared_bytes() const override { return 32 * rows_to_sort_; }
  int64_t cost_per_element() const override { return 4; }

  void run(Frame& frame, size_t /*first*/, size_t /*last*/) const noexcept override {
    const View& keys = *frame.inputs[0].view;
    frame.set_length(kernels::group(width_of(keys.dtype))({
        .keys = frame.inputs[0].data,
        .rows = static_cast<size_t>(keys.shape[0]),
        .columns = static_cast<size_t>(keys.shape.product(1)),
        .has_nan = has_nan_,
        .order = frame.inputs.size() > 1 ? frame.inputs[1].as<uint32_t>() : nullptr,
        .scratch = frame.shared,
        .engine = engine_,
        .firsts = frame.outputs[0].as<uint32_t>(),
        .counts = frame.outputs[1].as<uint32_t>(),
        .group_of = frame.outputs[2].as<uint32_t>(),
    }));
  }

 private:
  int64_t rows_to_sort_;
  bool has_nan_;
  Engine engine_;
};

Results searchsorted(Builder& b, const Arguments& args) {
  View sorted = args.tensor("sortedSequence");
  const DType dtype = promote(b, {sorted, args.operand("input")});
  const View input = b.cast(args.operand("input"), dtype);
  const bool is_left = args.has("side") && args.choice("side") == 0;
  if (is_left && args.flag("right")) {
    fail(Status::kInvalidArgument, "'side' is 'left'; expected 'right', since 'right' is true");
  }
  Dims expected = input.shape;
  if (input.rank() > 0 && sorted.rank() > 0) expected.back() = sorted.shape.back();
  if (sorted.rank() == 0 || (sorted.rank() > 1 && sorted.shape != expected)) {
    fail(Status::kShapeMismatch,
         "'sortedSequence' has shape {}; expected a vector, or a row for each row of {}",
         sorted.shape, input.shape);
  }
  if (sorted.late && sorted.late.dim + 1 != sorted.rank())
    sorted.require_known_size(sorted.late.dim);
  if (input.late && input.late.dim != 0 && input.late.dim + 1 != input.rank()) {
    input.require_known_size(input.late.dim);
  }
  if (args.has("sorter")) {
    const View sorter = args.tensor("sorter", {DType::kInt64});
    if (sorter.shape != sorted.shape) {
      fail(Status::kShapeMismatch, "'sorter' has shape {}; expected {}", sorter.shape,
           sorted.shape);
    }
    sorted = take_checked(b, sorted, b.broadcast({sorted, sorter})[1], "sorter");
  }
  const View keys = sort_keys(b, input.rank() == 0 ? input.unsqueeze(0) : input);
  const bool right = args.flag("right") || (args.has("side") && !is_left);
  b.use_ai_cpu("a binary search is scalar");
  const View found = b.routine(std::make_unique<Search>(width_of(keys.dtype), right),
                               {.inputs = {sort_keys(b, b.cast(sorted, dtype)), keys},
                                .outputs = {b.temporary(DType::kUInt32, keys.shape, keys.late)}});
  return {b.cast(input.rank() == 0 ? found.select(0, 0) : found,
                 args.flag("outInt32") ? DType::kInt32 : DType::kInt64)};
}

Results unique(Builder& b, const Arguments& args) {
  const View input = args.input();
  const bool has_dim = args.has("dim") && input.rank() > 0;
  const size_t dim = args.has("dim") ? args.dim("dim", input.rank()) : 0;
  const View slices = has_dim ? input.move_dim(dim, 0) : b.reshape(input, {input.size()});
  if (slices.late && slices.late.dim != 0) slices.require_known_size(slices.late.dim);
  if (slices.shape.product(1) == 0) {
    fail(Status::kShapeMismatch, "'input' has shape {}; expected no empty dimension but 'dim'",
         input.shape);
  }
  const Dims capacity = {slices.shape[0]};
  std::vector<View> inputs = {sort_keys(b, slices)};
  if (slices.rank() == 1) inputs.push_back(sorted_positions(b, inputs[0]));
  const View firsts = b.late_temporary(DType::kUInt32, capacity);
  const View counts = b.temporary(DType::kUInt32, capacity, firsts.late);
  const View group_of = b.temporary(DType::kUInt32, capacity, slices.late);
  b.routine(std::make_unique<Group>(slices.rank() == 1 ? 0 : capacity[0],
                                    kFloats.contains(input.dtype), b.engine()),
            {.inputs = inputs, .outputs = {firsts, counts, group_of}});

  const size_t last = slices.rank() - 1;
  Results results = {take_from_rows(b, slices.move_dim(0, last), firsts).move_dim(last, dim)};
  if (args.flag("returnInverse")) {
    results.push_back(b.cast(has_dim ? group_of : b.reshape(group_of, input.shape), DType::kInt64));
  }
  if (args.flag("returnCounts")) results.push_back(b.cast(counts, DType::kInt64));
  return results;
}

constexpr Operator kOperators[] = {
    {.name = "searchsorted",
     .signature = "sortedSequence: Tensor, input: Tensor, *, outInt32: Bool = false, right: Bool = "
                  "false, side?: 'left'|'right', sorter?: Tensor -> Tensor",
     .summary = "Where each value would go in a sorted row to keep it sorted.",
     .dtypes = kReals,
     .lower = searchsorted,
     .traits = kFunction | kTakesLate,
     .ai_core = {},
     .rule = Rule::kPromote},
    {"unique",
     "input: Tensor, *, sorted: Bool = true, returnInverse: Bool = false, returnCounts: Bool = "
     "false, dim?: Int -> {values, inverseIndices if returnInverse, counts if returnCounts}",
     "The distinct elements, or slices along dim, in ascending order. No NaN equals another.",
     kReals, unique, kFunction | kMethod | kTakesLate},
};

}  // namespace

constinit const Family kSearching = kOperators;

}  // namespace oplane::families
