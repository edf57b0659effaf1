#pragma once

#include "executor/executor.h"

namespace oplane {

// The bytes of a storage that a run touches through one slot. A tensor may have moved since phase
// 1, so callers check this before every run.
struct Reach {
  // The slot's first element is `offset` bytes into the storage.
  Reach(const Executor& executor, size_t slot, int64_t offset) : bytes(executor.reach(slot)) {
    bytes.begin += offset;
    bytes.end += offset;
  }

  bool fits(int64_t storage_bytes) const {
    return bytes.empty() || (bytes.begin >= 0 && bytes.end <= storage_bytes);
  }

  ByteRange bytes;
};

}  // namespace oplane
