#include "fuzz/allowance.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

constexpr size_t kUnlimited = SIZE_MAX;
thread_local size_t bytes_left = kUnlimited;

}  // namespace

oplane::fuzz::Allowance::Allowance(size_t bytes) { bytes_left = bytes; }
oplane::fuzz::Allowance::~Allowance() { bytes_left = kUnlimited; }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
  if (size > bytes_left) return nullptr;
  if (bytes_left != kUnlimited) bytes_left -= size;
  return std::malloc(std::max<size_t>(size, 1));
}

void* operator new(size_t size) {
  void* memory = operator new(size, std::nothrow);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*size*/) noexcept { std::free(memory); }
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
