#include "lowering/text.h"

#include <algorithm>
#include <cmath>
#include <string>

namespace oplane {

std::string_view trim(std::string_view text) {
  while (!text.empty() && text.front() <= ' ' && text.front() > 0) text.remove_prefix(1);
  while (!text.empty() && text.back() <= ' ' && text.back() > 0) text.remove_suffix(1);
  return text;
}

std::string_view take_until(std::string_view& text, char separator) {
  size_t end = 0;
  for (bool nested = false; end < text.size() && (nested || text[end] != separator); ++end) {
    nested = text[end] == '[' || (nested && text[end] != ']');
  }
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(std::min(end + 1, text.size()));
  return trim(taken);
}

std::optional<int64_t> parse_integer(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.empty()) return std::nullopt;
  int64_t value = 0;
  for (const char digit : text) {
    if (digit < '0' || digit > '9') return std::nullopt;
    value = std::min(value * 10 + (digit - '0'), int64_t{1} << 53);
  }
  return negative ? -value : value;
}

// strtod would add several kilobytes to the download. One operation on two exact doubles rounds
// correctly, which covers 15 digits and powers of ten up to 22. Longer numbers may be an ULP or two
// off.
std::optional<Scalar> parse_scalar(std::string_view text) {
  if (text == "true" || text == "false") return text == "true";
  if (text.ends_with("Infinity")) return text.starts_with('-') ? -HUGE_VAL : HUGE_VAL;
  if (const auto integer = parse_integer(text)) return *integer;

  const std::string_view digits = take_until(text, 'e');
  int64_t exponent = parse_integer(text).value_or(0);
  double value = 0;
  bool is_fraction = false;
  for (const char letter : digits) {
    if (letter >= '0' && letter <= '9') {
      value = value * 10 + (letter - '0');
      exponent -= is_fraction ? 1 : 0;
    } else if (letter == '.') {
      is_fraction = true;
    } else if (letter != '-') {
      return std::nullopt;
    }
  }
  if (digits.empty()) return std::nullopt;
  if (digits[0] == '-') value = -value;
  double scale = 1;
  for (int64_t i = 0; i < std::abs(exponent); ++i) scale *= 10;
  return exponent < 0 ? value / scale : value * scale;
}

std::string abridged(std::string_view text) {
  constexpr size_t kMostShown = 80;
  if (text.size() <= kMostShown) return std::string(text);
  return std::string(text.substr(0, kMostShown)) + "...";
}

}  // namespace oplane
