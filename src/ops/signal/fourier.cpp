#include <cmath>

#include "lowering/delivery.h"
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

Results transform(Builder& b, const Arguments& args, Kind kind) {
  const View input = args.input();
  if (input.rank() == 0) {
    fail(Status::kShapeMismatch, "'input' has shape []; expected at least one dimension");
  }
  const size_t dim = args.dim("dim", input.rank());
  const size_t last = input.rank() - 1;
  const bool gives_reals = kind == Kind::kInverseReal;
  const int64_t natural = gives_reals ? 2 * (input.shape[dim] - 1) : input.shape[dim];
  const int64_t length = args.has("n") ? args.integer("n", 1, kMaxElements) : natural;
  if (length < 1) {
    fail(Status::kInvalidArgument,
         "'input' has size {} along dimension {}; expected at least {}, or the option 'n'",
         input.shape[dim], dim, gives_reals ? 2 : 1);
  }
  const double scale = scale_of(args, gives_reals || kind == Kind::kInverse, length);
  const View result = fourier::transformed(b, input.move_dim(dim, last), kind, length, scale);
  const DType dtype = delivered_dtype(args, fourier::result_dtype(input.dtype, !gives_reals));
  return {b.cast(result.move_dim(last, dim), dtype)};
}

}  // namespace

Results fft(Builder& b, const Arguments& args) { return transform(b, args, Kind::kForward); }

Results ifft(Builder& b, const Arguments& args) { return transform(b, args, Kind::kInverse); }

Results rfft(Builder& b, const Arguments& args) { return transform(b, args, Kind::kForwardReal); }

Results irfft(Builder& b, const Arguments& args) { return transform(b, args, Kind::kInverseReal); }

}  // namespace oplane::ops
