// Arguments for a call by name. Those without a `name` are positional.
#pragma once

#include <oplane.h>

#include <vector>

namespace oplane::capi_test {

using ArgumentList = std::vector<OplaneArgument>;
using Outs = std::vector<OplaneTensor*>;

inline OplaneArgument tensor(const OplaneTensor* value, const char* name = nullptr) {
  return {name, OPLANE_ARGUMENT_TENSOR, {.tensor = value}, 0};
}

inline OplaneArgument tensors(const OplaneTensor* const* values, size_t count, const char* name) {
  return {name, OPLANE_ARGUMENT_TENSORS, {.tensors = values}, count};
}

inline OplaneArgument integer(int64_t value, const char* name = nullptr) {
  return {name, OPLANE_ARGUMENT_INT, {.integer = value}, 0};
}

inline OplaneArgument integers(const int64_t* values, size_t count) {
  return {nullptr, OPLANE_ARGUMENT_INTS, {.integers = values}, count};
}

inline OplaneArgument text(const char* value, const char* name = nullptr) {
  return {name, OPLANE_ARGUMENT_STRING, {.string = value}, 0};
}

inline OplaneArgument dtype(OplaneDType value, const char* name = nullptr) {
  return {name, OPLANE_ARGUMENT_DTYPE, {.dtype = value}, 0};
}

}  // namespace oplane::capi_test
