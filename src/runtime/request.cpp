#include "runtime/request.h"

#include "core/overlap.h"

namespace oplane {
namespace {

bool may_share_elements(const Tensor& a, const Tensor& b) {
  if (a.is_placeholder() || b.is_placeholder()) {
    return a.is_placeholder() == b.is_placeholder() && may_overlap(a.view, b.view);
  }
  if (a.storage.data() != b.storage.data()) return false;
  View other = b.view;
  other.buffer = a.view.buffer;
  return may_overlap(a.view, other);
}

[[gnu::noinline]] void check_apart(std::span<const Request::NamedTensor> outs) {
  require_apart("out", outs.size(), [&](size_t i, size_t j) {
    return may_share_elements(*outs[i].tensor, *outs[j].tensor);
  });
}

}  // namespace

void Request::read(Words words, const Tensors& tensors) {
  words_ = words;
  operands_.clear();
  numbers_.clear();
  first_target_ = targets_ = 0;
  while (!words.empty()) {
    const wire::Item value = wire::take(words);
    if (value.is_number()) numbers_.push_back(value.get<uint64_t>());
    if (!value.is_tensor()) continue;
    if (value.tag != wire::Tag::kTensor && targets_++ == 0) first_target_ = operands_.size();
    const Tensor& tensor = tensors[value.payload[0]];
    if (tensor.awaited != nullptr) refuse_busy("a tensor, to find its size");
    operands_.push_back({value.payload[0], &tensor});
  }
  if (targets_ > 1) check_apart(targets());
}

void Request::append_key(ReusedList<uint64_t>& key) const {
  const NamedTensor* operand = operands_.begin();
  for (Words words = words_; !words.empty();) {
    const uint64_t head = words[0];
    const wire::Item value = wire::take(words);
    if (!value.is_tensor()) {
      key.push_back(head);
      if (value.is_number()) continue;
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

Dims Request::dims() const {
  Dims dims;
  for (Words words = words_; !words.empty();) dims.push_back(wire::take(words).get<int64_t>());
  return dims;
}

}  // namespace oplane
