#include "fuzz/memory.h"

#include <algorithm>
#include <cstring>
#include <new>
#include <random>

#include "kernels/elementwise/cast.h"

namespace oplane::fuzz {
namespace {

double nth_value(Contents contents, size_t n, std::minstd_rand& random) {
  switch (contents) {
    case Contents::kPivots:
      return static_cast<double>(n + 1);
    case Contents::kFractions:
      return static_cast<double>(random() % 1025) / 1024;
    case Contents::kNumbers:
      return static_cast<double>(random() % 2001) / 10 - 100;
    case Contents::kSpecial:
      return kSpecialValues[random() % std::size(kSpecialValues)];
    default:
      return static_cast<double>(n);
  }
}

void fill(std::span<std::byte> memory, const TensorSpec& tensor) {
  std::minstd_rand random(static_cast<uint32_t>(memory.size() + tensor.block + 1));
  if (tensor.contents == Contents::kAnyBits) {
    for (std::byte& byte : memory) byte = static_cast<std::byte>(random() >> 8);
    return;
  }
  const DType part = real_of(tensor.dtype);
  std::vector<uint64_t> palette(tensor.variety);
  for (size_t n = 0; n < palette.size(); ++n) {
    const double value = nth_value(tensor.contents, n, random);
    kernels::cast_element(&value, DType::kFloat64, part, &palette[n]);
  }
  const size_t width = width_of(part);
  const size_t count = memory.size() / width;
  for (size_t i = 0; i < count; ++i) {
    const size_t n = tensor.contents == Contents::kAscending ? i * palette.size() / count
                                                             : random() % palette.size();
    std::memcpy(&memory[i * width], &palette[n], width);
  }
}

}  // namespace

Block::Block(size_t size, std::byte filler) : size_(size) {
  void* data = nullptr;
  // Unlike aligned_alloc, this takes any size.
  if (posix_memalign(&data, OPLANE_WORKSPACE_ALIGNMENT, std::max<size_t>(size, 1)) != 0) {
    throw std::bad_alloc();
  }
  data_.reset(static_cast<std::byte*>(data));
  std::memset(data, static_cast<int>(filler), size);
}

Block::Block(std::span<const std::byte> contents) : Block(contents.size(), {}) {
  std::memcpy(data(), contents.data(), contents.size());
}

Memory::Memory(const std::vector<TensorSpec>& tensors, bool may_share)
    : tensors_(tensors), may_share_(may_share) {
  std::vector<size_t> sizes(tensors.size());
  for (size_t i = 0; i < tensors.size(); ++i) {
    size_t& size = sizes[block_of(i)];
    size = std::max(size, static_cast<size_t>(tensors[i].shift + tensors[i].bytes));
  }
  for (const size_t size : sizes) blocks_.emplace_back(size, std::byte{0xA5});
  // Backwards, so that inputs keep their contents where an out overlaps them.
  for (size_t i = tensors.size(); i-- > 0;) fill(of(i), tensors[i]);
}

Memory::Memory(const Memory& other) : tensors_(other.tensors_), may_share_(other.may_share_) {
  for (const Block& block : other.blocks_) blocks_.emplace_back(block.bytes());
}

std::span<std::byte> Memory::of(size_t tensor) const {
  const TensorSpec& spec = tensors_[tensor];
  return blocks_[block_of(tensor)].bytes().subspan(static_cast<size_t>(spec.shift),
                                                   static_cast<size_t>(spec.bytes));
}

bool Memory::operator==(const Memory& other) const {
  return std::ranges::equal(blocks_, other.blocks_, [](const Block& a, const Block& b) {
    return std::memcmp(a.data(), b.data(), a.bytes().size()) == 0;
  });
}

}  // namespace oplane::fuzz
