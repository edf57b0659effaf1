#pragma once

#include <span>

#include "lowering/operator.h"
#include "runtime/request.h"

namespace oplane {

// What the caches know a call by. There are three keys, each the one before it and more words, and
// a planned call is kept under the shortest that settles it.
class CallKey {
 public:
  using Span = std::span<const uint64_t>;

  // The operator, the layouts and the options. It suits a plan whose numbers are variables.
  Span describe(const Operator& op, const Request& request) {
    words_.clear();
    words_.push_back(reinterpret_cast<uintptr_t>(&op));
    request.append_key(words_);
    general_size_ = exact_size_ = words_.size();
    return general();
  }

  // With the numbers, for a plan that depends on their values.
  Span add_numbers(const Request& request) {
    words_.push_back(kNumbersFollow);
    for (const uint64_t number : request.numbers()) words_.push_back(number);
    exact_size_ = words_.size();
    return exact();
  }

  // With where each tensor lies in its storage, which decides a view's bounds and alignment.
  Span add_positions(const Request& request) {
    for (const auto& [handle, tensor] : request.operands()) {
      words_.push_back(static_cast<uint64_t>(tensor->view.offset));
      words_.push_back(static_cast<uint64_t>(tensor->storage.size()));
    }
    return whole();
  }

  Span general() const { return whole().first(general_size_); }
  Span exact() const { return whole().first(exact_size_); }
  Span whole() const { return words_.span(); }

 private:
  // No value's part of a key starts with this, so a number is never taken for one more argument.
  static constexpr uint64_t kNumbersFollow = UINT64_MAX;

  ReusedList<uint64_t> words_;
  size_t general_size_ = 0;
  size_t exact_size_ = 0;
};

}  // namespace oplane
