#include "ops/sort/order.h"

#include <algorithm>
#include <cstring>

#include "core/error.h"
#include "executor/walk.h"
#include "kernels/layout/copy.h"
#include "kernels/primitives.h"
#include "kernels/sort/keys.h"
#include "kernels/sort/order.h"
#include "kernels/sort/take.h"
#include "ops/sort/row_by_row.h"

namespace oplane {
namespace {

using kernels::OrderMethod;
using kernels::OrderPass;

// The widest dtype, so that a row's state stays aligned.
constexpr DType kStateUnit = DType::kComplex128;
constexpr size_t kPerTask = size_t{1} << 14;
// A shorter row stays in the cache, where taking its values is as quick as restoring them.
constexpr int64_t kShortestRestored = 1 << 12;

// Inputs: the keys and any ranks. Outputs: the positions, the state between passes, and
// optionally the sorted keys.
class Order final : public Routine {
 public:
  Order(const OrderPass& pass, int64_t scratch_bytes, Engine engine)
      : pass_(pass), scratch_bytes_(scratch_bytes), engine_(engine) {}

  const char* name() const override { return "sort"; }
  int64_t scratch_bytes() const override { return scratch_bytes_; }
  int64_t cost_per_element() const override { return 16; }

  size_t start(Frame& frame) const override {
    const Rows keys(frame.inputs[0]);
    const size_t count = Rows(frame.outputs[0]).length;
    if (frame.inputs.size() == 1 && count > keys.length) {
      fail(Status::kInvalidArgument, "'k' is {}; expected at most {}", count, keys.length);
    }
    return keys.length == 0 || count == 0 ? 0 : keys.count * pass_.tasks_per_row(keys.length);
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    const Rows keys(frame.inputs[0]);
    const Rows positions(frame.outputs[0]);
    const Rows states(frame.outputs[1]);
    const bool has_sorted = frame.outputs.size() > 2;
    const Rows sorted(frame.outputs.back());
    const auto* ranks = frame.inputs.size() > 1 ? frame.inputs[1].as<uint32_t>() : nullptr;
    const size_t per_row = pass_.tasks_per_row(keys.length);
    for (size_t task = first; task < last; ++task) {
      const size_t i = task / per_row;
      pass_.run({keys.row(i), keys.length, ranks, positions.length, positions.row<uint32_t>(i),
                 has_sorted ? sorted.row(i) : nullptr, states.row(i), frame.scratch, engine_},
                task - i * per_row);
    }
  }

 private:
  const OrderPass& pass_;
  int64_t scratch_bytes_;
  Engine engine_;
};

// Inputs: the values, the positions and, with a `name`, the int64 that those were cast from.
class Take final : public Routine {
 public:
  Take(size_t width, const char* name)
      : width_(width), kernel_(kernels::take(width)), name_(name) {}

  const char* name() const override { return "take"; }
  int64_t cost_per_element() const override { return 2; }

  size_t start(Frame& frame) const override {
    if (name_ != nullptr) check(Rows(frame.inputs[2]), Rows(frame.inputs[0]).length);
    return Rows(frame.outputs[0]).pieces(kPerTask);
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    const Rows values(frame.inputs[0]);
    const Rows positions(frame.inputs[1]);
    const Rows out(frame.outputs[0]);
    out.for_pieces(kPerTask, first, last, [&](size_t i, size_t start, size_t count) {
      std::byte* const to = out.row(i) + start * width_;
      if (values.length == 0) {
        std::memset(to, 0xFF, count * width_);
      } else {
        kernel_(count, values.row(i), positions.row<uint32_t>(i) + start, to);
      }
    });
  }

 private:
  void check(const Rows& indices, size_t length) const {
    for (size_t i = 0; i < indices.count; ++i) {
      for (const int64_t index : std::span(indices.row<int64_t>(i), indices.length)) {
        check_position(name_, index, length);
      }
    }
  }

  size_t width_;
  kernels::TakeFunction kernel_;
  const char* name_;
};

// Inputs: the values and the positions that sort them. Output: sorted keys, which become values.
class Restore final : public Routine {
 public:
  Restore(bool descending, Engine engine) : descending_(descending), engine_(engine) {}

  const char* name() const override { return "restoreValues"; }

  size_t start(Frame& frame) const override { return Rows(frame.outputs[0]).pieces(kPerTask); }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    const DType dtype = frame.inputs[0].view->dtype;
    const Rows values(frame.inputs[0]);
    const Rows positions(frame.inputs[1]);
    const Rows out(frame.outputs[0]);
    out.for_pieces(kPerTask, first, last, [&](size_t i, size_t start, size_t count) {
      kernels::restore_values(count, dtype, descending_, values.row(i),
                              positions.row<uint32_t>(i) + start,
                              out.row(i) + start * width_of(dtype), engine_);
    });
  }

 private:
  bool descending_;
  Engine engine_;
};

// Input: a tensor with a late dimension. Output: a late vector of its elements.
class Flatten final : public Routine {
 public:
  explicit Flatten(Engine engine) : engine_(engine) {}

  const char* name() const override { return "flatten"; }

  size_t start(Frame& frame) const override {
    frame.set_length(size(frame));
    return divide_up(size(frame), kPerTask);
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    const View& from = *frame.inputs[0].view;
    const size_t start = first * kPerTask;
    Walk(from, View::dense(from.dtype, from.shape))
        .read(kernels::copy(width_of(from.dtype), engine_), address_of(frame.inputs[0].data),
              address_of(frame.outputs[0].data), start,
              std::min((last - first) * kPerTask, size(frame) - start));
  }

 private:
  static size_t size(const Frame& frame) {
    return static_cast<size_t>(frame.inputs[0].view->size());
  }

  Engine engine_;
};

// With the leading dimensions of `rows` and a last one of `length`, which `late` may mark.
View rows_like(Builder& b, const View& rows, DType dtype, int64_t length, Late late = {}) {
  const size_t last = rows.rank() - 1;
  if (late) late.dim = last;
  if (rows.late && rows.late.dim != last) {
    if (late || rows.shape.product(0, rows.late.dim) != 1) rows.require_known_size(rows.late.dim);
    late = rows.late;
  }
  Dims shape = rows.shape;
  shape.back() = length;
  return b.temporary(dtype, shape, late);
}

Late late_length_of(const View& rows) {
  return rows.late.dim == rows.rank() - 1 ? rows.late : Late{};
}

// `inputs` are Order's, and `sorted` is its optional output.
View order(Builder& b, List<View> inputs, int64_t count, Late late, bool nan_wins,
           const View* sorted = nullptr) {
  const View& keys = inputs[0];
  const size_t width = width_of(keys.dtype);
  const OrderMethod method =
      kernels::order_method(width, keys.shape.back(), count, inputs.size() == 1);
  const View positions = rows_like(b, keys, DType::kUInt32, count, late);
  const View state = rows_like(b, keys, kStateUnit, method.state_bytes / int64_t{kMaxWidth});
  std::vector<View> outputs = {positions, state};
  if (sorted != nullptr) outputs.push_back(*sorted);
  for (size_t i = 0; i < method.passes.size() + (nan_wins ? 1 : 0); ++i) {
    const OrderPass& pass = i < method.passes.size() ? method.passes[i] : kernels::nan_pass(width);
    b.routine(std::make_unique<Order>(pass, method.scratch_bytes, b.engine()),
              {.inputs = inputs, .outputs = outputs, .updates_outputs = i != 0});
  }
  return positions;
}

// The sorted keys, in a tensor of `dtype`.
Sorted sort_into(Builder& b, const View& keys, DType dtype) {
  const int64_t length = keys.shape.back();
  const View sorted = rows_like(b, keys, dtype, length, late_length_of(keys));
  return {sorted, order(b, {keys}, length, late_length_of(keys), false, &sorted)};
}

// `inputs` are Take's.
View take(Builder& b, List<View> inputs, const char* name) {
  const View& values = inputs[0];
  const View taken =
      rows_like(b, values, values.dtype, inputs[1].shape.back(), late_length_of(inputs[1]));
  return b.routine(std::make_unique<Take>(width_of(values.dtype), name),
                   {.inputs = inputs, .outputs = {taken}});
}

Sorted sorted_values(Builder& b, const View& rows, const View& keys, bool descending) {
  const Sorted sorted = sort_into(b, keys, rows.dtype);
  b.routine(
      std::make_unique<Restore>(descending, b.engine()),
      {.inputs = {rows, sorted.positions}, .outputs = {sorted.values}, .updates_outputs = true});
  return sorted;
}

}  // namespace

Rows::Rows(const BoundView& operand) : data(operand.data) {
  const View& view = *operand.view;
  const size_t last = view.rank() - 1;
  count = static_cast<size_t>(view.shape.product(0, last));
  length = static_cast<size_t>(view.shape[last]);
  // The stride of a dimension of size 1 may be anything.
  for (size_t dim = 0; dim < last; ++dim) {
    if (view.shape[dim] > 1) pitch = static_cast<size_t>(view.strides[dim] * view.width());
  }
}

void check_position(const char* name, int64_t position, size_t length) {
  if (static_cast<uint64_t>(position) < length) return;
  fail(Status::kIndexOutOfRange, "'{}' has {}; expected at least 0 and below {}", name, position,
       length);
}

View flattened(Builder& b, const View& values) {
  if (!values.late || values.size() == values.shape[values.late.dim]) {
    return b.reshape(values, {values.size()});
  }
  return b.routine(
      std::make_unique<Flatten>(b.engine()),
      {.inputs = {values}, .outputs = {b.late_temporary(values.dtype, {values.size()})}});
}

DType key_source_of(DType dtype) {
  if (width_of(dtype) == 8) return dtype;
  if (kFloats.contains(dtype)) return DType::kFloat32;
  return (kUnsigned | kBools).contains(dtype) ? DType::kUInt32 : DType::kInt32;
}

View sort_keys(Builder& b, const View& values, bool descending) {
  const DType source = key_source_of(values.dtype);
  View keys = kUnsigned.contains(source) ? b.cast(values, source)
                                         : b.map(kernels::kSortKey, source, {values});
  const DType key_type = keys.dtype;
  if (descending) {
    keys = b.map(kernels::kSub, key_type, {b.cast(b.constant(-1, DType::kInt8), key_type), keys});
  }
  return b.contiguous(keys);
}

View sorted_positions(Builder& b, const View& keys) {
  return order(b, {keys}, keys.shape.back(), late_length_of(keys), false);
}

Sorted sorted_keys(Builder& b, const View& keys) { return sort_into(b, keys, keys.dtype); }

Chosen choose(Builder& b, const View& values, const Wanted& wanted) {
  if (const size_t dim = values.late.dim; values.late && dim > 0 && dim < values.rank() - 1) {
    // Rows are evenly spaced only if a late number of them is the outermost dimension.
    const Chosen chosen = choose(b, values.move_dim(dim, 0), wanted);
    return {chosen.values.move_dim(0, dim), chosen.indices.move_dim(0, dim)};
  }
  if (suits_row_by_row(b, values)) return choose_row_by_row(b, values, wanted);
  const View rows = b.contiguous(values);
  const View keys = sort_keys(b, rows, wanted.descending);
  View positions;
  if (wanted.ranks != nullptr) {
    positions =
        order(b, {keys, *wanted.ranks}, wanted.ranks->size(), {}, kFloats.contains(rows.dtype));
  } else if (wanted.count) {
    positions = order(b, {keys}, *wanted.count, {}, false);
  } else if (rows.width() != keys.width() || rows.shape.back() < kShortestRestored) {
    positions = sorted_positions(b, keys);
  } else {
    const Sorted sorted = sorted_values(b, rows, keys, wanted.descending);
    return {sorted.values, b.cast(sorted.positions, DType::kInt64)};
  }
  return {take_from_rows(b, rows, positions), b.cast(positions, DType::kInt64)};
}

Chosen choose_by_rank(Builder& b, const View& values, const View& ranks) {
  const View indices = choose(b, sort_keys(b, values), {.ranks = &ranks}).indices;
  return {take_from_rows(b, values, b.contiguous(b.cast(indices, DType::kUInt32))), indices};
}

View take_from_rows(Builder& b, const View& values, const View& positions) {
  return take(b, {b.contiguous(values), positions}, nullptr);
}

View take_checked(Builder& b, const View& values, const View& indices, const char* name) {
  const View dense = b.contiguous(indices);
  return take(b, {b.contiguous(values), b.cast(dense, DType::kUInt32), dense}, name);
}

}  // namespace oplane
