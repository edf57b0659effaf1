// Operators that give a matrix's factors, or its eigenvalues.
#include "ops/linalg/factorisations.h"

#include "kernels/primitives.h"
#include "ops/linalg/lowerings.h"
#include "ops/reduce/reduce.h"

namespace oplane::ops {
namespace {

using namespace kernels::dense;

unsigned pivoting(const Arguments& args) { return args.flag("pivot") ? 0 : Problem::kKeepsRows; }

Results cholesky_factor(Builder& b, const Arguments& args, bool checks) {
  const View a = squares(args);
  return run_dense(b, {kCholesky,
                       {a},
                       {{a.dtype, rows_of(a), rows_of(a)}},
                       args.flag("upper") ? unsigned{Problem::kIsUpper} : 0,
                       checks ? Status::kNotPositiveDefinite : Status::kOk});
}

Results eigen(Builder& b, const Method& method, const View& a, DType values, DType vectors,
              bool has_vectors, unsigned flags) {
  const int64_t n = rows_of(a);
  const Results found =
      run_dense(b, {method, {a}, {{values, 1, n}, {vectors, has_vectors ? n : 0, n}}, flags});
  if (!has_vectors) return {only_row(found[0])};
  return {only_row(found[0]), found[1]};
}

Results general_eigen(Builder& b, const Arguments& args, bool has_vectors) {
  const View a = squares(args);
  return eigen(b, kEig, a, complex_of(a.dtype), complex_of(a.dtype), has_vectors, 0);
}

}  // namespace

Results singular_values(Builder& b, const View& a, DType dtype, Vectors vectors) {
  const int64_t k = shorter_side_of(a);
  const auto count = [&](int64_t side) {
    return vectors == Vectors::kAll ? side : vectors == Vectors::kThin ? k : 0;
  };
  const Results found = run_dense(b, {kSvd,
                                      {a},
                                      {{dtype, rows_of(a), count(rows_of(a))},
                                       {real_of(dtype), 1, k},
                                       {dtype, count(columns_of(a)), columns_of(a)}}});
  return {found[0], only_row(found[1]), found[2]};
}

Results hermitian_eigen(Builder& b, const View& a, DType dtype, bool has_vectors, bool is_upper) {
  return eigen(b, kEigh, a, real_of(dtype), dtype, has_vectors, is_upper ? Problem::kIsUpper : 0);
}

Results cholesky(Builder& b, const Arguments& args) { return {cholesky_factor(b, args, true)[0]}; }

Results cholesky_ex(Builder& b, const Arguments& args) {
  return cholesky_factor(b, args, args.flag("checkErrors"));
}

Results lu(Builder& b, const Arguments& args) {
  const View a = matrices(args);
  const int64_t k = shorter_side_of(a);
  const int64_t order = args.flag("pivot") ? rows_of(a) : 0;
  Results found = run_dense(
      b, {kLu,
          {a},
          {{a.dtype, order, order}, {a.dtype, rows_of(a), k}, {a.dtype, k, columns_of(a)}},
          pivoting(args)});
  found.pop_back();
  if (!args.flag("pivot")) found[0] = b.temporary(a.dtype, {0});
  return found;
}

View largest_of(Builder& b, const View& a) {
  const auto last = static_cast<int64_t>(a.rank()) - 1;
  return reduce(b, {kernels::kGreatest, 0.0}, b.map(kernels::kAbs, {a}), {last - 1, last})[0];
}

Tamed::Tamed(Builder& b, const View& a) : matrices(a) {
  using namespace kernels;
  if (a.dtype != wide_of(a.dtype)) return;
  const View largest = largest_of(b, a);
  const View unless_huge =
      b.map(kWhere, DType::kFloat64, {b.map(kLt, {largest, 0x1p-500}), 0x1p500, 1});
  factors = b.map(kWhere, DType::kFloat64, {b.map(kLt, {0x1p500, largest}), 0x1p-500, unless_huge});
  matrices = b.map(kMul, {a, *factors});
}

Results lu_factor(Builder& b, const Arguments& args) {
  const View a = matrices(args);
  const Results found =
      run_dense(b, {kLuFactor,
                    {a},
                    {{a.dtype, rows_of(a), columns_of(a)}, {DType::kInt32, 1, shorter_side_of(a)}},
                    pivoting(args),
                    Status::kSingularMatrix});
  return {found[0], only_row(found[1])};
}

Results qr(Builder& b, const Arguments& args) {
  const View a = matrices(args);
  const std::string_view mode = args.text("mode");
  const int64_t k = mode == "complete" ? rows_of(a) : shorter_side_of(a);
  const Results found = run_dense(
      b, {kQr, {a}, {{a.dtype, rows_of(a), mode == "r" ? 0 : k}, {a.dtype, k, columns_of(a)}}});
  return {mode == "r" ? b.temporary(a.dtype, {0}) : found[0], found[1]};
}

Results svd(Builder& b, const Arguments& args) {
  const View a = matrices(args);
  return singular_values(b, a, a.dtype, args.flag("fullMatrices") ? Vectors::kAll : Vectors::kThin);
}

Results svdvals(Builder& b, const Arguments& args) {
  const View a = matrices(args);
  return {singular_values(b, a, a.dtype, Vectors::kNone)[1]};
}

Results eigh(Builder& b, const Arguments& args) {
  return hermitian_eigen(b, squares(args), args.input().dtype, true, args.text("UPLO") == "U");
}

Results eigvalsh(Builder& b, const Arguments& args) {
  return hermitian_eigen(b, squares(args), args.input().dtype, false, args.text("UPLO") == "U");
}

Results eig(Builder& b, const Arguments& args) { return general_eigen(b, args, true); }
Results eigvals(Builder& b, const Arguments& args) { return general_eigen(b, args, false); }

}  // namespace oplane::ops
