// A CallSpec as the C API takes it.
#pragma once

#include <oplane.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "fuzz/call.h"

namespace oplane::fuzz {

template <class T>
using Handle = std::unique_ptr<T, void (*)(T*)>;

// Null if the description is refused.
Handle<OplaneTensor> create_tensor(const TensorSpec& tensor, std::byte* data);
Shape shape_of(const OplaneTensor* tensor);

class BoundCall {
 public:
  // `tensor_at` gives the handle for each use of one of the call's tensors as an argument.
  BoundCall(const CallSpec& call, const std::function<OplaneTensor*(size_t)>& tensor_at);

  OplaneCall get() const { return {name_.c_str(), arguments_.data(), arguments_.size()}; }

 private:
  const OplaneScalar* scalar(const ArgumentSpec& argument);

  std::string name_;
  std::vector<OplaneArgument> arguments_;
  std::vector<std::vector<const OplaneTensor*>> lists_;
  std::vector<Handle<OplaneScalar>> scalars_;
};

// The outcome of phase 1.
struct Plan {
  Plan(const BoundCall& call, const std::vector<OplaneTensor*>& outs, size_t allowance);

  OplaneStatus status;
  uint64_t workspace_size = 0;
  Handle<OplaneExecutor> executor{nullptr, oplaneDestroyExecutor};
};

}  // namespace oplane::fuzz
