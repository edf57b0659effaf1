#include "runtime/handle_table.h"

#include <utility>

namespace oplane {
namespace {

// Each handle costs the host memory too, and a JavaScript engine that runs out ends the process.
constexpr size_t kMostHandles = 1 << 22;

}  // namespace

void Places::add_spare() {
  if (size_ == kMostHandles) {
    fail(Status::kOutOfMemory,
         "{} handles are alive; dispose of those that are no longer needed, or make them inside a "
         "scope",
         kMostHandles);
  }
  auto place = std::make_unique_for_overwrite<std::byte[]>(place_bytes_);
  if (first_vacant_ == 0) {
    slots_.emplace_back();
    first_vacant_ = last();
  }
  Slot& slot = slots_[first_vacant_ - 1];
  slot.place = std::move(place);
  first_spare_ = std::exchange(first_vacant_, std::exchange(slot.next, 0));
  spares_ = 1;
}

void Places::vacate(Handle handle) noexcept {
  slots_[handle - 1] = {nullptr, std::exchange(first_vacant_, handle)};
}

void Places::free_spares() noexcept {
  // As they are whenever `slots_` is growing, which must not be disturbed.
  if (size_ == slots_.size()) return;

  first_spare_ = first_vacant_ = 0;
  spares_ = 0;
  while (!slots_.empty() && !contains(last())) slots_.pop_back();
  for (Handle handle = last(); handle > 0; --handle) {
    if (!contains(handle)) vacate(handle);
  }
  if (slots_.size() <= slots_.capacity() / 4) slots_.shrink_to_fit();
}

}  // namespace oplane
