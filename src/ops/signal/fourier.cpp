#include <cmath>

#include "ops/family.h"
#include "ops/signal/rows.h"

namespace oplane::families {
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
  return {b.cast(result.move_dim(last, dim), fourier::result_dtype(input.dtype, !gives_reals))};
}

template <Kind kKind>
Results lower(Builder& b, const Arguments& args) {
  return transform(b, args, kKind);
}

constexpr const char* kSignature =
    "input: Tensor, *, n?: Int, dim: Int = -1, norm: 'backward'|'forward'|'ortho' = 'backward' "
    "-> Tensor";

constexpr Operator kOperators[] = {
    {"fft", kSignature, "The discrete Fourier transform, of any length.", kAllDTypes,
     lower<Kind::kForward>, kFunction | kMethod, fourier::kMaxUlp},
    {"ifft", kSignature, "The inverse of fft.", kAllDTypes, lower<Kind::kInverse>,
     kFunction | kMethod, fourier::kMaxUlp},
    {"rfft", kSignature, "The Fourier transform of real numbers, without negative frequencies.",
     kReals, lower<Kind::kForwardReal>, kFunction | kMethod, fourier::kMaxUlp},
    {"irfft", kSignature, "The inverse of rfft. An odd length needs n.", kAllDTypes,
     lower<Kind::kInverseReal>, kFunction | kMethod, fourier::kMaxUlp},
};

}  // namespace

constinit const Family kFourier = kOperators;

}  // namespace oplane::families
