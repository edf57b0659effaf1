#pragma once

#include <cstddef>

namespace oplane::fuzz {

// While one exists, `new` on this thread throws once it has handed out `bytes` in all. That bounds
// the tables that phase 1 builds for vast sizes, and a small one makes any allocation fail.
class Allowance {
 public:
  static constexpr size_t kAmple = 8 << 20;

  explicit Allowance(size_t bytes = kAmple);
  Allowance(const Allowance&) = delete;
  Allowance& operator=(const Allowance&) = delete;
  ~Allowance();
};

}  // namespace oplane::fuzz
