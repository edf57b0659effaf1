#include "lowering/variables.h"

#include <array>
#include <bit>
#include <cmath>

#include "executor/executor.h"
#include "kernels/elementwise/cast.h"

namespace oplane {

void Origin::fix() const {
  if (variables != nullptr) variables->are_fixed_ = true;
}

void Origin::use(DType precision, const std::optional<View>& constant) const {
  if (variables != nullptr) variables->uses_.push_back({number, precision, constant});
}

Origin Variables::add(const Scalar& number) {
  are_fixed_ |= std::isnan(number.real());
  dtypes_.push_back(number.dtype());
  return {this, dtypes_.size() - 1};
}

bool Variables::assign(std::span<const uint64_t> numbers, Executor& executor) const {
  const auto value_of = [&](const Use& use) {
    const uint64_t bits = numbers[use.number];
    return dtypes_[use.number] == DType::kInt64 ? Scalar(std::bit_cast<int64_t>(bits))
                                                : Scalar(std::bit_cast<double>(bits));
  };
  for (const Use& use : uses_) {
    const Scalar value = value_of(use);
    if (std::isnan(value.real()) || !value.fits(use.precision)) return false;
  }
  for (const Use& use : uses_) {
    if (!use.constant) continue;
    write_rounded(value_of(use), use.precision, use.constant->dtype,
                  executor.contents_of(*use.constant));
  }
  return true;
}

void write_rounded(const Scalar& value, DType precision, DType dtype, std::byte* element) {
  std::array<std::byte, kMaxWidth> rounded{};
  kernels::cast_element(value.bytes(), value.dtype(), precision, rounded.data());
  kernels::cast_element(rounded.data(), precision, dtype, element);
}

}  // namespace oplane
