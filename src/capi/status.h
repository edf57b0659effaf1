// The border between C and C++: exceptions stop here, and pointers are checked here.
#pragma once

#include <oplane.h>

#include <cstdint>
#include <span>
#include <string_view>

#include "core/error.h"

namespace oplane::capi {

// Keeps the message of the exception being handled for oplaneGetLastError, and gives its status.
OplaneStatus report_exception(const char* caller) noexcept;

template <class Body>
OplaneStatus guarded(const char* caller, const Body& body) noexcept {
  try {
    body();
    return OPLANE_OK;
  } catch (...) {
    return report_exception(caller);
  }
}

template <class T>
void refuse_null(T* pointer, std::string_view name) {
  if (pointer == nullptr) fail(Status::kInvalidArgument, "'{}' is null; expected a pointer", name);
}

template <class T>
T& required(T* pointer, std::string_view name) {
  refuse_null(pointer, name);
  return *pointer;
}

// An array that may be null if it is empty.
template <class T>
std::span<T> required_array(T* items, size_t count, std::string_view name) {
  if (count > 0) refuse_null(items, name);
  if (count > PTRDIFF_MAX / sizeof(T[1])) {
    fail(Status::kInvalidArgument, "'{}' has length {}; expected one that fits in memory", name,
         count);
  }
  return {items, count};
}

DType checked_dtype(OplaneDType dtype);

}  // namespace oplane::capi
