#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "executor/executor.h"

namespace oplane {

// What phase 1 of an eager call found. It holds no tensor, and serves any with the same layouts.
struct PlannedCall {
  struct Result {
    // The operand whose storage it shares, if it is not one of the executor's results.
    std::optional<size_t> operand;
    // Its offset counts from that operand's first element.
    View view;
  };

  std::vector<uint64_t> key;
  Executor executor;
  std::vector<Result> results;
  // An estimate of the memory it holds.
  size_t bytes = 0;
};

// The most recently used calls, bounded in count and in bytes.
class CallCache {
 public:
  PlannedCall* find(const std::vector<uint64_t>& key);
  // Drops a call that is too large to keep.
  void insert(std::unique_ptr<PlannedCall> call) noexcept;

 private:
  static constexpr size_t kCapacity = 512;
  static constexpr size_t kMaxBytes = 4 << 20;
  static constexpr size_t kBucketBits = 10;

  struct Entry {
    std::unique_ptr<PlannedCall> call;
    uint64_t last_use = 0;
    Entry* next = nullptr;
  };

  Entry*& bucket_of(const std::vector<uint64_t>& key);
  void evict(Entry& entry);

  std::array<Entry, kCapacity> entries_;
  std::array<Entry*, size_t{1} << kBucketBits> buckets_{};
  uint64_t clock_ = 0;
  size_t bytes_ = 0;
};

}  // namespace oplane
