// Each element is a function of the seed and of its row-major position alone.
#include "kernels/primitives.h"

#include <atomic>
#include <bit>
#include <chrono>
#include <numbers>

#include "ops/random/lowerings.h"
#include "ops/reduce/checked.h"
#include "ops/reduce/reduce.h"
#include "ops/reduce/scans.h"
#include "ops/sort/order.h"
#include "ops/sort/search.h"

namespace oplane::ops {
namespace {

// Writes a uint64 that differs on every run. The clocks tell one process from another.
class FreshSeed final : public Routine {
 public:
  const char* name() const override { return "seed"; }

  void run(Frame& frame, size_t /*first*/, size_t /*last*/) const noexcept override {
    static std::atomic<uint64_t> next =
        std::rotl(ticks<std::chrono::steady_clock>(), 32) ^ ticks<std::chrono::system_clock>();
    *frame.outputs[0].as<uint64_t>() = next++;
  }

 private:
  template <class Clock>
  static uint64_t ticks() {
    return static_cast<uint64_t>(Clock::now().time_since_epoch().count());
  }
};

// The seed, scrambled so that neighbouring ones give unrelated sequences.
View key_of(Builder& b, const Arguments& args) {
  const View seed = args.has("seed") ? args.tensor("seed", kIntegers)
                                     : b.routine(std::make_unique<FreshSeed>(),
                                                 {.outputs = {b.temporary(DType::kUInt64, {})}});
  if (seed.rank() != 0)
    fail(Status::kShapeMismatch, "'seed' has shape {}; expected []", seed.shape);
  return b.map(kernels::kRandomBits, DType::kUInt64, {0, seed});
}

// In [0, 1) and in the compute type of `dtype`, which holds each value exactly.
View uniform(Builder& b, const View& positions, const View& key, DType dtype) {
  const int unused_digits = dtype == DType::kFloat16 ? 13 : dtype == DType::kBFloat16 ? 16 : 0;
  return b.map(dtype == DType::kFloat64 ? kernels::kRandomDouble : kernels::kRandomFloat,
               DType::kUInt64, {positions, key, UINT64_MAX << unused_digits});
}

// The uniform numbers at the even and at the odd positions.
struct Pairs {
  View first;
  View second;

  Pairs(Builder& b, int64_t count, const View& key, DType dtype) {
    const View positions = b.iota({count, 2});
    first = uniform(b, positions.select(1, 0), key, dtype);
    second = uniform(b, positions.select(1, 1), key, dtype);
  }
};

DType dtype_of_draws(Builder& b, const Arguments& args, DType fallback) {
  const DType dtype = accepted_dtype(b, args, fallback);
  check_shape(args.ints("shape"));
  return dtype;
}

// Refuses a bound that is no integer, or that `dtype` cannot hold exactly with its neighbours.
void require_exact(const char* name, const Scalar& bound, const Scalar& drawn, DType dtype) {
  const int digits = dtype == DType::kFloat64   ? 53
                     : dtype == DType::kFloat32 ? 24
                     : dtype == DType::kFloat16 ? 11
                                                : 8;
  const int64_t lowest = dtype == DType::kBool ? 0 : -(int64_t{1} << digits);
  const int64_t highest = dtype == DType::kBool ? 1 : -lowest;
  const bool fits = kIntegers.contains(dtype)
                        ? drawn.fits(dtype)
                        : drawn.dtype() == DType::kInt64 && drawn.integer() >= lowest &&
                              drawn.integer() <= highest;
  if (bound.category() == Category::kInteger && fits) return;
  fail(Status::kInvalidArgument, "'{}' is {}; expected an integer within what {} holds exactly",
       name, bound.to_string(), dtype);
}

// The Box-Muller transform: two uniform numbers give a complex normal one, which is two real ones.
View standard_normal(Builder& b, const Arguments& args, const Dims& shape, DType dtype) {
  const bool is_real = kFloats.contains(dtype);
  const DType real = compute_type_of(real_of(dtype));
  const Pairs draws(b, divide_up<int64_t>(shape.product(), is_real ? 2 : 1), key_of(b, args), real);

  const auto times = [&](const View& x, const Term& y) { return b.map(kernels::kMul, {x, y}); };
  const View logarithm = b.map(kernels::kLog, {b.map(kernels::kSub, {1, draws.first})});
  const View radius = b.map(kernels::kSqrt, {times(logarithm, is_real ? -2 : -1)});
  const View angle = times(draws.second, 2 * std::numbers::pi);
  View values = b.map(kernels::kComplex, {times(radius, b.map(kernels::kCos, {angle})),
                                          times(radius, b.map(kernels::kSin, {angle}))});
  if (is_real) values = View::dense(real, {shape.product()}, values.buffer);
  return b.reshape(b.cast(values, dtype), shape);
}

}  // namespace

Results rand(Builder& b, const Arguments& args) {
  const DType dtype = dtype_of_draws(b, args, conventions.default_float);
  const Dims shape = args.ints("shape");
  const View key = key_of(b, args);
  if (kFloats.contains(dtype)) return {b.cast(uniform(b, b.iota(shape), key, dtype), dtype)};
  const Pairs parts(b, shape.product(), key, real_of(dtype));
  return {b.reshape(b.cast(b.map(kernels::kComplex, {parts.first, parts.second}), dtype), shape)};
}

Results randn(Builder& b, const Arguments& args) {
  const DType dtype = dtype_of_draws(b, args, conventions.default_float);
  return {standard_normal(b, args, args.ints("shape"), dtype)};
}

Results normal(Builder& b, const Arguments& args) {
  for (const char* name : {"mean", "std"}) require_dtype(args.operand(name), kReals);
  const DType common = result_type({args.operand("mean"), args.operand("std")});
  const DType dtype = accepted_dtype(b, args, at_least_float(common));
  const Value mean = operand(b, args, "mean", dtype);
  const Value deviation = operand(b, args, "std", dtype);
  const Dims given = b.broadcast({mean, deviation})[0].shape;
  const Dims shape = args.has("size") ? args.ints("size") : given;
  check_shape(shape);
  if (!fits_within(given, shape)) refuse_shapes(args, "mean", "std", "both to broadcast to 'size'");
  const Value scale =
      checked(deviation, deviation >= 0, "'std' is negative or NaN; expected 0 or more");
  return result_in(dtype, scale * standard_normal(b, args, shape, mean.dtype) + mean);
}

Results bernoulli(Builder& b, const Arguments& args) {
  const Value p = operand(b, args).widened();
  const Value draws(b, uniform(b, b.iota(p.shape), key_of(b, args), p.dtype));
  return result_in(args.input().dtype,
                   draws < checked(p, p >= 0 && p.map(kernels::kLe, 1),
                                   "'input' is out of range; expected probabilities in [0, 1]"));
}

// The order of random keys, which differ because the generator is a bijection.
Results randperm(Builder& b, const Arguments& args) {
  const DType dtype = accepted_dtype(b, args, DType::kInt64);
  const int64_t n = args.integer("n", 0, kMaxElements);
  require_exact("n", n, std::max<int64_t>(n - 1, 0), dtype);
  const View keys = b.map(kernels::kRandomBits, DType::kUInt64, {b.iota({n}), key_of(b, args)});
  return {b.cast(sorted_positions(b, keys), dtype)};
}

Results multinomial(Builder& b, const Arguments& args) {
  constexpr DType kWide = DType::kFloat64;
  const Value given = Value(b, of_rank(args, 1, "input", 2)).to(kWide);
  const size_t last = given.rank() - 1;
  const Dims dims = {static_cast<int64_t>(last)};
  const bool replaces = args.flag("replacement");
  if (given.shape.back() == 0)
    fail(Status::kShapeMismatch, "'input' has shape {}; expected at least one weight in a row",
         given.shape);
  const int64_t samples =
      args.integer("numSamples", 1, replaces ? kMaxElements : given.shape.back());
  const Value has_enough =
      given.with(sum(b, given > 0, dims)) >= static_cast<double>(replaces ? 1 : samples);
  const Value weights = checked(
      given, has_enough && given >= 0 && given.map(kernels::kIsFinite),
      "a row of 'input' has too few weights above 0, or one that is negative or not finite");
  Dims shape = given.shape;
  if (replaces) shape.back() = samples;
  const Value draws(b, uniform(b, b.iota(shape), key_of(b, args), kWide));
  if (!replaces) {
    // The first to ring, of clocks with exponential waits at these rates.
    const Value speeds =
        weights.map(kernels::kLog) - (0x1p-60 - (-draws).map(kernels::kLog1p)).map(kernels::kLog);
    return {choose(b, speeds, {.descending = true, .count = samples}).indices};
  }
  const Value ends = weights.with(running_sum(b, weights / amax(b, weights, dims), last));
  const Value shares = ends / ends.narrow(last, given.shape.back() - 1, 1);
  return {b.cast(search_keys(b, sort_keys(b, shares), sort_keys(b, draws), true), DType::kInt64)};
}

Results randint(Builder& b, const Arguments& args) {
  const DType dtype = dtype_of_draws(b, args, DType::kInt64);
  const Scalar& low = args.scalar("low");
  const Scalar& high = args.scalar("high");
  const auto order = [](const Scalar& x) { return std::pair(x.dtype(), x.integer()); };
  if (low.is_integral() && high.is_integral() && order(low) >= order(high)) {
    fail(Status::kInvalidArgument, "'low' is {} and 'high' is {}; expected low < high",
         low.to_string(), high.to_string());
  }
  const auto first = static_cast<uint64_t>(low.integer());
  const auto end = static_cast<uint64_t>(high.integer());
  require_exact("low", low, low, dtype);
  require_exact("high", high,
                high.real() > 0 ? Scalar(end - 1) : Scalar(static_cast<int64_t>(end - 1)), dtype);

  const View drawn = b.map(kernels::kRandomInteger, DType::kUInt64,
                           {b.iota(args.ints("shape")), key_of(b, args), first, end - first});
  return {b.cast(kFloats.contains(dtype) ? b.cast(drawn, DType::kInt64) : drawn, dtype)};
}

}  // namespace oplane::ops
