#include "fuzz/tensors.h"

#include <algorithm>
#include <numeric>

namespace oplane::fuzz {
namespace {

// Keeps the strides of any layout below overflow.
constexpr double kMostToLayOut = 0x1p44;

int64_t width(DType dtype) { return static_cast<int64_t>(width_of(dtype)); }

int64_t draw_size(Choices& choices) {
  if (choices.one_in(32)) return 0;
  if (choices.one_in(6)) return choices.between(1, 256);
  if (choices.one_in(4)) return (int64_t{4} << choices.below(15)) + choices.among({0, 1, -1});
  return choices.among({3, 2, 1, 4, 5, 7});
}

// Sets the offset and the memory so that the first and last bytes both belong to elements.
void fit_memory(TensorSpec& tensor) {
  tensor.offset = 0;
  tensor.bytes = 0;
  if (element_count(tensor.shape) == 0) return;
  int64_t reach = 0;
  for (size_t dim = 0; dim < tensor.shape.size(); ++dim) {
    const int64_t distance = (tensor.shape[dim] - 1) * tensor.strides[dim];
    reach += std::abs(distance);
    tensor.offset -= std::min<int64_t>(distance, 0);
  }
  tensor.bytes = (reach + 1) * width(tensor.dtype);
}

// Permuted, stepped, padded, flipped and expanded, or with strides that follow no rule.
void draw_layout(Choices& choices, TensorSpec& tensor) {
  std::vector<size_t> order(tensor.shape.size());
  std::iota(order.rbegin(), order.rend(), 0);
  const bool is_lawless = choices.one_in(16);
  int64_t pitch = 1;
  for (size_t i = 0; i < order.size(); ++i) {
    std::swap(order[i], order[i + choices.below(order.size() - i)]);
    if (choices.one_in(4)) pitch += choices.between(1, 3);
    int64_t& stride = tensor.strides[order[i]];
    stride = is_lawless ? choices.between(-6, 6) : choices.one_in(5) ? -pitch : pitch;
    if (choices.one_in(16)) stride = 0;
    pitch *= tensor.shape[order[i]];
  }
  fit_memory(tensor);
}

void spoil(Choices& choices, TensorSpec& tensor) {
  const size_t rank = tensor.shape.size();
  switch (choices.below(rank > 0 ? 6 : 3)) {
    case 0:
      tensor.offset = choices.one_in(2) ? choices.extreme() : choices.between(-1, 2);
      break;
    case 1:
      tensor.bytes = std::max<int64_t>(tensor.bytes + choices.between(-16, 64), 0);
      break;
    case 2:
      tensor.shift += choices.between(1, 7);
      break;
    case 3:
      tensor.strides[choices.below(rank)] = choices.extreme();
      break;
    case 4:
      tensor.shape[choices.below(rank)] = choices.between(-1, 8);
      break;
    default:
      const size_t dim = choices.below(rank);
      tensor.shape[dim] = choices.extreme();
      tensor.strides[dim] = 0;
  }
}

bool can_lay_out(const Shape& shape) {
  double room = 1;
  for (const int64_t size : shape) room *= std::max(static_cast<double>(size), 1.0) + 3;
  return room < kMostToLayOut && std::ranges::all_of(shape, [](int64_t n) { return n >= 0; });
}

}  // namespace

double element_count(const Shape& shape) {
  double count = 1;
  for (const int64_t size : shape) count *= static_cast<double>(size);
  return count;
}

std::vector<int64_t> byte_positions(const TensorSpec& tensor, const Shape& shape) {
  if (element_count(shape) == 0) return {};
  std::vector<int64_t> positions = {tensor.offset * width(tensor.dtype)};
  for (size_t dim = shape.size(); dim-- > 0;) {
    const size_t inner = positions.size();
    for (int64_t index = 1; index < shape[dim]; ++index) {
      const int64_t distance = index * tensor.strides[dim] * width(tensor.dtype);
      for (size_t i = 0; i < inner; ++i) positions.push_back(positions[i] + distance);
    }
  }
  return positions;
}

TensorSpec dense_tensor(DType dtype, const Shape& shape) {
  TensorSpec tensor{dtype, shape, Shape(shape.size())};
  if (!can_lay_out(shape)) {
    tensor.bytes = width(dtype);
    return tensor;
  }
  int64_t pitch = 1;
  for (size_t dim = shape.size(); dim-- > 0; pitch *= shape[dim]) tensor.strides[dim] = pitch;
  fit_memory(tensor);
  return tensor;
}

Shape draw_shape(Choices& choices) {
  const double most = choices.one_in(32) ? 70'000 : 2'200;
  Shape shape(
      choices.one_in(16) ? choices.below(OPLANE_MAX_RANK + 1) : choices.among<size_t>({2, 1, 3, 4}),
      1);
  for (int64_t& size : shape) {
    size = draw_size(choices);
    if (element_count(shape) > most) size = 1;
  }
  if (choices.one_in(2)) std::ranges::reverse(shape);
  if (!shape.empty() && choices.one_in(64)) shape[choices.below(shape.size())] = choices.extreme();
  return shape;
}

DType draw_dtype(Choices& choices, DTypeSet dtypes) {
  std::vector<DType> members;
  for (size_t i = 0; i < kDTypeCount; ++i) {
    if (dtypes.contains(static_cast<DType>(i))) members.push_back(static_cast<DType>(i));
  }
  return choices.among(members);
}

size_t draw_tensor(Choices& choices, std::vector<TensorSpec>& tensors, DType dtype,
                   const Shape& shape, Contents usual) {
  const bool shares = !tensors.empty() && choices.one_in(3);
  const size_t other = shares ? choices.below(tensors.size()) : 0;
  const bool is_alike = shares && tensors[other].dtype == dtype && tensors[other].shape == shape;
  if (is_alike && choices.one_in(4)) return other;

  TensorSpec tensor = dense_tensor(dtype, shape);
  if (is_alike && choices.one_in(2)) {
    tensor = tensors[other];
  } else if (can_lay_out(shape) && choices.one_in(2)) {
    draw_layout(choices, tensor);
  }
  tensor.block = shares ? tensors[other].block : tensors.size();
  tensor.shift = choices.one_in(2) ? choices.between(0, 17) * width(real_of(dtype)) : 0;
  tensor.contents = choices.one_in(3) ? static_cast<Contents>(choices.below(7)) : usual;
  const bool holds_positions = usual == Contents::kIndices || usual == Contents::kPivots;
  tensor.variety = size_t{1} << choices.below(holds_positions ? 3 : 9);
  if (choices.one_in(40)) spoil(choices, tensor);
  tensors.push_back(tensor);
  return tensors.size() - 1;
}

std::ostream& operator<<(std::ostream& stream, const TensorSpec& tensor) {
  return stream << name_of(tensor.dtype) << tensor.shape << ", strides " << tensor.strides
                << ", offset " << tensor.offset << ", in " << tensor.bytes << " bytes at "
                << tensor.shift << " of block " << tensor.block << ", contents "
                << static_cast<int>(tensor.contents) << " of variety " << tensor.variety;
}

}  // namespace oplane::fuzz
