// The tensors of one call, described before any has memory.
#pragma once

#include <oplane.h>

#include <ostream>
#include <vector>

#include "core/dtype.h"
#include "fuzz/choices.h"

namespace oplane::fuzz {

using Shape = std::vector<int64_t>;

enum class Contents : uint8_t {
  kIndices,
  kPivots,
  kFractions,
  kNumbers,
  kAscending,
  kSpecial,
  kAnyBits,
};

struct TensorSpec {
  DType dtype = DType::kFloat32;
  Shape shape;
  Shape strides;
  int64_t offset = 0;
  int64_t bytes = 0;
  // Its memory starts `shift` bytes into a block, which other tensors may share.
  size_t block = 0;
  int64_t shift = 0;
  Contents contents = Contents::kIndices;
  // How many different values it holds, unless they are any bits.
  size_t variety = 1;
};

// As a double, which no shape overflows.
double element_count(const Shape& shape);

// Where each element of the leading part `shape` lies in the tensor's memory, in row-major order.
std::vector<int64_t> byte_positions(const TensorSpec& tensor, const Shape& shape);

// Row-major, in memory that fits it exactly.
TensorSpec dense_tensor(DType dtype, const Shape& shape);

// Mostly small, often at the edge of a vector or a tile, and now and then vast.
Shape draw_shape(Choices& choices);
DType draw_dtype(Choices& choices, DTypeSet dtypes = kAllDTypes);

// Gives the index of a tensor in any layout and place: a new one, or one of `tensors` that will do.
// A few descriptions are wrong.
size_t draw_tensor(Choices& choices, std::vector<TensorSpec>& tensors, DType dtype,
                   const Shape& shape, Contents usual);

std::ostream& operator<<(std::ostream& stream, const TensorSpec& tensor);

template <class T>
std::ostream& operator<<(std::ostream& stream, const std::vector<T>& items) {
  stream << '[';
  for (size_t i = 0; i < items.size(); ++i) stream << (i > 0 ? ", " : "") << items[i];
  return stream << ']';
}

}  // namespace oplane::fuzz
