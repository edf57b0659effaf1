#include <cmath>

#include "kernels/primitives.h"
#include "ops/sort/lowerings.h"
#include "ops/sort/order.h"

namespace oplane::ops {
namespace {

// The input, with `dim` moved to the end, and the way back for results.
struct Along {
  Along(const View& input, const Arguments& args)
      : dim(args.dim("dim", input.rank())),
        is_scalar(input.rank() == 0),
        rows(is_scalar ? input.unsqueeze(0) : input.move_dim(dim, input.rank() - 1)) {}

  View restored(const View& result) const {
    return is_scalar ? result.select(0, 0) : result.move_dim(result.rank() - 1, dim);
  }
  View indices(Builder& b, const View& positions) const {
    return b.cast(restored(positions), DType::kInt64);
  }

  size_t dim;
  bool is_scalar;
  View rows;
};

// In the signature's order.
enum class Interpolation : uint8_t { kLinear, kLower, kHigher, kMidpoint, kNearest };

// Inputs: the keys, for their length, and float64 quantiles. Outputs: the rank below each quantile
// and then the rank above each, and how far between them it lies.
class Ranks final : public Routine {
 public:
  Ranks(Interpolation interpolation, bool is_single, bool refuses_empty)
      : interpolation_(interpolation), is_single_(is_single), refuses_empty_(refuses_empty) {}

  const char* name() const override { return "quantileRanks"; }

  size_t start(Frame& frame) const override {
    if (refuses_empty_ && Rows(frame.inputs[0]).length == 0) {
      fail(Status::kShapeMismatch, "'input' has no elements to choose from; expected at least one");
    }
    for (const double q : quantiles(frame)) {
      if (q >= 0 && q <= 1) continue;
      fail(Status::kInvalidArgument, "'q' has {}; expected a value in [0, 1]",
           Scalar(q).to_string());
    }
    return 1;
  }

  void run(Frame& frame, size_t /*first*/, size_t /*last*/) const noexcept override {
    const auto last = static_cast<double>(std::max<size_t>(Rows(frame.inputs[0]).length, 1) - 1);
    const std::span<const double> qs = quantiles(frame);
    auto* const ranks = frame.outputs[0].as<uint32_t>();
    for (size_t i = 0; i < qs.size(); ++i) {
      double rank = qs[i] * last;
      // As PyTorch rounds it, which makes the float32 0.1 of 10 exactly 1.
      if (is_single_ && last <= 0x1p24) rank = static_cast<float>(rank);
      if (interpolation_ == Interpolation::kLower) rank = std::floor(rank);
      if (interpolation_ == Interpolation::kHigher) rank = std::ceil(rank);
      if (interpolation_ == Interpolation::kNearest) rank = std::nearbyint(rank);
      ranks[i] = static_cast<uint32_t>(rank);
      ranks[qs.size() + i] = static_cast<uint32_t>(std::ceil(rank));
      frame.outputs[1].as<double>()[i] =
          interpolation_ == Interpolation::kMidpoint ? 0.5 : rank - std::floor(rank);
    }
  }

 private:
  static std::span<const double> quantiles(const Frame& frame) {
    return {frame.inputs[1].as<double>(), static_cast<size_t>(frame.inputs[1].view->size())};
  }

  Interpolation interpolation_;
  bool is_single_;
  bool refuses_empty_;
};

// What a median or a quantile chooses from: rows along `dim`, or else one row of everything.
struct Population {
  Population(Builder& b, const Arguments& args)
      : input(args.input()), dims(Dims::ascending(input.rank())), keepdim(args.flag("keepdim")) {
    if (args.has("dim")) {
      const Along along(input, args);
      rows = along.rows;
      if (!along.is_scalar) dims = {static_cast<int64_t>(along.dim)};
    } else {
      rows = b.reshape(input, {input.size()});
    }
    rows = b.contiguous(rows);
    keys = sort_keys(b, rows);
  }

  // Ranks's outputs.
  Results ranks(Builder& b, const View& q, std::unique_ptr<const Routine> routine) const {
    Results outputs = {b.temporary(DType::kUInt32, {2 * q.size()}),
                       b.temporary(DType::kFloat64, {q.size()})};
    b.routine(std::move(routine),
              {.inputs = {keys, b.contiguous(b.cast(q, DType::kFloat64))}, .outputs = outputs});
    return outputs;
  }

  // From one result for each in the last dimension of `found` to one for each in the first.
  View shaped(const View& found) const {
    View result = found.move_dim(found.rank() - 1, 0);
    if (!keepdim) return result;
    for (const int64_t dim : dims) result = result.unsqueeze(static_cast<size_t>(dim) + 1);
    return result;
  }

  View input;
  Dims dims;
  bool keepdim;
  View rows;
  View keys;
};

}  // namespace

Results sort(Builder& b, const Arguments& args) {
  const Along along(args.input(), args);
  const Sorted sorted = sorted_values(b, along.rows, args.flag("descending"));
  return {along.restored(sorted.values), along.indices(b, sorted.positions)};
}

Results argsort(Builder& b, const Arguments& args) {
  const Along along(args.input(), args);
  const View keys = sort_keys(b, along.rows, args.flag("descending"));
  return {along.indices(b, sorted_positions(b, keys))};
}

Results topk(Builder& b, const Arguments& args) {
  const Along along(args.input(), args);
  const int64_t k = args.integer("k", 0, along.rows.shape.back());
  const View keys = sort_keys(b, along.rows, args.flag("largest"));
  const View positions = leading_positions(b, keys, along.is_scalar ? 1 : k);
  return {along.restored(take_from_rows(b, along.rows, positions)), along.indices(b, positions)};
}

Results median(Builder& b, const Arguments& args) {
  const Population all(b, args);
  const bool is_float = kFloats.contains(all.input.dtype);
  const Results ranks = all.ranks(
      b, b.constant(0.5, DType::kFloat64),
      std::make_unique<Ranks>(Interpolation::kLower, false, args.has("dim") || !is_float));
  const View position = positions_at(b, all.keys, ranks[0].narrow(0, 0, 1), is_float);
  Results results = {all.shaped(take_from_rows(b, all.rows, position)).select(0, 0)};
  if (args.has("dim")) results.push_back(b.cast(all.shaped(position).select(0, 0), DType::kInt64));
  return results;
}

Results quantile(Builder& b, const Arguments& args) {
  const DType dtype = args.input().dtype;
  const DType wide = compute_type_of(dtype);
  require_dtype(args.operand("q"), kReals);
  const View q = b.cast(args.operand("q"), wide);
  if (q.rank() > 1) {
    fail(Status::kShapeMismatch, "'q' has shape {}; expected at most one dimension", q.shape);
  }
  if (q.late) q.require_known_size(0);
  const Population all(b, args);
  const auto interpolation = static_cast<Interpolation>(args.choice("interpolation"));
  const Results ranks =
      all.ranks(b, q, std::make_unique<Ranks>(interpolation, wide == DType::kFloat32, false));
  const View ends = take_from_rows(b, all.rows, positions_at(b, all.keys, ranks[0], true));
  const View below = ends.narrow(ends.rank() - 1, 0, q.size());
  const View above = ends.narrow(ends.rank() - 1, q.size(), q.size());
  // Equal ends are the answer, infinite ones too.
  const View between = b.map(kernels::kLerp, wide, {below, above, ranks[1]});
  const View result = all.shaped(
      b.map(kernels::kWhere, dtype, {b.map(kernels::kEq, {below, above}), below, between}));
  return {q.rank() == 0 ? result.select(0, 0) : result};
}

}  // namespace oplane::ops
