// How the host writes a call's arguments into memory (js/src/bridge/request.ts).
#pragma once

#include <cstdint>
#include <cstring>
#include <span>

#include "core/error.h"

namespace oplane::wire {

// A value is a word that holds its tag and, above that, the number of words that follow it.
enum class Tag : uint8_t {
  kTensor,  // A handle.
  kTarget,  // A handle: the input of an in-place call.
  kOut,     // A handle, after all the arguments.
  kAbsent,
  kBool,
  kNumber,  // An int64 that the host holds as a float.
  kInt64,
  kUInt64,
  kFloat64,
  kComplex128,
  kText,  // A character per word.
  kList,  // The number of values that make it up, which come next.
};

using Words = std::span<const uint32_t>;

inline constexpr uint32_t kTagBits = 8;

struct Item {
  Tag tag;
  Words payload;

  bool is_tensor() const { return tag <= Tag::kOut; }
  bool is_number() const { return tag == Tag::kNumber || tag == Tag::kFloat64; }

  template <class T>
  T get(size_t index = 0) const {
    T value;
    std::memcpy(&value, payload.data() + index * sizeof(T) / sizeof(uint32_t), sizeof(T));
    return value;
  }
};

// Removes the first value from `words`.
inline Item take(Words& words) {
  const size_t length = words.empty() ? 0 : words[0] >> kTagBits;
  if (length >= words.size()) fail(Status::kInvalidArgument, "the arguments changed while read");
  const Item value{static_cast<Tag>(words[0]), words.subspan(1, length)};
  words = words.subspan(1 + length);
  return value;
}

}  // namespace oplane::wire
