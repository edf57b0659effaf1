// Reading and writing by NumPy's subscripts, with tensors among them.
#include "kernels/primitives.h"

#include "ops/index/lowerings.h"
#include "ops/index/picking.h"
#include "ops/index/selection.h"
#include "ops/index/subscripts.h"

namespace oplane::ops {
namespace {

// Turns subscripts into a table and integer indices of one shape.
class Resolver {
 public:
  Resolver(Builder& b, const Subscripts& subscripts) : table(subscripts.part), b_(b) {
    picking.place = subscripts.place;
    for (const auto& [tensor, dim, input_dim] : subscripts.picks) {
      const size_t merged_away = subscripts.part.rank() - table.rank();
      to_input_dim_ = input_dim - (dim - merged_away);
      if (tensor.dtype == DType::kBool) {
        add_mask(tensor, dim - merged_away);
      } else {
        require_integers(tensor);
        add(tensor.width() < 4 ? b.cast(tensor, DType::kInt32) : tensor, dim - merged_away);
      }
    }
    broadcast_indices();
  }

  View table;
  Picking picking;

 private:
  static void require_integers(const View& index) {
    if (kIntegers.contains(index.dtype)) return;
    fail(Status::kUnsupportedDType,
         "'index' has a tensor of {}; expected integers or bools, as to('int32') gives",
         index.dtype);
  }

  void add(const View& index, size_t dim) {
    picking.indices.push_back(index);
    picking.dims.push_back(static_cast<int64_t>(dim));
    const size_t input_dim = dim + to_input_dim_;
    picking.input_dims.push_back(static_cast<int64_t>(input_dim));
  }

  void add_mask(const View& mask, size_t first) {
    Dims merged = table.shape;
    for (size_t i = 0; i < mask.rank(); ++i) {
      match_length(mask, i, first + i);
      if (i > 0) merged.erase(first);
    }
    merged[first] = mask.size();
    // Dimensions that are evenly spaced need one index between them, rather than one each.
    if (mask.rank() > 1 && !table.late && !mask.late) table = table.reshape(merged).value_or(table);
    if (mask.rank() == 1 || table.rank() == merged.size()) {
      return add(true_positions(b_, mask), first);
    }
    const View coordinates = true_coordinates(b_, mask);
    for (size_t i = 0; i < mask.rank(); ++i) {
      add(coordinates.select(1, static_cast<int64_t>(i)), first + i);
    }
  }

  void match_length(const View& mask, size_t mask_dim, size_t dim) {
    const bool is_late = mask.late.dim == mask_dim;
    if (!is_late && table.late.dim != dim) {
      return require_mask_length(mask.shape[mask_dim], dim + to_input_dim_, table.shape[dim]);
    }
    View model = b_.constant(0, DType::kUInt8).expand({mask.shape[mask_dim]});
    if (is_late) model.late = {0, mask.late.length};
    picking.mask_lengths.push_back({dim, dim + to_input_dim_, model});
  }

  // Unlike operands, a late index may meet a fixed size, as the positions of a mask meet a list.
  void broadcast_indices() {
    Dims fixed;
    for (const View& index : picking.indices) {
      Dims shape = index.shape;
      if (index.late) shape[index.late.dim] = 1;
      if (!can_broadcast(fixed, shape)) {
        fail(Status::kShapeMismatch,
             "'index' has tensors of shapes {} and {}; expected ones that broadcast", fixed, shape);
      }
      fixed = broadcast_shapes(fixed, shape);
    }
    for (View& index : picking.indices) {
      if (!index.late) continue;
      const int64_t size = fixed[fixed.size() - index.rank() + index.late.dim];
      if (size != 1) index = b_.with_fixed_length(index, size);
    }
    picking.indices = b_.broadcast(picking.indices);
  }

  Builder& b_;
  // From a dimension of the table to the input's, for the current pick. It may wrap around.
  size_t to_input_dim_ = 0;
};

// The mask, if it is the only pick and has a value for each element.
const View* elementwise_mask(const Subscripts& subscripts) {
  const View& mask = subscripts.picks.front().tensor;
  const View& part = subscripts.part;
  const bool is_one = subscripts.picks.size() == 1 && mask.dtype == DType::kBool &&
                      mask.shape == part.shape && mask.late == part.late;
  return is_one ? &mask : nullptr;
}

// Writes to `target`, which is the caller's tensor or a copy of it.
void put(Builder& b, const View& target, const Arguments& args) {
  const Subscripts subscripts = read_subscripts(target, args);
  const View& part = subscripts.part;
  const View values = b.cast(args.operand("values"), part.dtype);
  const bool accumulates = args.flag("accumulate");
  if (subscripts.picks.empty()) {
    const View spread = fitted(values, part);
    return b.write("input", part, accumulates ? b.map(kernels::kAdd, {part, spread}) : spread);
  }
  const View* mask = elementwise_mask(subscripts);
  if (mask != nullptr && values.size() == 1 && !values.late && !accumulates) {
    return b.write("input", part, b.map(kernels::kWhere, {*mask, b.reshape(values, {}), part}));
  }
  const Resolver resolved(b, subscripts);
  const auto transfer = accumulates ? kernels::Transfer::kAdd : kernels::Transfer::kPut;
  b.write("input", resolved.table, updated(b, transfer, resolved.table, resolved.picking, values));
}

}  // namespace

Results index(Builder& b, const Arguments& args) {
  const Subscripts subscripts = read_subscripts(args.input(), args);
  if (subscripts.picks.empty()) return {subscripts.part};
  if (const View* mask = elementwise_mask(subscripts)) {
    return {compacted(b, subscripts.part, *mask)};
  }
  const Resolver resolved(b, subscripts);
  return {picked(b, resolved.table, resolved.picking)};
}

Results index_put(Builder& b, const Arguments& args) {
  const View target = args.in_place() ? args.input() : b.clone(args.input());
  put(b, target, args);
  return args.in_place() ? Results{} : Results{target};
}

}  // namespace oplane::ops
