#include <algorithm>
#include <functional>

#include "kernels/sort/groups.h"
#include "ops/index/indexing.h"
#include "ops/sort/lowerings.h"
#include "ops/sort/order.h"

namespace oplane::ops {
namespace {

// Null for an operand that is left out or empty.
uint32_t* optional(std::span<const BoundView> operands, size_t index) {
  const bool is_there = index < operands.size() && !operands[index].view->empty();
  return is_there ? operands[index].as<uint32_t>() : nullptr;
}

// Goes through the first input's rows in one chain, and counts those that it keeps.
class Thinning : public Routine {
 public:
  int64_t scratch_bytes() const final { return sizeof(size_t); }
  size_t chain_length(const Frame& /*frame*/) const final { return kOneChain; }

 protected:
  static size_t rows(const Frame& frame) {
    return static_cast<size_t>(frame.inputs[0].view->shape[0]);
  }
  static size_t stretches(const Frame& frame) { return divide_up(rows(frame), kRowsPerStretch); }

  // `thin(first row, end, kept before)` gives the number kept after.
  static void run_stretch(Frame& frame, size_t stretch, const auto& thin) {
    auto& kept = *reinterpret_cast<size_t*>(frame.scratch);
    const size_t first = stretch * kRowsPerStretch;
    const size_t count = std::min(kRowsPerStretch, rows(frame) - first);
    kept = thin(first, first + count, stretch == 0 ? 0 : kept);
    frame.set_length(kept);
  }

 private:
  static constexpr size_t kRowsPerStretch = 1 << 16;
};

// Input: a dense vector. Outputs: as in Sifting.
class Sift final : public Thinning {
 public:
  const char* name() const override { return "sift"; }
  int64_t shared_bytes() const override { return kernels::kSiftingScratchBytes; }
  int64_t cost_per_element() const override { return 2; }
  size_t start(Frame& frame) const override { return stretches(frame); }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    const DType dtype = frame.inputs[0].view->dtype;
    const kernels::Sifting sifting = {
        .elements = frame.inputs[0].data,
        .length = rows(frame),
        .is_float = kFloats.contains(dtype),
        .scratch = frame.shared,
        .kept = frame.outputs[0].data,
        .counts = optional(frame.outputs, 1),
        .kept_as = optional(frame.outputs, 2),
    };
    for (size_t task = first; task < last; ++task) {
      run_stretch(frame, task, std::bind_front(kernels::sift(width_of(dtype)), std::cref(sifting)));
    }
  }
};

// Inputs: the keys, and for a sorted vector its order and weights. Outputs: as in Grouping. Rows
// that are still to be sorted first take a task for each column.
class Group final : public Thinning {
 public:
  Group(int64_t rows_to_sort, bool has_nan, Engine engine)
      : rows_to_sort_(rows_to_sort), has_nan_(has_nan), engine_(engine) {}

  const char* name() const override { return "group"; }
  int64_t shared_bytes() const override { return 32 * rows_to_sort_; }
  int64_t cost_per_element() const override { return 4; }
  // An empty tensor may have billions of columns.
  size_t start(Frame& frame) const override {
    return rows(frame) == 0 ? 0 : sorts(frame) + stretches(frame);
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    const View& keys = *frame.inputs[0].view;
    const kernels::GroupFunctions functions = kernels::group(width_of(keys.dtype));
    const kernels::Grouping grouping = {
        .keys = frame.inputs[0].data,
        .rows = rows(frame),
        .columns = static_cast<size_t>(keys.shape.product(1)),
        .has_nan = has_nan_,
        .order = optional(frame.inputs, 1),
        .scratch = frame.shared,
        .engine = engine_,
        .weights = optional(frame.inputs, 2),
        .firsts = frame.outputs[0].as<uint32_t>(),
        .counts = optional(frame.outputs, 1),
        .group_of = optional(frame.outputs, 2),
    };
    const size_t columns = sorts(frame);
    for (size_t task = first; task < last; ++task) {
      if (task < columns) {
        functions.sort(grouping, columns - 1 - task);
      } else {
        run_stretch(frame, task - columns, std::bind_front(functions.group, std::cref(grouping)));
      }
    }
  }

 private:
  size_t sorts(const Frame& frame) const {
    return rows_to_sort_ == 0 ? 0 : static_cast<size_t>(frame.inputs[0].view->shape.product(1));
  }

  int64_t rows_to_sort_;
  bool has_nan_;
  Engine engine_;
};

bool needs_inverse(const Arguments& args) {
  return args.flag("returnInverse") || args.flag("returnIndex");
}

// What is left of some slices when equal ones are merged. The two tables are empty unless asked
// for.
struct Merged {
  Merged(Builder& b, const Arguments& args, const View& slices, DType dtype)
      : kept(b.late_temporary(dtype, {slices.shape[0]})),
        counts(table(b, args.flag("returnCounts"), kept)),
        inverse(table(b, needs_inverse(args), slices)) {}

  static View table(Builder& b, bool is_wanted, const View& rows) {
    return b.temporary(DType::kUInt32, {is_wanted ? rows.shape[0] : 0},
                       is_wanted ? rows.late : Late{});
  }

  View kept;
  View counts;
  View inverse;
};

Merged unique_slices(Builder& b, const Arguments& args, const View& slices) {
  const View keys = sort_keys(b, slices);
  Merged groups(b, args, slices, DType::kUInt32);
  b.routine(std::make_unique<Group>(slices.shape[0], kFloats.contains(slices.dtype), b.engine()),
            {.inputs = {keys}, .outputs = {groups.kept, groups.counts, groups.inverse}});
  const size_t last = slices.rank() - 1;
  groups.kept = take_from_rows(b, slices.move_dim(0, last), groups.kept).move_dim(last, 0);
  return groups;
}

Merged unique_elements(Builder& b, const Arguments& args, const View& vector) {
  const bool is_float = kFloats.contains(vector.dtype);
  const DType widened = is_float ? DType::kFloat32 : DType::kInt32;
  const View elements = b.contiguous(vector.width() < 4 ? b.cast(vector, widened) : vector);
  const Merged sifted(b, args, elements, elements.dtype);
  b.routine(std::make_unique<Sift>(),
            {.inputs = {elements}, .outputs = {sifted.kept, sifted.counts, sifted.inverse}});

  const Sorted sorted = sorted_keys(b, sort_keys(b, sifted.kept));
  Merged groups(b, args, sifted.kept, DType::kUInt32);
  b.routine(std::make_unique<Group>(0, is_float, b.engine()),
            {.inputs = {sorted.values, sorted.positions, sifted.counts},
             .outputs = {groups.kept, groups.counts, groups.inverse}});
  groups.kept = b.cast(take_from_rows(b, sifted.kept, groups.kept), vector.dtype);
  if (needs_inverse(args)) groups.inverse = take_from_rows(b, groups.inverse, sifted.inverse);
  return groups;
}

}  // namespace

Results unique(Builder& b, const Arguments& args) {
  const View input = args.input();
  const bool has_dim = args.has("dim") && input.rank() > 0;
  const size_t dim = args.has("dim") ? args.dim("dim", input.rank()) : 0;
  const View slices = has_dim ? input.move_dim(dim, 0) : flattened(b, input);
  if (slices.late && slices.late.dim != 0) slices.require_known_size(slices.late.dim);
  if (slices.shape.product(1) == 0) {
    fail(Status::kShapeMismatch, "'input' has shape {}; expected no empty dimension but 'dim'",
         input.shape);
  }
  const auto [values, counts, inverse] =
      slices.rank() == 1 ? unique_elements(b, args, slices) : unique_slices(b, args, slices);
  Results results = {values.move_dim(0, dim)};
  if (args.flag("returnInverse")) {
    results.push_back(b.cast(has_dim ? inverse : b.reshape(inverse, input.shape), DType::kInt64));
  }
  if (args.flag("returnCounts")) results.push_back(b.cast(counts, DType::kInt64));
  if (args.flag("returnIndex")) {
    View positions = b.cast(b.iota(inverse.shape), DType::kInt64);
    const View beyond = b.constant(inverse.size(), DType::kInt64).expand(inverse.shape);
    positions.late = inverse.late;
    View firsts = scattered(b, kernels::Transfer::kLeast, 0, inverse, positions, beyond);
    firsts.late = values.late;
    results.push_back(firsts);
  }
  return results;
}

}  // namespace oplane::ops
