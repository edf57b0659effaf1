// The arguments of one call, as the host writes them into memory (js/src/request.ts).
#pragma once

#include <span>
#include <vector>

#include "ops/call.h"
#include "runtime/tensor.h"

namespace oplane {

// A value is a word that holds its tag and, above that, the number of words that follow it.
enum class Tag : uint8_t {
  kTensor,  // A handle.
  kTarget,  // A handle: the input of an in-place call.
  kOut,     // A handle, after all the arguments.
  kAbsent,
  kBool,
  kNumber,  // An int64 that the host holds as a float.
  kInt64,
  kUInt64,
  kFloat64,
  kComplex128,
  kText,  // A character per word.
  kList,  // The number of values that make it up, which come next.
};

using Words = std::span<const uint32_t>;

// Reused from call to call, so that reading allocates nothing.
class Request {
 public:
  struct Operand {
    Handle handle;
    const Tensor* tensor;
  };

  // Borrows `words` and the tensors they name until the next `read`.
  void read(Words words, const Tensors& tensors);

  // Every tensor, in order.
  std::span<const Operand> operands() const { return operands_; }
  // Those among them that the call writes.
  std::span<const Operand> targets() const { return operands().subspan(first_target_, targets_); }

  // Appends all that lowering may depend on: the request with layouts in place of its handles.
  void append_key(std::vector<uint64_t>& key) const;

  // `views` stand for the operands in the graph.
  Results lower(Graph& graph, const Platform& platform, const Operator& op,
                std::span<const View> views) const;

  // The request's integers.
  Dims dims() const;

 private:
  Words words_;
  std::vector<Operand> operands_;
  size_t first_target_ = 0;
  size_t targets_ = 0;
};

}  // namespace oplane
