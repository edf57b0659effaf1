#include "core/error.h"

namespace oplane {

void Error::blame(const char* name) {
  const size_t length = message_.size() - prefix_length_;
  message_ = format("{}: {}", name, message_.c_str() + prefix_length_);
  prefix_length_ = message_.size() - length;
}

void fail_list(Status status, const char* pattern, std::initializer_list<Printable> arguments) {
  throw Error(status, format_list(pattern, arguments));
}

}  // namespace oplane
