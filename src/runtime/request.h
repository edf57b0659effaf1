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
  struct Operand {
    Handle handle;
    const Tensor* tensor;
  };

  // Borrows `words` and the tensors they name until the next `read`.
  void read(Words words, const Tensors& tensors);

  Words words() const { return words_; }
  // Every tensor, in order.
  std::span<const Operand> operands() const { return operands_.span(); }
  // Those among them that the call writes.
  std::span<const Operand> targets() const { return operands().subspan(first_target_, targets_); }

  // Appends all that lowering may depend on: the request with layouts in place of its handles.
  void append_key(ReusedList<uint64_t>& key) const;

  // The request's integers.
  Dims dims() const;

 private:
  Words words_;
  ReusedList<Operand> operands_;
  size_t first_target_ = 0;
  size_t targets_ = 0;
};

}  // namespace oplane
