// Parsing for signatures and index expressions.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/scalar.h"

namespace oplane {

std::string_view trim(std::string_view text);

// Removes everything up to the first `separator` outside square brackets, or else everything, and
// returns it trimmed, without the separator.
std::string_view take_until(std::string_view& text, char separator);

// Decimal, with an optional sign. Magnitudes saturate at 2^53.
std::optional<int64_t> parse_integer(std::string_view text);

// An integer, true, false, Infinity, or a decimal such as 0.5 or 1e-8.
std::optional<Scalar> parse_scalar(std::string_view text);

// The start of a caller's text, for a message.
std::string abridged(std::string_view text);

}  // namespace oplane
