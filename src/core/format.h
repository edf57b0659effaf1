#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "core/dtype.h"

namespace oplane {

class Dims;

// A borrowed argument of `format`. Erasing its type keeps each message's call site a few bytes.
class Printable {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  Printable(const char* text) : kind_(Kind::kText), pointer_(text) {}
  Printable(const std::string& text) : Printable(text.c_str()) {}
  Printable(const std::string_view& text) : kind_(Kind::kTextView), pointer_(&text) {}
  Printable(DType dtype) : Printable(name_of(dtype)) {}
  Printable(const DTypeSet& dtypes) : kind_(Kind::kDTypes), pointer_(&dtypes) {}
  Printable(const Dims& dims) : kind_(Kind::kDims), pointer_(&dims) {}
  Printable(double real) : kind_(Kind::kReal), real_(real) {}
  template <std::integral T>
  Printable(T integer)
      : kind_(std::signed_integral<T> ? Kind::kSigned : Kind::kUnsigned),
        bits_(static_cast<uint64_t>(integer)) {}
  // NOLINTEND(google-explicit-constructor)

  void append_to(std::string& text) const;

 private:
  enum class Kind : uint8_t { kText, kTextView, kDTypes, kDims, kReal, kSigned, kUnsigned };

  Kind kind_;
  union {
    const void* pointer_;
    double real_;
    uint64_t bits_;
  };
};

// Replaces each "{}" in `pattern` by the next argument.
std::string format_list(const char* pattern, std::initializer_list<Printable> arguments);

template <class... Arguments>
[[gnu::always_inline]] inline std::string format(const char* pattern,
                                                 const Arguments&... arguments) {
  return format_list(pattern, {arguments...});
}

// Non-finite values are spelled as in JavaScript, where most messages are read.
std::string text_of(double value);

// Appends `item` to a list that is being written.
void append_item(std::string& list, const Printable& item, const char* separator = ", ");

}  // namespace oplane
