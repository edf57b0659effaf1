#include <cmath>

#include "kernels/primitives.h"
#include "ops/reduce/reduce.h"
#include "ops/sort/lowerings.h"
#include "ops/sort/population.h"
#include "ops/sort/row_by_row.h"
#include "simd/math/exact.h"

namespace oplane::ops {
namespace {

// Inputs: a tensor of the rows' shape, float64 quantiles, and perhaps an int64 length for each row.
// Outputs, once or for each of those: a rank for each quantile, and a weight for kBetween and then
// its error. Where that computes, a second rank follows for each.
class Ranks final : public Routine {
 public:
  Ranks(Interpolation interpolation, bool is_single, bool refuses_empty)
      : interpolation_(interpolation), is_single_(is_single), refuses_empty_(refuses_empty) {}

  const char* name() const override { return "quantileRanks"; }

  size_t start(Frame& frame) const override {
    const Rows rows(frame.inputs[0]);
    // Had this been known in phase 1, the routine would have been dropped.
    if (rows.count == 0) return 0;
    if (refuses_empty_ && rows.length == 0) {
      fail(Status::kShapeMismatch, "'input' has no elements to choose from; expected at least one");
    }
    for (const double q : quantiles(frame)) {
      if (q >= 0 && q <= 1) continue;
      fail(Status::kInvalidArgument, "'q' has {}; expected a value in [0, 1]",
           Scalar(q).to_string());
    }
    return divide_up(Rows(frame.outputs[0]).count, kRowsPerTask);
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    const Rows ranks(frame.outputs[0]);
    const Rows weights(frame.outputs[1]);
    const size_t length = Rows(frame.inputs[0]).length;
    for (size_t row = first * kRowsPerTask; row < std::min(last * kRowsPerTask, ranks.count);
         ++row) {
      const size_t own = frame.inputs.size() > 2
                             ? static_cast<size_t>(frame.inputs[2].as<int64_t>()[row])
                             : length;
      place(quantiles(frame), own, ranks.row<uint32_t>(row), weights.row<double>(row));
    }
  }

 private:
  static constexpr size_t kRowsPerTask = 256;

  void place(std::span<const double> qs, size_t length, uint32_t* ranks, double* weights) const {
    using enum Interpolation;
    const auto last = static_cast<double>(std::max<size_t>(length, 1) - 1);
    for (size_t i = 0; i < qs.size(); ++i) {
      // Rounded to float64, as in NumPy, which makes 0.3 of 100 exactly 30.
      auto [rank, error] = simd::exact_product(qs[i], last);
      // The float32 0.1 of 10 is likewise 1, as in PyTorch, while float32 has bits to spare.
      if (is_single_ && interpolation_ != kLinear && rank < 0x1p13) rank = static_cast<float>(rank);
      if (interpolation_ == kHigher) rank = std::ceil(rank);
      if (interpolation_ == kNearest) rank = std::nearbyint(rank);
      ranks[i] = static_cast<uint32_t>(rank);
      if (!computes(interpolation_)) continue;
      ranks[qs.size() + i] = static_cast<uint32_t>(std::ceil(rank));
      weights[i] = interpolation_ == kLinear ? rank - std::floor(rank) : 0.5;
      weights[qs.size() + i] = interpolation_ == kLinear ? error : 0;
    }
  }

  static std::span<const double> quantiles(const Frame& frame) {
    return {frame.inputs[1].as<double>(), static_cast<size_t>(frame.inputs[1].view->size())};
  }

  Interpolation interpolation_;
  bool is_single_;
  bool refuses_empty_;
};

// Ranks's outputs. Rows of no elements are refused unless they `may_be_empty` and can give NaN.
Results ranks_in(Builder& b, const Population& all, const Term& q, Interpolation interpolation,
                 bool may_be_empty, const View* lengths = nullptr) {
  const bool is_single = q.view != nullptr && q.view->width() < 8 && all.input.width() < 8;
  const View fractions = b.contiguous(b.cast(q, DType::kFloat64));
  const auto table = [&](DType dtype, int64_t each) {
    Dims shape = lengths != nullptr ? lengths->shape : Dims{1};
    shape.back() = each * fractions.size();
    return b.temporary(dtype, shape);
  };
  Results outputs = {table(DType::kUInt32, computes(interpolation) ? 2 : 1),
                     table(DType::kFloat64, 2)};
  // The rows themselves would have to be in memory.
  View shape = b.constant(0, DType::kUInt8).expand(all.rows.shape);
  shape.late = all.rows.late;
  std::vector<View> inputs = {shape, fractions};
  if (lengths != nullptr) inputs.push_back(b.contiguous(*lengths));
  const bool refuses_empty = !may_be_empty || !kFloats.contains(all.input.dtype);
  b.routine(std::make_unique<Ranks>(interpolation, is_single, refuses_empty),
            {.inputs = inputs, .outputs = outputs});
  return outputs;
}

// The elements at Ranks's ranks, and its weights.
struct Ranked {
  Chosen chosen;
  View weights;
};
using Ranking = Ranked(Builder&, const Population&, const Term& q, Interpolation,
                       bool may_be_empty);

Ranked among_all(Builder& b, const Population& all, const Term& q, Interpolation interpolation,
                 bool may_be_empty) {
  const Results ranks = ranks_in(b, all, q, interpolation, may_be_empty);
  return {choose(b, all.rows, {.ranks = ranks.data()}), ranks[1]};
}

// Sorting puts a row's numbers before its NaNs.
Ranked among_numbers(Builder& b, const Population& all, const Term& q, Interpolation interpolation,
                     bool may_be_empty) {
  if (!kFloats.contains(all.rows.dtype)) return among_all(b, all, q, interpolation, may_be_empty);
  const View lengths =
      sum(b, Value(b, all.rows).is_number(), {static_cast<int64_t>(all.rows.rank()) - 1});
  const Results ranks = ranks_in(b, all, q, interpolation, may_be_empty, &lengths);
  if (all.rows.rank() == 1) return {choose_by_rank(b, all.rows, ranks[0]), ranks[1]};
  const Chosen sorted = choose(b, all.rows, {});
  return {{take_from_rows(b, sorted.values, ranks[0]), take_from_rows(b, sorted.indices, ranks[0])},
          ranks[1]};
}

Results median_by(Ranking* ranking, Builder& b, const Arguments& args) {
  const Population all(b, args);
  const Chosen middle = ranking(b, all, 0.5, Interpolation::kLower, !args.has("dim")).chosen;
  Results results = {all.one(middle.values), all.one(middle.indices)};
  if (!args.has("dim")) results.pop_back();
  return results;
}

Results quantile_by(Ranking* ranking, Builder& b, const Arguments& args) {
  const auto interpolation = static_cast<Interpolation>(args.choice("interpolation"));
  if (computes(interpolation)) require_dtype(args.operand("input"), kFloats);
  const Term q = args.operand("q");
  require_dtype(q, kReals);
  const size_t q_rank = q.view != nullptr ? of_rank(args, 0, "q", 1).rank() : 0;
  if (q_rank == 1) q.view->require_known_size(0);

  const Population all(b, args);
  const auto [chosen, weights] = ranking(b, all, q, interpolation, true);
  View found = chosen.values;
  if (computes(interpolation)) {
    const auto half = [](const View& both, int64_t which) {
      const int64_t count = both.shape.back() / 2;
      return both.narrow(both.rank() - 1, which * count, count);
    };
    found = b.map(kernels::kBetween, DType::kFloat64,
                  {half(found, 0), half(found, 1), half(weights, 0), half(weights, 1)});
  }
  return {b.cast(q_rank == 0 ? all.one(found) : all.shaped(found), all.input.dtype)};
}

}  // namespace

Results sort(Builder& b, const Arguments& args) {
  const Along along(args.input(), args);
  return along.results(choose(b, along.rows, {.descending = args.flag("descending")}));
}

Results argsort(Builder& b, const Arguments& args) {
  const Along along(args.input(), args);
  const bool descending = args.flag("descending");
  const View& rows = along.rows;
  if (rows.late || suits_row_by_row(b, rows)) {
    return {along.restored(choose(b, rows, {descending}).indices)};
  }
  const View positions = sorted_positions(b, sort_keys(b, rows, descending));
  return {b.cast(along.restored(positions), DType::kInt64)};
}

Results topk(Builder& b, const Arguments& args) {
  const Along along(args.input(), args);
  const int64_t k = args.integer("k", 0, along.rows.shape.back());
  return along.results(choose(
      b, along.rows, {.descending = args.flag("largest"), .count = along.is_scalar ? 1 : k}));
}

Results median(Builder& b, const Arguments& args) { return median_by(among_all, b, args); }
Results nanmedian(Builder& b, const Arguments& args) { return median_by(among_numbers, b, args); }
Results quantile(Builder& b, const Arguments& args) { return quantile_by(among_all, b, args); }
Results nanquantile(Builder& b, const Arguments& args) {
  return quantile_by(among_numbers, b, args);
}

}  // namespace oplane::ops
