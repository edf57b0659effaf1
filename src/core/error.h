#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <utility>

#include "core/format.h"

namespace oplane {

// The numbering is part of the C API.
enum class Status : uint8_t {
  kOk,
  kInvalidArgument,
  kUnsupportedDType,
  kShapeMismatch,
  kIndexOutOfRange,
  kOverlap,
  kWorkspaceTooSmall,
  kOutOfMemory,
  kDisposed,
  kBusy,
  kAborted,
  kSingularMatrix,
  kNotPositiveDefinite,
  kNoConvergence,
};

// Every refusal is an Error; the only other exception the library throws is std::bad_alloc.
// The C API and the bindings turn both into a status and a message.
class Error : public std::exception {
 public:
  Error(Status status, std::string message) : status_(status), message_(std::move(message)) {}

  Status status() const { return status_; }
  const char* what() const noexcept override { return message_.c_str(); }

  // Puts the operator's name before the message. The outermost one wins: the user called it.
  void blame(const char* name);

 private:
  Status status_;
  std::string message_;
  size_t prefix_length_ = 0;
};

[[noreturn]] void fail_list(Status status, const char* pattern,
                            std::initializer_list<Printable> arguments);

template <class... Arguments>
[[noreturn, gnu::always_inline]] inline void fail(Status status, const char* pattern,
                                                  const Arguments&... arguments) {
  fail_list(status, pattern, {arguments...});
}

}  // namespace oplane
