#include "runtime/request.h"

#include <cstring>

namespace oplane {
namespace {

constexpr uint32_t kTagBits = 8;

struct Value {
  Tag tag;
  Words payload;

  bool is_tensor() const { return tag <= Tag::kOut; }

  template <class T>
  T get(size_t index = 0) const {
    T value;
    std::memcpy(&value, payload.data() + index * sizeof(T) / sizeof(uint32_t), sizeof(T));
    return value;
  }
};

// Removes the first value from `words`.
Value take(Words& words) {
  const size_t length = words.empty() ? 0 : words[0] >> kTagBits;
  if (length >= words.size()) fail(Status::kInvalidArgument, "the arguments changed while read");
  const Value value{static_cast<Tag>(words[0]), words.subspan(1, length)};
  words = words.subspan(1 + length);
  return value;
}

Scalar scalar_of(const Value& value) {
  switch (value.tag) {
    case Tag::kBool:
      return value.payload[0] != 0;
    case Tag::kUInt64:
      return value.get<uint64_t>();
    case Tag::kFloat64:
      return value.get<double>();
    case Tag::kComplex128:
      return {value.get<double>(0), value.get<double>(1)};
    default:
      return value.get<int64_t>();
  }
}

// Turns values into arguments, taking a view for each tensor.
class Decoder {
 public:
  Decoder(Words words, std::span<const View> views) : words_(words), next_view_(views.data()) {}

  [[gnu::cold]] void decode() {
    while (!words_.empty()) {
      const Value value = take(words_);
      if (value.tag == Tag::kTarget) in_place = true;
      if (value.tag == Tag::kTarget || value.tag == Tag::kOut) outs.push_back(*next_view_);
      if (value.tag == Tag::kOut) {
        ++next_view_;
      } else {
        read_argument(value, arguments.emplace_back());
      }
    }
  }

  std::vector<Argument> arguments;
  std::vector<View> outs;
  bool in_place = false;

 private:
  using Kind = Argument::Kind;

  void read_argument(const Value& value, Argument& argument) {
    if (value.tag == Tag::kAbsent) return;
    if (value.tag == Tag::kText) {
      argument.kind = Kind::kText;
      for (const uint32_t character : value.payload) argument.text += static_cast<char>(character);
    } else if (value.tag == Tag::kList) {
      for (uint32_t i = 0; i < value.payload[0]; ++i) append(take(words_), argument);
      argument.kind = argument.tensors.empty() ? Kind::kScalars : Kind::kTensors;
    } else {
      append(value, argument);
      argument.kind = value.is_tensor() ? Kind::kTensor : Kind::kScalar;
      argument.is_number = value.tag == Tag::kNumber;
    }
  }

  void append(const Value& value, Argument& argument) {
    if (value.is_tensor()) {
      argument.tensors.push_back(*next_view_++);
    } else {
      argument.scalars.push_back(scalar_of(value));
    }
  }

  Words words_;
  const View* next_view_;
};

}  // namespace

void Request::read(Words words, const Tensors& tensors) {
  words_ = words;
  operands_.clear();
  first_target_ = targets_ = 0;
  while (!words.empty()) {
    const Value value = take(words);
    if (!value.is_tensor()) continue;
    if (value.tag != Tag::kTensor && targets_++ == 0) first_target_ = operands_.size();
    operands_.push_back({value.payload[0], &tensors[value.payload[0]]});
  }
}

void Request::append_key(std::vector<uint64_t>& key) const {
  const Operand* operand = operands_.data();
  for (Words words = words_; !words.empty();) {
    const uint64_t head = words[0];
    const Value value = take(words);
    if (!value.is_tensor()) {
      key.push_back(head);
      for (const uint32_t word : value.payload) key.push_back(word);
      continue;
    }
    const View& view = operand++->tensor->view;
    key.push_back(head | uint64_t{view.rank()} << 32 | static_cast<uint64_t>(view.dtype) << 40);
    for (size_t dim = 0; dim < view.rank(); ++dim) {
      key.push_back(static_cast<uint64_t>(view.shape[dim]));
      key.push_back(static_cast<uint64_t>(view.strides[dim]));
    }
  }
}

Results Request::lower(Graph& graph, const Platform& platform, const Operator& op,
                       std::span<const View> views) const {
  Decoder decoder(words_, views);
  decoder.decode();
  return oplane::lower(graph, platform, {op, decoder.arguments, decoder.outs, decoder.in_place});
}

Dims Request::dims() const {
  Dims dims;
  for (Words words = words_; !words.empty();) dims.push_back(take(words).get<int64_t>());
  return dims;
}

}  // namespace oplane
