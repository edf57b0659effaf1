#include "capi/status.h"

#include <cstdio>

namespace oplane::capi {
namespace {

static_assert(OPLANE_OUT_OF_MEMORY == static_cast<int>(Status::kOutOfMemory));
static_assert(OPLANE_NO_CONVERGENCE == static_cast<int>(Status::kNoConvergence));
static_assert(OPLANE_COMPLEX128 == static_cast<int>(DType::kComplex128));

// Of a fixed size, so that running out of memory can be reported too.
thread_local char last_error[1024];

// Rethrows anything but an Error, and may itself run out of memory.
OplaneStatus report_error(const char* caller) {
  try {
    throw;
  } catch (Error& error) {
    error.blame(caller);
    std::snprintf(last_error, sizeof last_error, "%s", error.what());
    return static_cast<OplaneStatus>(error.status());
  }
}

}  // namespace

OplaneStatus report_exception(const char* caller) noexcept {
  try {
    return report_error(caller);
  } catch (...) {
    // std::bad_alloc, or a container's std::length_error.
    std::snprintf(last_error, sizeof last_error, "%s: out of memory", caller);
    return OPLANE_OUT_OF_MEMORY;
  }
}

DType checked_dtype(OplaneDType dtype) {
  if (dtype < OPLANE_BOOL || dtype > OPLANE_COMPLEX128) {
    fail(Status::kUnsupportedDType, "'dtype' is {}; expected an OplaneDType, from 0 to {}", dtype,
         kDTypeCount - 1);
  }
  return static_cast<DType>(dtype);
}

}  // namespace oplane::capi

const char* oplaneGetLastError(void) { return oplane::capi::last_error; }
