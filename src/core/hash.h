#pragma once

#include <cstdint>

namespace oplane {

// `hash` with one more word in it.
constexpr uint64_t mixed(uint64_t hash, uint64_t word) {
  constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  hash = ((hash ^ word) + 1) * kGoldenRatio;
  return hash ^ (hash >> 32);
}

}  // namespace oplane
