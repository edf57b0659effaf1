// Both engines store every value and advance only past the selected ones, so that a random mask
// costs no mispredicted branches. They stop doing so where a stray store would outlive the call.
#include "kernels/index/compact.h"

#include <array>
#include <bit>

#include "kernels/element.h"
#include "kernels/unroll.h"

namespace oplane::kernels {
namespace {

template <size_t Width>
size_t compact_scalars(size_t n, const std::byte* values, const std::byte* mask,
                       std::byte* out) noexcept {
  while (n != 0 && mask[n - 1] == std::byte{0}) --n;
  size_t count = 0;
  for (size_t i = 0; i < n; ++i) {
    std::memcpy(out + count * Width, values + i * Width, Width);
    count += mask[i] != std::byte{0} ? 1 : 0;
  }
  return count;
}

constexpr size_t kGroup = 4;

// For each choice among a group of elements, the swizzle that brings the chosen to the front.
template <size_t Width>
alignas(simd::kVectorBytes) constexpr auto kPackings = [] {
  std::array<std::array<uint8_t, simd::kVectorBytes>, 1U << kGroup> packings{};
  for (size_t choice = 0; choice < packings.size(); ++choice) {
    size_t next = 0;
    for (size_t byte = 0; byte < kGroup * Width; ++byte) {
      if ((choice >> (byte / Width) & 1) != 0)
        packings[choice][next++] = static_cast<uint8_t>(byte);
    }
  }
  return packings;
}();

// Writes up to a whole group, and returns the end of the chosen elements.
template <size_t Width>
std::byte* pack_group(const std::byte* values, uint32_t choice, std::byte* out) {
  if constexpr (kGroup * Width <= simd::kVectorBytes) {
    const auto packed = swizzle(Vec<uint8_t>::load_low<kGroup * Width>(values),
                                Vec<uint8_t>::load(kPackings<Width>[choice].data()));
    std::memcpy(out, &packed, kGroup * Width);
    return out + static_cast<size_t>(std::popcount(choice)) * Width;
  } else {
    unrolled<kGroup>([&](size_t i) {
      std::memcpy(out, values + i * Width, Width);
      out += (choice >> i & 1) * Width;
    });
    return out;
  }
}

uint32_t choices_at(const std::byte* mask) { return bitmask(Element<bool>::load_vector(mask)); }

// The start of the last batches, which between them select a group, or else zero.
size_t start_of_last_group(size_t whole_batches_end, const std::byte* mask) {
  size_t start = whole_batches_end;
  for (size_t selected = 0; start != 0 && selected < kGroup;) {
    start -= kBatch;
    selected += static_cast<size_t>(std::popcount(choices_at(mask + start)));
  }
  return start;
}

template <size_t Width>
size_t compact_vectors(size_t n, const std::byte* values, const std::byte* mask,
                       std::byte* out) noexcept {
  const size_t whole = n - n % kBatch;
  const size_t careless = start_of_last_group(whole, mask);
  std::byte* next = out;
  size_t i = 0;
  for (; i < careless; i += kBatch) {
    const uint32_t choices = choices_at(mask + i);
    const std::byte* batch = values + i * Width;
    unrolled<kBatch / kGroup>([&](size_t group) {
      next =
          pack_group<Width>(batch + group * kGroup * Width, choices >> group * kGroup & 15, next);
    });
  }
  for (; i < whole; i += kBatch) {
    for (uint32_t left = choices_at(mask + i); left != 0; left &= left - 1, next += Width) {
      std::memcpy(next, values + (i + static_cast<size_t>(std::countr_zero(left))) * Width, Width);
    }
  }
  return static_cast<size_t>(next - out) / Width +
         compact_scalars<Width>(n - whole, values + whole * Width, mask + whole, next);
}

}  // namespace

CompactFunction compact(size_t width, Engine engine) {
  static constexpr std::array kVector = {compact_vectors<1>, compact_vectors<2>, compact_vectors<4>,
                                         compact_vectors<8>, compact_vectors<16>};
  static constexpr std::array kScalar = {compact_scalars<1>, compact_scalars<2>, compact_scalars<4>,
                                         compact_scalars<8>, compact_scalars<16>};
  return (engine == Engine::kAiCore ? kVector
                                    : kScalar)[static_cast<size_t>(std::countr_zero(width))];
}

}  // namespace oplane::kernels
