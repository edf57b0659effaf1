// Linear systems, inverses and least squares.
#include <cfloat>

#include "kernels/primitives.h"
#include "ops/linalg/factorisations.h"
#include "ops/linalg/lowerings.h"
#include "ops/reduce/norm.h"
#include "ops/reduce/reduce.h"

namespace oplane::ops {
namespace {

using namespace kernels;
using namespace kernels::dense;

constexpr DType kWide = DType::kFloat64;

// The right-hand sides of a x = other, as columns. With `is_left` false, x a = other is turned into
// that form by transposing both.
struct Sides {
  Sides(const View& a, const View& other, bool left, bool may_be_vectors) : is_left(left) {
    Dims vectors = a.shape;
    vectors.erase(vectors.size() - 1);
    are_vectors = may_be_vectors && is_left && (other.rank() == 1 || other.shape == vectors);
    const bool has_rank = are_vectors || other.rank() >= 2;
    if (has_rank) columns = are_vectors ? other.unsqueeze(other.rank()) : turned(other);
    if (!has_rank || rows_of(columns) != rows_of(a)) {
      fail(Status::kShapeMismatch,
           "the matrices have shape {} and the right-hand sides {}; expected {} {} in those",
           a.shape, other.shape, rows_of(a), is_left ? "rows" : "columns");
    }
  }

  View turned(const View& x) const { return is_left ? x : transposed(x); }
  DenseResult result(DType dtype) const { return {dtype, rows_of(columns), columns_of(columns)}; }
  View restored(const View& x) const { return are_vectors ? x.select(x.rank() - 1, 0) : turned(x); }

  bool is_left;
  bool are_vectors;
  View columns;
};

Sides sides_of(const Arguments& args, const View& a, bool may_be_vectors) {
  return {a, args.tensor("other", {a.dtype}), !args.has("left") || args.flag("left"),
          may_be_vectors};
}

Status singular_if(bool checks) { return checks ? Status::kSingularMatrix : Status::kOk; }

// Whether the batch dimensions of `a` are broadcast to meet those of `columns`.
bool is_shared(const View& a, const View& columns) {
  const Dims own = batch_of(a);
  return can_broadcast(own, batch_of(columns)) && broadcast_shapes(own, batch_of(columns)) != own;
}

Results solution(Builder& b, const Arguments& args, bool checks) {
  const View a = squares(args);
  const Sides sides = sides_of(args, a, true);
  const View system = sides.turned(a);
  const DenseResult result = sides.result(a.dtype);
  if (!is_shared(system, sides.columns)) {
    const Results found =
        run_dense(b, {kSolve, {system, sides.columns}, {result}, 0, singular_if(checks)});
    return {sides.restored(found[0]), found[1]};
  }
  const int64_t n = rows_of(a);
  const Results lu = run_dense(b, {kLuFactor,
                                   {system},
                                   {{wide_of(a.dtype), n, n}, {DType::kInt32, 1, n}},
                                   0,
                                   singular_if(checks)});
  return {sides.restored(run_dense(b, {kLuSolve, {lu[0], sides.columns, lu[1]}, {result}})[0]),
          lu[2]};
}

View by_triangle(Builder& b, const View& a, const View& columns, DType dtype, unsigned flags) {
  return run_dense(b, {kSolveTriangular,
                       {a, columns},
                       {{dtype, rows_of(columns), columns_of(columns)}},
                       flags,
                       Status::kSingularMatrix})[0];
}

// A matrix as U diag(values) V^H in double precision, with the values that do not count marked.
// It is that of the tamed matrix, since the largest value of a finite one may overflow.
struct Spectrum {
  Spectrum(Builder& b, const View& given, bool is_hermitian, bool has_vectors)
      : dtype(wide_of(given.dtype)), tamed(b, given) {
    const View& a = tamed.matrices;
    if (is_hermitian) {
      const Results found = hermitian_eigen(b, a, dtype, has_vectors);
      values = found[0];
      u = found.back();
      if (has_vectors) vh = adjoint(b, u);
    } else {
      const Results found =
          singular_values(b, a, dtype, has_vectors ? Vectors::kThin : Vectors::kNone);
      u = found[0];
      values = found[1];
      vh = found[2];
    }
  }

  // The tolerances are scalars, or have one element for each matrix.
  void keep_above(Builder& b, const Term& absolute, const Term& relative) {
    const auto per_matrix = [&](const Term& tolerance) {
      const View wide = b.cast(tolerance, kWide);
      return wide.unsqueeze(wide.rank());
    };
    const View sizes = b.map(kAbs, {values});
    const View largest = reduce(b, {kGreatest, 0.0}, sizes, last_dim())[0];
    View least = per_matrix(absolute);
    if (tamed.factors) least = b.map(kMul, {least, only_row(*tamed.factors)});
    const View bound = b.map(kMaximum, {least, b.map(kMul, {per_matrix(relative), largest})});
    counts = b.map(kLt, {bound, sizes});
  }

  Dims last_dim() const { return {static_cast<int64_t>(values.rank()) - 1}; }
  View rank(Builder& b) const {
    const Dims last = {static_cast<int64_t>(counts.rank()) - 1};
    return without_dims(sum(b, counts, last), last);
  }

  // The tamed matrix's pseudo-inverse times what `projected` is U^H times.
  View solve(Builder& b, const View& projected) const {
    const auto per_row = [](const View& x) { return x.unsqueeze(x.rank()); };
    const View divided =
        b.map(kWhere, dtype, {per_row(counts), b.map(kDiv, {projected, per_row(values)}), 0});
    return product(b, adjoint(b, vh), divided, dtype);
  }

  DType dtype;
  Tamed tamed;
  View u;
  View values;
  View vh;
  View counts;
};

double usual_tolerance(const View& a) {
  const double epsilon = real_of(a.dtype) == kWide ? DBL_EPSILON : FLT_EPSILON;
  return epsilon * static_cast<double>(std::max(rows_of(a), columns_of(a)));
}

Spectrum spectrum_of(Builder& b, const Arguments& args, bool has_vectors) {
  const View a = args.flag("hermitian") ? squares(args) : matrices(args);
  Spectrum spectrum(b, a, args.flag("hermitian"), has_vectors);
  const Term absolute = args.has("atol") ? args.operand("atol") : 0.0;
  require_dtype(absolute, kReals);
  if (args.has("rtol")) {
    require_dtype(args.operand("rtol"), kReals);
    spectrum.keep_above(b, absolute, args.operand("rtol"));
  } else {
    // A positive `atol` stands alone.
    const View is_alone = b.map(kLt, kWide, {0.0, b.cast(absolute, kWide)});
    spectrum.keep_above(b, absolute, b.map(kWhere, kWide, {is_alone, 0.0, usual_tolerance(a)}));
  }
  return spectrum;
}

}  // namespace

Results inverse(Builder& b, const View& a, DType dtype, bool checks) {
  return run_dense(b, {kSolve, {a}, {{dtype, rows_of(a), rows_of(a)}}, 0, singular_if(checks)});
}

Results solve(Builder& b, const Arguments& args) { return {solution(b, args, true)[0]}; }
Results solve_ex(Builder& b, const Arguments& args) {
  return solution(b, args, args.flag("checkErrors"));
}
Results inv(Builder& b, const Arguments& args) {
  return {inverse(b, squares(args), args.input().dtype, true)[0]};
}
Results inv_ex(Builder& b, const Arguments& args) {
  return inverse(b, squares(args), args.input().dtype, args.flag("checkErrors"));
}

Results solve_triangular(Builder& b, const Arguments& args) {
  if (args.has("upper") == args.has("isUpper")) {
    fail(Status::kInvalidArgument,
         "'upper' is {}; expected it once, as the third argument or as an option",
         args.has("upper") ? "given twice" : "missing");
  }
  const View a = squares(args);
  const Sides sides = sides_of(args, a, false);
  unsigned flags = args.flag("unitriangular") ? Problem::kHasUnitDiagonal : 0;
  if (args.flag(args.has("upper") ? "upper" : "isUpper") == sides.is_left)
    flags |= Problem::kIsUpper;
  return {sides.restored(by_triangle(b, sides.turned(a), sides.columns, a.dtype, flags))};
}

Results cholesky_solve(Builder& b, const Arguments& args) {
  const View factor = squares(args, "factor");
  const Sides sides(factor, args.input(), true, false);
  // Both solves read a triangle of the precision that is handed between them.
  const View wide = b.cast(factor, wide_of(factor.dtype));
  const View lower = args.flag("upper") ? adjoint(b, wide) : wide;
  const View upper = args.flag("upper") ? wide : adjoint(b, wide);
  return {by_triangle(b, upper, by_triangle(b, lower, sides.columns, wide.dtype, 0), factor.dtype,
                      Problem::kIsUpper)};
}

Results lu_solve(Builder& b, const Arguments& args) {
  const View factors = squares(args);
  const View pivots = args.tensor("pivots", {DType::kInt32});
  const Sides sides = sides_of(args, factors, false);
  if (pivots.rank() == 0 || pivots.shape.back() != rows_of(factors)) {
    fail(Status::kShapeMismatch, "'pivots' has shape {}; expected rows of {}", pivots.shape,
         rows_of(factors));
  }
  // x a = other is a^H x^H = other^H.
  const View columns = sides.is_left ? sides.columns : adjoint(b, transposed(sides.columns));
  const unsigned flags = args.flag("adjoint") == sides.is_left ? Problem::kIsAdjoint : 0;
  const View x = run_dense(b, {kLuSolve,
                               {factors, columns, pivots.unsqueeze(pivots.rank() - 1)},
                               {sides.result(factors.dtype)},
                               flags,
                               Status::kSingularMatrix})[0];
  return {sides.is_left ? x : adjoint(b, x)};
}

Results pinv(Builder& b, const Arguments& args) {
  const Spectrum spectrum = spectrum_of(b, args, true);
  View x = spectrum.solve(b, adjoint(b, spectrum.u));
  if (spectrum.tamed.factors) x = b.map(kMul, {x, *spectrum.tamed.factors});
  return {b.cast(x, args.input().dtype)};
}

Results matrix_rank(Builder& b, const Arguments& args) {
  return {spectrum_of(b, args, false).rank(b)};
}

Results lstsq(Builder& b, const Arguments& args) {
  const View a = matrices(args);
  const Sides sides = sides_of(args, a, true);
  Spectrum spectrum(b, a, false, true);
  const bool has_rcond = args.has("rcond") && args.real("rcond") >= 0;
  spectrum.keep_above(b, 0.0, has_rcond ? args.real("rcond") : usual_tolerance(a));
  const Tamed columns(b, sides.columns);
  View x = spectrum.solve(b, product(b, adjoint(b, spectrum.u), columns.matrices, spectrum.dtype));
  View values = spectrum.values;
  if (spectrum.tamed.factors && columns.factors) {
    x = b.map(kMul, {x, b.map(kDiv, {*spectrum.tamed.factors, *columns.factors})});
    values = b.map(kDiv, {values, only_row(*spectrum.tamed.factors)});
  }

  // Each of PyTorch's drivers leaves some results empty.
  const std::string_view driver = args.text("driver");
  const DType real = real_of(a.dtype);
  Results results = {b.cast(sides.restored(x), a.dtype), b.temporary(real, {0}),
                     b.temporary(DType::kInt64, {0}), b.temporary(real, {0})};
  if (driver != "gelsy" && rows_of(a) > columns_of(a)) {
    const View misses =
        b.map(kSub, spectrum.dtype, {product(b, a, x, spectrum.dtype), sides.columns});
    const Dims down = {static_cast<int64_t>(misses.rank()) - 2};
    const View lengths = without_dims(vector_norm(b, misses, 2, down), down);
    results[1] = b.cast(b.map(kMul, {lengths, lengths}), real);
  }
  if (driver != "gels") results[2] = spectrum.rank(b);
  if (driver == "gelsd" || driver == "gelss") results[3] = b.cast(values, real);
  return results;
}

}  // namespace oplane::ops
