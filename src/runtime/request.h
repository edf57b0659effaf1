#pragma once

#include <span>

#include "runtime/reused_list.h"
#include "runtime/tensor.h"
#include "runtime/wire.h"

namespace oplane {

using wire::Words;

// The arguments of one call. It is reused, so that reading allocates nothing.
class Request {
 public:
  struct NamedTensor {
    Handle handle;
    const Tensor* tensor;
  };

  // Borrows `words` and the tensors they name until the next `read`.
  void read(Words words, const Tensors& tensors);

  Words words() const { return words_; }
  // Every tensor, in order.
  std::span<const NamedTensor> operands() const { return operands_.span(); }
  // Those among them that the call writes.
  std::span<const NamedTensor> targets() const {
    return operands().subspan(first_target_, targets_);
  }

  // The bits of each value that `is_number`.
  std::span<const uint64_t> numbers() const { return numbers_.span(); }

  // Appends all else that lowering may depend on, with layouts in place of the handles.
  void append_key(ReusedList<uint64_t>& key) const;

  // The request's integers.
  Dims dims() const;

 private:
  Words words_;
  ReusedList<NamedTensor> operands_;
  ReusedList<uint64_t> numbers_;
  size_t first_target_ = 0;
  size_t targets_ = 0;
};

}  // namespace oplane
