#pragma once

#include <oplane.h>

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "lowering/call.h"
#include "lowering/signature.h"

namespace oplane::capi {

// An OplaneCall whose operator has been found, and whose arguments have their parameters.
class BoundCall {
 public:
  // Gives what stands in the graph for a tensor that was given to `parameter`.
  using ViewOf = std::function<View(const OplaneTensor* tensor, std::string_view parameter)>;

  BoundCall(const OplaneCall& call, const ViewOf& view_of);

  const Operator& op() const { return *op_; }
  bool is_in_place() const { return in_place_; }
  // Borrows from this and from `outs`. An in-place call writes to its input instead.
  Call writing_to(std::span<const View> outs) const;

 private:
  size_t parameter_named(std::string_view name) const;
  void bind(std::span<const OplaneArgument> given, const ViewOf& view_of);

  const Operator* op_ = nullptr;
  bool in_place_ = false;
  std::vector<Parameter> parameters_;
  std::vector<Argument> arguments_;
};

inline Argument one_tensor(const View& view) { return {Argument::Kind::kTensor, {view}, {}, {}}; }

// The name that errors of the C function `function` carry, when it is given `call`.
inline const char* caller_of(const OplaneCall* call, const char* function) {
  return call == nullptr || call->name == nullptr ? function : call->name;
}

}  // namespace oplane::capi
