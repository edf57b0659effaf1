#include "runtime/eager/call_cache.h"

#include <bit>
#include <utility>

#include "core/cold.h"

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

OPLANE_COLD void CallCache::insert(std::unique_ptr<PlannedCall> call) noexcept {
  const size_t bytes = call->counted_bytes = call->bytes();
  Entry& entry = vacate_next();
  if (bytes > budget_ / 2) {
    if (oversized_[1] != nullptr) evict(*oversized_[1]);
    oversized_ = {&entry, oversized_[0]};
    oversized_bytes_ += bytes;
  } else {
    while (bytes > budget_ - bytes_) vacate_next();
    bytes_ += bytes;
  }
  Entry*& bucket = bucket_of(call->key);
  entry = {std::move(call), /*was_used=*/false, bucket};
  bucket = &entry;
}

OPLANE_COLD void CallCache::recount(const PlannedCall& call) noexcept {
  Entry* entry = bucket_of(call.key);
  while (entry->call.get() != &call) entry = entry->next;
  insert(evict(*entry));
}

OPLANE_COLD void CallCache::keep_only(const PlannedCall* call) noexcept {
  for (Entry& entry : entries_) {
    if (entry.call && entry.call.get() != call) evict(entry);
  }
}

OPLANE_COLD CallCache::Entry& CallCache::vacate_next() {
  while (true) {
    Entry& entry = entries_[hand_++ % kCapacity];
    if (std::exchange(entry.was_used, false)) continue;
    if (entry.call) evict(entry);
    return entry;
  }
}

OPLANE_COLD std::unique_ptr<PlannedCall> CallCache::evict(Entry& entry) {
  Entry** link = &bucket_of(entry.call->key);
  while (*link != &entry) link = &(*link)->next;
  *link = entry.next;
  if (&entry == oversized_[0] || &entry == oversized_[1]) {
    oversized_ = {oversized_[&entry == oversized_[0] ? 1 : 0], nullptr};
    oversized_bytes_ -= entry.call->counted_bytes;
  } else {
    bytes_ -= entry.call->counted_bytes;
  }
  return std::exchange(entry, {}).call;
}

}  // namespace oplane
