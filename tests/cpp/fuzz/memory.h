#pragma once

#include <cstdlib>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "fuzz/tensors.h"

namespace oplane::fuzz {

// Numbers at which formulas change their course.
inline constexpr double kSpecialValues[] = {0,
                                            1,
                                            -1,
                                            0.5,
                                            -0.0,
                                            2,
                                            255,
                                            65504,
                                            0x1p31,
                                            0x1p63,
                                            0x1p64,
                                            -0x1p63,
                                            3.4e38,
                                            1.7e308,
                                            5e-324,
                                            1e-40,
                                            88.8,
                                            -745,
                                            std::numeric_limits<double>::infinity(),
                                            -std::numeric_limits<double>::infinity(),
                                            std::numeric_limits<double>::quiet_NaN()};

// An allocation of exactly its size, so that AddressSanitizer sees any access beside it. It is
// aligned for a workspace.
class Block {
 public:
  Block(size_t size, std::byte filler);
  explicit Block(std::span<const std::byte> contents);

  std::span<std::byte> bytes() const { return {data_.get(), size_}; }
  std::byte* data() const { return data_.get(); }

 private:
  std::unique_ptr<std::byte, void (*)(void*)> data_{nullptr, std::free};
  size_t size_;
};

// The filled blocks behind a call's tensors.
class Memory {
 public:
  // Unless `may_share`, each tensor has a block to itself.
  Memory(const std::vector<TensorSpec>& tensors, bool may_share);
  Memory(const Memory& other);

  std::span<std::byte> of(size_t tensor) const;
  bool operator==(const Memory& other) const;

 private:
  size_t block_of(size_t tensor) const { return may_share_ ? tensors_[tensor].block : tensor; }

  const std::vector<TensorSpec>& tensors_;
  bool may_share_;
  std::vector<Block> blocks_;
};

}  // namespace oplane::fuzz
