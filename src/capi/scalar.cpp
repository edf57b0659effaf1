#include "capi/scalar.h"

#include <array>

#include "capi/status.h"
#include "kernels/elementwise/cast.h"

namespace oplane::capi {
namespace {

// One element of dtype `from` as a T, which is the C++ type of `to`.
template <class T>
T widened(const void* element, DType from, DType to) {
  T value;
  kernels::cast_element(element, from, to, &value);
  return value;
}

Scalar read_scalar(const void* element, DType dtype) {
  if (dtype == DType::kBool) return *static_cast<const uint8_t*>(element) != 0;
  if (kSigned.contains(dtype)) return widened<int64_t>(element, dtype, DType::kInt64);
  if (kUnsigned.contains(dtype)) return widened<uint64_t>(element, dtype, DType::kUInt64);
  if (kFloats.contains(dtype)) return widened<double>(element, dtype, DType::kFloat64);
  const auto [real, imag] = widened<std::array<double, 2>>(element, dtype, DType::kComplex128);
  return {real, imag};
}

}  // namespace
}  // namespace oplane::capi

using namespace oplane::capi;

OplaneStatus oplaneCreateScalar(const void* value, OplaneDType dtype, OplaneScalar** scalar) {
  return guarded(__func__, [&] {
    refuse_null(value, "value");
    refuse_null(scalar, "scalar");
    *scalar = new OplaneScalar{read_scalar(value, checked_dtype(dtype))};
  });
}

void oplaneDestroyScalar(OplaneScalar* scalar) { delete scalar; }
