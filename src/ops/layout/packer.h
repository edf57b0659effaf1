#pragma once

#include <vector>

#include "kernels/kernel.h"

namespace oplane {

// Brings a block of a strided operand into a routine's scratch, row-major and in another dtype.
class Packer {
 public:
  Packer(DType from, DType to, Engine engine);

  bool converts() const { return !hops_.empty(); }
  // A multiple of 16.
  int64_t scratch_bytes(int64_t elements) const;
  // The result starts at `scratch`.
  void pack(size_t rows, size_t columns, const Plane<const std::byte>& from,
            std::byte* scratch) const;

 private:
  ptrdiff_t from_width_;
  size_t widest_;
  CopyFunction gather_;
  std::vector<MapFunction> hops_;
};

}  // namespace oplane
