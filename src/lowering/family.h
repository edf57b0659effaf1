// All that a family of operators is written with. See docs/adding-an-operator.md.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "core/error.h"
#include "lowering/arguments.h"
#include "lowering/builder.h"
#include "lowering/elementwise.h"
#include "lowering/kernel_lookup.h"
#include "lowering/operands.h"
#include "lowering/registry.h"

// Defines the Family `oplane_family_<name>` from a constexpr array of records. C can name it too.
#define OPLANE_FAMILY(name, records)                                 \
  extern "C" constinit const ::OplaneFamily oplane_family_##name = { \
      #name, ::oplane::detail::kLinked<records>}

namespace oplane {

// Values for Operator::on_ai_core.
template <const Primitive& kPrimitive>
bool maps_on_ai_core(DType dtype) {
  const MapKernel* kernel = find_kernel(kPrimitive, dtype);
  if (kernel == nullptr) kernel = find_kernel(kPrimitive, at_least_float(dtype));
  return kernel != nullptr && kernel->ai_core != nullptr;
}

inline bool never_on_ai_core(DType /*dtype*/) { return false; }

template <const DTypeSet& kDTypes>
bool on_ai_core_for(DType dtype) {
  return kDTypes.contains(dtype);
}

// What `composite` takes beside the parts that every record has.
struct Composite {
  DTypeSet dtypes = kAllDTypes;
  Rule rule = Rule::kInput;
  uint8_t max_ulp = 0;
  uint16_t traits = kFunction | kMethod;
  bool (*on_ai_core)(DType) = nullptr;
};

// A record in a few lines. One without a parameter `input` has no method.
constexpr Operator composite(const char* name, const char* signature, Lowering* lower,
                             const char* summary, Composite options = {}) {
  const bool has_input = std::string_view(signature).starts_with("input:");
  return {.name = name,
          .signature = signature,
          .summary = summary,
          .dtypes = options.dtypes,
          .lower = lower,
          .traits = static_cast<uint16_t>(has_input ? options.traits : options.traits & ~kMethod),
          .max_ulp = options.max_ulp,
          .on_ai_core = options.on_ai_core,
          .rule = options.rule};
}

// A smaller module defines OPLANE_ONLY as the names that it wants, in quotes and with commas
// between them. The linker then drops all that only the other records refer to.
static constexpr bool is_asked_for([[maybe_unused]] std::string_view name) {
#ifdef OPLANE_ONLY
  constexpr std::string_view kWanted[] = {OPLANE_ONLY};
  return std::ranges::count(kWanted, name) > 0;
#else
  return true;
#endif
}

namespace detail {

static constexpr bool is_linked(const Operator& op) {
  return (op.has(kView) && !op.has(kOptional)) || op.has(kEssential) || is_asked_for(op.name);
}

// It becomes a JavaScript identifier, to which the in-place form adds an underscore.
constexpr bool has_plain_name(const Operator& op) {
  constexpr std::string_view kCharacters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
  const std::string_view name = op.name;
  return !name.empty() && name.front() > '9' &&
         name.find_first_not_of(kCharacters) == std::string_view::npos;
}

constexpr bool is_complete(const Operator& op) {
  return op.name != nullptr && op.signature != nullptr && op.summary != nullptr;
}

template <const auto& kRecords>
inline constexpr auto kLinked = [] {
  static_assert(std::ranges::all_of(kRecords, is_complete),
                "an operator needs a name, a signature and a summary");
  static_assert(std::ranges::all_of(kRecords, has_plain_name),
                "an operator's name is a letter, and then letters and digits");
  std::array<Operator, std::ranges::count_if(kRecords, is_linked)> linked{};
  std::ranges::copy_if(kRecords, linked.begin(), is_linked);
  return linked;
}();

}  // namespace detail
}  // namespace oplane
