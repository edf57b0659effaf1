#include "executor/emit/assembly.h"

#include <bit>

namespace oplane {
namespace {

constexpr uint8_t kWord = 0x7F;
constexpr uint8_t kVector = 0x7B;

uint8_t plus_log2(uint8_t opcode, size_t size) {
  return static_cast<uint8_t>(opcode + std::countr_zero(size));
}

}  // namespace

Assembly& Assembly::bytes(std::initializer_list<uint8_t> values) {
  for (const uint8_t value : values) bytes_.push_back(value);
  return *this;
}

Assembly& Assembly::append(const Assembly& other) {
  for (const uint8_t value : other.bytes_) bytes_.push_back(value);
  return *this;
}

Assembly& Assembly::number(size_t value) {
  for (; value >= 0x80; value >>= 7) bytes_.push_back(static_cast<uint8_t>(value | 0x80));
  return bytes({static_cast<uint8_t>(value)});
}

Assembly& Assembly::constant(size_t value) {
  bytes({0x41}).number(value);
  // The top bit of the last seven would be read as a sign.
  if ((bytes_.back() & 0x40) == 0) return *this;
  bytes_.back() |= 0x80;
  return bytes({0});
}

Assembly& Assembly::load_vector(size_t size, size_t offset) {
  constexpr uint8_t kLoad = 0x00;
  constexpr uint8_t kLoad8Splat = 0x07;
  return simd(size == 16 ? kLoad : plus_log2(kLoad8Splat, size)).bytes({0}).number(offset);
}

Assembly& Assembly::store_vector(size_t size, size_t offset) {
  constexpr uint8_t kStore = 0x0B;
  constexpr uint8_t kStore8Lane = 0x58;
  if (size == 16) return simd(kStore).bytes({0}).number(offset);
  return simd(plus_log2(kStore8Lane, size)).bytes({0}).number(offset).bytes({0});
}

std::vector<uint8_t> Assembly::module(size_t words, size_t vectors, bool has_shared_memory) const {
  const uint8_t limits = has_shared_memory ? 3 : 1;
  Assembly function;
  function.bytes({2}).number(words).bytes({kWord}).number(vectors).bytes({kVector});
  function.append(*this).bytes({0x0B});
  Assembly module;
  module.bytes({0, 'a', 's', 'm', 1, 0, 0, 0})
      .bytes({1, 7, 1, 0x60, 3, kWord, kWord, kWord, 0})               // Its type.
      .bytes({2, 11, 1, 1, 'm', 1, 'm', 2, limits, 0, 0x80, 0x80, 4})  // Up to 65,536 pages.
      .bytes({3, 2, 1, 0})                                             // One function,
      .bytes({7, 8, 1, 4, 'l', 'o', 'o', 'p', 0, 0})                   // exported,
      .bytes({10})                                                     // and its code.
      .append_sized(Assembly().bytes({1}).append_sized(function));
  return std::move(module.bytes_);
}

}  // namespace oplane
