// Numbers and functions of a matrix.
#include <cmath>
#include <limits>

#include "kernels/primitives.h"
#include "ops/layout/slices.h"
#include "ops/linalg/factorisations.h"
#include "ops/linalg/lowerings.h"
#include "ops/linalg/matmul.h"
#include "ops/reduce/norm.h"
#include "ops/reduce/reduce.h"

namespace oplane::ops {
namespace {

using namespace kernels;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

View only_element(const View& a) { return only_row(a).select(a.rank() - 2, 0); }

// The determinant, or else its sign and logarithm. What is not wanted has no columns.
Results determinant(Builder& b, const Arguments& args, bool is_plain) {
  const View a = squares(args);
  const int64_t plain = is_plain ? 1 : 0;
  const int64_t apart = 1 - plain;
  Results found =
      run_dense(b, {dense::kDeterminant,
                    {a},
                    {{a.dtype, 1, plain}, {a.dtype, 1, apart}, {real_of(a.dtype), 1, apart}}});
  return is_plain ? Results{only_element(found[0])}
                  : Results{only_element(found[1]), only_element(found[2])};
}

// A matrix norm: a number, or one of two words.
struct Order {
  Order(const Arguments& args, const char* name) : word(args.text(name)) {
    if (word.empty()) number = args.real(name);
    const double size = std::abs(number);
    if (!word.empty() || size == 1 || size == 2 || size == kInfinity) return;
    fail(Status::kInvalidArgument,
         "'{}' is {}; expected 'fro', 'nuc', or 1, 2 or Infinity with either sign", name, number);
  }

  std::string_view word;
  double number = 0;
};

View extreme(Builder& b, const View& x, int64_t dim, bool is_greatest) {
  return reduce(b, {is_greatest ? kGreatest : kLeast, 0.0}, x, {dim})[0];
}

// Over the last two dimensions, which it takes out.
View norm_of_matrices(Builder& b, const View& a, const Order& order) {
  const auto last = static_cast<int64_t>(a.rank()) - 1;
  const Dims both = {last - 1, last};
  if (order.word == "fro") return without_dims(vector_norm(b, a, 2, both), both);
  const double size = std::abs(order.number);
  if (size == 1 || size == kInfinity) {
    const View sums = vector_norm(b, a, 1, {size == 1 ? last - 1 : last});
    return without_dims(extreme(b, sums, size == 1 ? last : last - 1, order.number > 0), both);
  }
  const View values = singular_values(b, a, wide_of(a.dtype), Vectors::kNone)[1];
  return without_dims(
      size == 2 ? extreme(b, values, last - 1, order.number > 0) : sum(b, values, {last - 1}),
      {last - 1});
}

// Infinite where the inverse is not finite, and NaN where the matrix itself is not.
View cond_by_inverse(Builder& b, const View& a, const Order& order) {
  constexpr DType kWide = DType::kFloat64;
  const auto is_finite = [&](const View& x) { return b.map(kLt, {largest_of(b, x), kInfinity}); };
  const View undoing = inverse(b, a, a.dtype, false)[0];
  const View exists = is_finite(undoing);
  // Only a finite matrix has singular values.
  const View usable = b.map(kWhere, a.dtype, {exists, undoing, 0});
  const View both =
      b.map(kMul, kWide, {norm_of_matrices(b, a, order), norm_of_matrices(b, usable, order)});
  const View number = b.map(kWhere, kWide, {only_element(exists), both, kInfinity});
  return b.map(kWhere, kWide,
               {only_element(is_finite(a)), number, std::numeric_limits<double>::quiet_NaN()});
}

}  // namespace

Results det(Builder& b, const Arguments& args) { return determinant(b, args, true); }
Results slogdet(Builder& b, const Arguments& args) { return determinant(b, args, false); }

Results matrix_exp(Builder& b, const Arguments& args) {
  const View a = squares(args);
  return {run_dense(b, {dense::kExponential, {a}, {{a.dtype, rows_of(a), rows_of(a)}}})[0]};
}

Results matrix_power(Builder& b, const Arguments& args) {
  const View a = squares(args);
  const int64_t n = args.integer("n");
  if (n == 0) {
    const View ones = b.full(a.shape, 0, a.dtype);
    b.copy_into(diagonal_of(ones, 0, a.rank() - 2, a.rank() - 1), 1);
    return {ones};
  }
  if (n < 0) require_dtype(args.operand("input"), kFactorised);
  const DType dtype = n < 0 ? wide_of(a.dtype) : accumulator_of(a.dtype);
  View square = n < 0 ? inverse(b, a, dtype, true)[0] : a;
  std::optional<View> power;
  for (int64_t left = std::abs(n); left > 0; left /= 2) {
    if (left % 2 != 0) power = power ? product(b, *power, square, dtype) : square;
    if (left > 1) square = product(b, square, square, dtype);
  }
  return {b.cast(power.value_or(a), a.dtype)};
}

Results trace(Builder& b, const Arguments& args) {
  const View a = matrices(args);
  const Dims last = {static_cast<int64_t>(a.rank()) - 2};
  const View line = diagonal_of(a, args.integer("offset"), a.rank() - 2, a.rank() - 1);
  const DType dtype = kIntegral.contains(a.dtype) ? DType::kInt64 : a.dtype;
  return {b.cast(without_dims(sum(b, line, last), last), dtype)};
}

Results matrix_norm(Builder& b, const Arguments& args) {
  const View given = matrices(args);
  const DType dtype = norm_dtype(args);
  const Dims dims = args.dims("dim", given.rank());
  if (dims.size() != 2)
    fail(Status::kInvalidArgument, "'dim' is {}; expected two dimensions", args.ints("dim"));
  Dims order;
  for (const int64_t dim : Dims::ascending(given.rank())) {
    if (!dims.contains(dim)) order.push_back(dim);
  }
  for (const int64_t dim : dims) order.push_back(dim);
  const View a = b.cast(given.permute(order), compute_type_of(dtype));
  const Order ord(args, "ord");
  const int64_t candidates = ord.number == -1   ? columns_of(a)
                             : ord.number == -2 ? shorter_side_of(a)
                                                : rows_of(a);
  if (ord.number < 0 && candidates == 0) {
    fail(Status::kInvalidArgument,
         "'ord' is {} for matrices of {} by {}; expected something to take the least of",
         ord.number, rows_of(a), columns_of(a));
  }
  View result = b.cast(norm_of_matrices(b, a, ord), real_of(dtype));
  for (size_t dim = 0; dim < given.rank() && args.flag("keepdim"); ++dim) {
    if (dims.contains(static_cast<int64_t>(dim))) result = result.unsqueeze(dim);
  }
  return {result};
}

Results cond(Builder& b, const Arguments& args) {
  const Order order(args, "p");
  const DType dtype = real_of(args.input().dtype);
  const View given = std::abs(order.number) == 2 ? matrices(args) : squares(args);
  if (shorter_side_of(given) == 0) return {b.cast(norm_of_matrices(b, given, order), dtype)};
  const DType wide = wide_of(given.dtype);
  const View a = Tamed(b, given).matrices;
  if (std::abs(order.number) != 2)
    return {b.cast(cond_by_inverse(b, b.cast(a, wide), order), dtype)};
  View values = singular_values(b, a, wide, Vectors::kNone)[1];
  const size_t dim = values.rank() - 1;
  if (order.number < 0) values = values.flip(dim);
  return {b.cast(b.map(kDiv, {values.select(dim, 0), values.select(dim, values.shape[dim] - 1)}),
                 dtype)};
}

}  // namespace oplane::ops
