#include "ops/index/picking.h"

#include <algorithm>
#include <cstdlib>

#include "core/error.h"
#include "executor/walk.h"
#include "kernels/index/offsets.h"

namespace oplane::ops {
namespace {

using kernels::Transfer;

// This many offsets stay in the cache while each index adds its part to them.
constexpr size_t kOffsetsAtOnce = 2048;

// One value for each dimension of the selection: those of `table` that are not among `dims`, with
// `picked` inserted at `place`.
Dims spliced(const Dims& table, const Dims& dims, size_t place, const Dims& picked) {
  Dims values;
  for (size_t dim = 0; dim < table.size(); ++dim) {
    if (!dims.contains(static_cast<int64_t>(dim))) values.push_back(table[dim]);
  }
  for (const int64_t value : picked) values.insert(place++, value);
  return values;
}

// The shape of the selection, and which of its dimensions is late.
View selection_of(const View& table, const Picking& picking) {
  const View& index = picking.indices.front();
  const auto splice = [&](const Dims& of_table, const Dims& of_index) {
    return spliced(of_table, picking.dims, picking.place, of_index);
  };
  const auto late_mark = [](const View& view) {
    Dims marks = Dims::filled(view.rank(), 0);
    if (view.late) marks[view.late.dim] = 1;
    return marks;
  };
  View selection = View::dense(table.dtype, splice(table.shape, index.shape));
  const Dims marks = splice(late_mark(table), late_mark(index));
  for (size_t dim = 0; dim < marks.size(); ++dim) {
    if (marks[dim] == 0) continue;
    if (selection.late) table.require_known_size(table.late.dim);
    selection.late = {dim, (index.late ? index : table).late.length};
  }
  return selection;
}

[[noreturn]] void refuse_values(const Dims& values, const Dims& selection) {
  fail(Status::kShapeMismatch, "'values' has shape {}; expected one that broadcasts to {}", values,
       selection);
}

// Feeds: the indices, with any late dimension first. Inputs: the tensor that is read, and the
// models of the masks' lengths. For kTake that tensor is the table, and otherwise the output is.
//
// `start` checks every index, and turns them into one offset for each place of their common shape.
// The tasks then move elements as for a single index.
class Pick final : public Routine {
 public:
  Pick(Transfer transfer, const Picking& picking, Engine engine)
      : transfer_(transfer),
        engine_(engine),
        dims_(picking.dims),
        input_dims_(picking.input_dims),
        place_(picking.place),
        capacity_(picking.indices.front().shape),
        late_dim_(picking.indices.front().late.dim) {
    for (size_t i = 0; i < dims_.size(); ++i) dtypes_[i] = picking.indices[i].dtype;
    for (const auto& mask : picking.mask_lengths) {
      masked_dims_.push_back(static_cast<int64_t>(mask.dim));
      masked_input_dims_.push_back(static_cast<int64_t>(mask.input_dim));
    }
  }

  const char* name() const override { return transfer_ == Transfer::kTake ? "gather" : "scatter"; }
  bool updates_any_view() const override { return transfer_ != Transfer::kTake; }
  int64_t shared_bytes() const override {
    return int64_t{sizeof(Offsets)} + capacity_.product() * int64_t{sizeof(uint32_t)};
  }
  int64_t cost_per_element() const override { return 2; }
  // Writes to one place must keep their order.
  size_t chain_length(const Frame& /*frame*/) const override {
    return transfer_ == Transfer::kTake ? 1 : kOneChain;
  }

  size_t start(Frame& frame) const override {
    const View& indexed = *table(frame).view;
    for (size_t i = 0; i < masked_dims_.size(); ++i) {
      const auto dim = static_cast<size_t>(masked_dims_[i]);
      require_mask_length(frame.inputs[i + 1].view->shape[0],
                          static_cast<size_t>(masked_input_dims_[i]), indexed.shape[dim]);
    }
    // As in an eager call, which counts no mask for the sake of an empty result.
    if (transfer_ != Transfer::kTake && indexed.empty() && late_dim_ != Late::kNone) return 0;
    const Dims shape = spliced(indexed.shape, dims_, place_, index_layout(frame).shape);
    const Dims& given = plain(frame).view->shape;
    for (size_t dim = 0; dim < shape.size(); ++dim) {
      if (given[dim] != shape[dim] && given[dim] != 1) refuse_values(given, shape);
    }
    if (shape.product() == 0) return 0;
    std::construct_at(reinterpret_cast<Offsets*>(frame.shared), find_offsets(frame));
    return tiling(frame).tiles();
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    tiling(frame).run(first, last);
  }

 private:
  // Each of them names the address `origin + offset * pitch`.
  struct Offsets {
    const std::byte* data;
    size_t width;
    Address origin;
    Address pitch;
  };

  const BoundView& table(const Frame& frame) const {
    return transfer_ == Transfer::kTake ? frame.inputs[0] : frame.outputs[0];
  }
  const BoundView& plain(const Frame& frame) const {
    return transfer_ == Transfer::kTake ? frame.outputs[0] : frame.inputs[0];
  }

  // The indices' shape in this run, with the strides of their offsets.
  View index_layout(const Frame& frame) const {
    Dims shape = capacity_;
    if (late_dim_ == Late::kNone) return View::dense(DType::kUInt32, shape);
    shape.erase(late_dim_);
    shape.insert(0, static_cast<int64_t>(frame.feed_size) / std::max<int64_t>(shape.product(), 1));
    return View::dense(DType::kUInt32, shape).move_dim(0, late_dim_);
  }

  Offsets find_offsets(Frame& frame) const {
    const View& indexed = *table(frame).view;
    const Address origin = address_of(table(frame).data);
    const size_t count = frame.feed_size;
    auto* const offsets = reinterpret_cast<uint32_t*>(frame.shared + sizeof(Offsets));
    Offsets found = {frame.shared + sizeof(Offsets), sizeof(uint32_t), origin,
                     width_of(indexed.dtype)};
    std::array<kernels::IndexedAxis, kMaxRank> axes{};
    uint32_t lowest = 0;
    for (size_t i = 0; i < dims_.size(); ++i) {
      const auto dim = static_cast<size_t>(dims_[i]);
      const int64_t stride = indexed.strides[dim];
      axes[i] = {dtypes_[i], static_cast<uint32_t>(indexed.shape[dim]),
                 static_cast<uint32_t>(stride)};
      // Offsets are unsigned, so they count from the lowest address.
      if (stride < 0) lowest -= (axes[i].size - 1) * axes[i].stride;
    }

    if (dims_.size() == 1) {
      found.pitch *= static_cast<Address>(indexed.strides[static_cast<size_t>(dims_[0])]);
      axes[0].stride = 1;
      lowest = 0;
      // A lone index that lies in memory, with nothing negative in it, is its own offsets.
      const std::byte* const index = frame.read_limit == SIZE_MAX ? *frame.read(0, count) : nullptr;
      const size_t width = width_of(dtypes_[0]);
      if (index != nullptr &&
          kernels::find_stray_index(count, index, width, axes[0].size, engine_) == count) {
        return {index, width, origin, found.pitch};
      }
    }

    for (size_t start = 0; start < count;) {
      const size_t length = std::min({kOffsetsAtOnce, frame.read_limit, count - start});
      const std::byte* const* const indices = frame.read(start, length);
      for (size_t i = 0; i < dims_.size(); ++i) {
        const size_t stray = kernels::add_offsets(
            length, indices[i], axes[i], i == 0 ? &lowest : nullptr, offsets + start, engine_);
        if (stray < length) refuse_index(indices[i], stray, axes[i], input_dims_[i]);
      }
      start += length;
    }
    found.origin -= lowest * found.pitch;
    return found;
  }

  [[noreturn]] static void refuse_index(const std::byte* indices, size_t position,
                                        const kernels::IndexedAxis& axis, int64_t dim) {
    const auto at = [&]<class T>(T /*type*/) {
      return Scalar(reinterpret_cast<const T*>(indices)[position]);
    };
    Scalar index = axis.dtype == DType::kInt32 ? at(int32_t{}) : at(uint32_t{});
    if (axis.dtype == DType::kInt64) index = at(int64_t{});
    if (axis.dtype == DType::kUInt64) index = at(uint64_t{});
    fail(Status::kIndexOutOfRange,
         "'index' holds {}; expected {} or more and below {}, the size of dimension {}",
         index.to_string(), -int64_t{axis.size}, axis.size, dim);
  }

  kernels::Tiling tiling(const Frame& frame) const {
    const auto& offsets = *reinterpret_cast<const Offsets*>(frame.shared);
    const View& indexed = *table(frame).view;
    const View& ordered = *plain(frame).view;
    const View index = index_layout(frame);
    const auto splice = [&](const Dims& of_table, const Dims& of_index) {
      return spliced(of_table, dims_, place_, of_index);
    };
    const Dims shape = splice(indexed.shape, index.shape);
    const Dims index_strides = splice(Dims::filled(indexed.rank(), 0), index.strides);
    const Dims table_strides = splice(indexed.strides, Dims::filled(index.rank(), 0));
    const size_t width = width_of(indexed.dtype);
    std::array<kernels::TableAxis, kMaxRank> axes;
    for (size_t dim = 0; dim < shape.size(); ++dim) {
      const int64_t plain_stride = ordered.shape[dim] == 1 ? 0 : ordered.strides[dim];
      axes[dim] = {static_cast<size_t>(shape[dim]),
                   {static_cast<Address>(index_strides[dim]) * offsets.width,
                    static_cast<Address>(table_strides[dim]) * width,
                    static_cast<Address>(plain_stride) * width}};
    }
    const kernels::Places start = {address_of(offsets.data), offsets.origin,
                                   address_of(plain(frame).data)};
    return {transfer_, indexed.dtype, engine_,
            start,     offsets.pitch, std::span(axes).first(shape.size())};
  }

  Transfer transfer_;
  Engine engine_;
  Dims dims_;
  Dims input_dims_;
  size_t place_;
  Dims capacity_;
  size_t late_dim_;
  std::array<DType, kMaxRank> dtypes_{};
  Dims masked_dims_;
  Dims masked_input_dims_;
};

View record(Builder& b, Transfer transfer, const Picking& picking, const View& source,
            const View& result) {
  std::vector<View> feeds = picking.indices;
  for (View& feed : feeds) feed = feed.move_dim(feed.late ? feed.late.dim : 0, 0);
  std::vector<View> inputs = {source};
  for (const auto& mask : picking.mask_lengths) inputs.push_back(mask.model);
  return b.routine(std::make_unique<Pick>(transfer, picking, b.engine()),
                   {.feeds = feeds,
                    .inputs = inputs,
                    .outputs = {result},
                    .updates_outputs = transfer != Transfer::kTake});
}

// Only a native program can have a view that wide.
void require_offsets_to_fit(const View& table) {
  const ByteRange span = table.span();
  if ((span.end - span.begin) / table.width() <= kMaxElements) return;
  fail(Status::kInvalidArgument, "'input' spans over 2^32 elements; expected a narrower view");
}

}  // namespace

void require_mask_length(int64_t length, size_t dim, int64_t size) {
  if (length == size) return;
  fail(Status::kShapeMismatch,
       "'index' has a mask of size {} for dimension {}; expected that dimension's size, {}", length,
       dim, size);
}

View fitted(const View& values, const View& selection) {
  View view = values;
  while (view.rank() > selection.rank() && view.shape[0] == 1) view = view.select(0, 0);
  while (view.rank() < selection.rank()) view = view.unsqueeze(0);
  bool fits = view.rank() == selection.rank();
  for (size_t dim = 0; fits && dim < view.rank(); ++dim) {
    const bool is_known = dim != view.late.dim && dim != selection.late.dim;
    fits = !is_known || view.shape[dim] == selection.shape[dim] || view.shape[dim] == 1;
  }
  if (!fits) refuse_values(values.shape, selection.shape);
  return view;
}

View picked(Builder& b, const View& table, const Picking& picking) {
  require_offsets_to_fit(table);
  const View selection = selection_of(table, picking);
  return record(b, Transfer::kTake, picking, table,
                b.temporary(table.dtype, selection.shape, selection.late));
}

View updated(Builder& b, Transfer transfer, const View& table, const Picking& picking,
             const View& values) {
  require_offsets_to_fit(table);
  const View selection = selection_of(table, picking);
  const View source = fitted(values, selection);
  // A routine whose output is empty never runs, and so cannot refuse these indices itself.
  if (table.empty() && !selection.empty() && !selection.late) {
    fail(Status::kIndexOutOfRange,
         "'input' has shape {}; expected no index into an empty dimension", table.shape);
  }
  // The copy comes right before the routine, which is what lets the planner do without it.
  return record(b, transfer, picking, source, b.clone(table));
}

}  // namespace oplane::ops
