#pragma once

#include <array>
#include <memory>
#include <span>

#include "runtime/eager/planned_call.h"

namespace oplane {

// Recently used calls, bounded in count and in bytes.
class CallCache {
 public:
  PlannedCall* find(std::span<const uint64_t> key);
  // Drops a call that is too large to keep.
  void insert(std::unique_ptr<PlannedCall> call) noexcept;

 private:
  static constexpr size_t kCapacity = 512;
  static constexpr size_t kMaxBytes = 4 << 20;
  static constexpr size_t kBucketBits = 10;

  struct Entry {
    std::unique_ptr<PlannedCall> call;
    // Since the hand last came by.
    bool was_used = false;
    Entry* next = nullptr;
  };

  Entry*& bucket_of(std::span<const uint64_t> key);
  // A hand goes round the entries, and empties the first that is not in use.
  Entry& vacate_next();
  void evict(Entry& entry);

  std::array<Entry, kCapacity> entries_;
  std::array<Entry*, size_t{1} << kBucketBits> buckets_{};
  size_t hand_ = 0;
  size_t bytes_ = 0;
};

}  // namespace oplane
