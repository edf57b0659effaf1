#include "runtime/eager/call_cache.h"

#include <bit>
#include <utility>

namespace oplane {
namespace {

// A loop, since memcmp compares bytes.
bool same_key(std::span<const uint64_t> a, std::span<const uint64_t> b) {
  if (a.size() != b.size()) return false;
  uint64_t difference = 0;
  for (size_t i = 0; i < a.size(); ++i) difference |= a[i] ^ b[i];
  return difference == 0;
}

}  // namespace

CallCache::Entry*& CallCache::bucket_of(std::span<const uint64_t> key) {
  constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  uint64_t hash = 0;
  for (const uint64_t word : key) hash = std::rotl(hash, 11) + word;
  return buckets_[hash * kGoldenRatio >> (64 - kBucketBits)];
}

PlannedCall* CallCache::find(std::span<const uint64_t> key) {
  for (Entry* entry = bucket_of(key); entry != nullptr; entry = entry->next) {
    if (!same_key(entry->call->key, key)) continue;
    entry->was_used = true;
    return entry->call.get();
  }
  return nullptr;
}

void CallCache::insert(std::unique_ptr<PlannedCall> call) noexcept {
  if (call->bytes > kMaxBytes / 2) return;
  while (bytes_ + call->bytes > kMaxBytes) vacate_next();
  Entry& entry = vacate_next();

  bytes_ += call->bytes;
  Entry*& bucket = bucket_of(call->key);
  entry = {std::move(call), /*was_used=*/false, bucket};
  bucket = &entry;
}

CallCache::Entry& CallCache::vacate_next() {
  while (true) {
    Entry& entry = entries_[hand_++ % kCapacity];
    if (std::exchange(entry.was_used, false)) continue;
    if (entry.call) evict(entry);
    return entry;
  }
}

void CallCache::evict(Entry& entry) {
  Entry** link = &bucket_of(entry.call->key);
  while (*link != &entry) link = &(*link)->next;
  *link = entry.next;
  bytes_ -= entry.call->bytes;
  entry = {};
}

}  // namespace oplane
