#include <cmath>

#include "lowering/delivery.h"
#include "ops/layout/concatenation.h"
#include "ops/signal/columns.h"
#include "ops/signal/lowerings.h"
#include "ops/signal/rows.h"

namespace oplane::ops {
namespace {

using fourier::Kind;

// The factor that `norm` puts on a transform.
double scale_of(const Arguments& args, bool is_inverse, int64_t length) {
  const std::string_view norm = args.text("norm");
  const auto n = static_cast<double>(length);
  if (norm == "ortho") return 1 / std::sqrt(n);
  return (norm == "backward") == is_inverse ? 1 / n : 1;
}

// The length of a transform without the `option` that sets it.
int64_t natural_length(const View& input, size_t dim, bool gives_reals, const char* option) {
  const int64_t length = gives_reals ? 2 * (input.shape[dim] - 1) : input.shape[dim];
  if (length >= 1) return length;
  fail(Status::kInvalidArgument,
       "'input' has size {} along dimension {}; expected at least {}, or the option '{}'",
       input.shape[dim], dim, gives_reals ? 2 : 1, option);
}

// A Hermitian transform is the real one in the other direction, with its bins conjugated.
Results transform(Builder& b, const Arguments& args, Kind kind, bool is_hermitian = false) {
  const Value input = operand(b, args);
  if (input.rank() == 0) {
    fail(Status::kShapeMismatch, "'input' has shape []; expected at least one dimension");
  }
  const size_t dim = args.dim("dim", input.rank());
  const size_t last = input.rank() - 1;
  const bool gives_reals = kind == Kind::kInverseReal;
  const int64_t length = args.has("n") ? args.integer("n", 1, kMaxElements)
                                       : natural_length(input, dim, gives_reals, "n");
  const double scale =
      scale_of(args, (gives_reals || kind == Kind::kInverse) != is_hermitian, length);
  const View rows = (is_hermitian ? input.conj() : input).move_dim(dim, last);
  Value result(b, fourier::transformed(b, rows, kind, length, scale));
  if (is_hermitian) result = result.conj();
  const DType dtype = delivered_dtype(args, fourier::result_dtype(input.dtype, !gives_reals));
  return {b.cast(result.move_dim(last, dim), dtype)};
}

// Over several dimensions. A real transform is along the last of them.
Results transform_all(Builder& b, const Arguments& args, Kind kind) {
  View x = of_rank(args, args.has("dim") && !args.ints("dim").empty() ? 1 : 0);
  const bool is_real = kind == Kind::kForwardReal || kind == Kind::kInverseReal;
  const bool is_inverse = kind == Kind::kInverse || kind == Kind::kInverseReal;
  Dims dims = Dims::ascending(x.rank());
  while (args.has("s") && dims.size() > args.ints("s").size()) dims.erase(0);
  if (args.has("dim")) dims = args.dims("dim", x.rank());
  Dims lengths = args.has("s") ? args.ints("s") : Dims::filled(dims.size(), -1);
  if (is_real && dims.empty())
    fail(Status::kInvalidArgument, "'dim' is []; expected at least one dimension");
  if (lengths.size() != dims.size()) {
    fail(Status::kInvalidArgument, "'s' is {} for dimensions {}; expected a length for each",
         lengths, dims);
  }
  const DType dtype = fourier::result_dtype(x.dtype, kind != Kind::kInverseReal);
  if (dims.empty()) return {b.cast(x, dtype)};
  const size_t last = dims.size() - 1;
  for (size_t i = 0; i <= last; ++i) {
    const bool is_halved = i == last && kind == Kind::kInverseReal;
    if (lengths[i] == -1)
      lengths[i] = natural_length(x, static_cast<size_t>(dims[i]), is_halved, "s");
    if (lengths[i] < 1 || lengths[i] > kMaxElements) {
      fail(Status::kInvalidArgument, "'s' has {}; expected -1, or 1 to {}", lengths[i],
           kMaxElements);
    }
  }

  // Each dimension takes its own share of the factor, so that no pass leaves the result's range.
  const auto along = [&](size_t i) {
    const Kind complex = is_inverse ? Kind::kInverse : Kind::kForward;
    const double scale = scale_of(args, is_inverse, lengths[i]);
    x = fourier::transformed_along(b, x, static_cast<size_t>(dims[i]), i == last ? kind : complex,
                                   lengths[i], scale);
  };
  if (kind != Kind::kInverseReal) along(last);
  for (size_t i = 0; i < last; ++i) along(i);
  if (kind == Kind::kInverseReal) along(last);
  return {b.cast(x, delivered_dtype(args, dtype))};
}

Results frequencies(Builder& b, const Arguments& args, bool is_real) {
  const DType dtype = accepted_dtype(b, args, conventions.default_float);
  const int64_t n = args.integer("n", 0, kMaxElements);
  const auto length = static_cast<double>(n);
  const Value bins = Value::positions(b, is_real ? n / 2 + 1 : n).to(DType::kFloat64);
  return result_in(dtype, (is_real ? bins : bins.unless(bins >= length / 2, bins - length)) /
                              length / args.real("d"));
}

Results shifted(Builder& b, const Arguments& args, bool is_inverse) {
  const View input = args.input();
  Dims shifts = Dims::filled(input.rank(), 0);
  for (const int64_t dim : args.has("dim") ? args.dims("dim", of_rank(args, 1).rank())
                                           : Dims::ascending(input.rank())) {
    const int64_t size = input.shape[static_cast<size_t>(dim)];
    shifts[static_cast<size_t>(dim)] = size > 1 ? (size + (is_inverse ? 1 : 0)) / 2 : 0;
  }
  return {rolled(b, input, shifts)};
}

}  // namespace

Results hfft(Builder& b, const Arguments& args) {
  return transform(b, args, Kind::kInverseReal, true);
}
Results ihfft(Builder& b, const Arguments& args) {
  return transform(b, args, Kind::kForwardReal, true);
}

Results fftn(Builder& b, const Arguments& args) { return transform_all(b, args, Kind::kForward); }
Results ifftn(Builder& b, const Arguments& args) { return transform_all(b, args, Kind::kInverse); }
Results rfftn(Builder& b, const Arguments& args) {
  return transform_all(b, args, Kind::kForwardReal);
}
Results irfftn(Builder& b, const Arguments& args) {
  return transform_all(b, args, Kind::kInverseReal);
}

Results fftfreq(Builder& b, const Arguments& args) { return frequencies(b, args, false); }
Results rfftfreq(Builder& b, const Arguments& args) { return frequencies(b, args, true); }
Results fftshift(Builder& b, const Arguments& args) { return shifted(b, args, false); }
Results ifftshift(Builder& b, const Arguments& args) { return shifted(b, args, true); }

Results fft(Builder& b, const Arguments& args) { return transform(b, args, Kind::kForward); }

Results ifft(Builder& b, const Arguments& args) { return transform(b, args, Kind::kInverse); }

Results rfft(Builder& b, const Arguments& args) { return transform(b, args, Kind::kForwardReal); }

Results irfft(Builder& b, const Arguments& args) { return transform(b, args, Kind::kInverseReal); }

}  // namespace oplane::ops
