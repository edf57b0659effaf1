#pragma once

#include <array>
#include <memory>
#include <span>

#include "runtime/eager/planned_call.h"

namespace oplane {

// Recently used calls, bounded in count and in bytes. Of the calls that take over half of the
// budget, the latest two are kept beside it: planning a long transform takes longer than running
// it, and its inverse often follows.
class CallCache {
 public:
  explicit CallCache(size_t budget) : budget_(budget) {}

  PlannedCall* find(std::span<const uint64_t> key);
  void insert(std::unique_ptr<PlannedCall> call) noexcept;
  // For a call in the cache whose size has changed.
  void recount(const PlannedCall& call) noexcept;
  // Forgets all calls but that one, which may be null.
  void keep_only(const PlannedCall* call) noexcept;
  size_t bytes() const { return bytes_ + oversized_bytes_; }

 private:
  static constexpr size_t kCapacity = 512;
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
  std::unique_ptr<PlannedCall> evict(Entry& entry);

  size_t budget_;
  std::array<Entry, kCapacity> entries_;
  std::array<Entry*, size_t{1} << kBucketBits> buckets_{};
  size_t hand_ = 0;
  // Of all entries but the oversized ones.
  size_t bytes_ = 0;
  size_t oversized_bytes_ = 0;
  // The later first. Either may be null.
  std::array<Entry*, 2> oversized_{};
};

}  // namespace oplane
