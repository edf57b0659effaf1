#pragma once

#include <oplane.h>

#include <span>
#include <vector>

#include "capi/executor.h"
#include "lowering/call.h"
#include "lowering/signature.h"

namespace oplane::capi {

// One OplaneCall on its way to a graph.
class Recording {
 public:
  // Finds the operator, and gives each argument to its parameter.
  Recording(const OplaneCall& call, const Platform& platform);

  // Each of these ends the recording.
  Results infer() &&;
  OplaneExecutor plan(std::span<OplaneTensor* const> outs) &&;

 private:
  size_t parameter_named(std::string_view name) const;
  void bind(std::span<const OplaneArgument> given);
  Argument convert(const OplaneArgument& given, std::string_view parameter);
  View external(const std::shared_ptr<Descriptor>& tensor, const View& layout,
                std::string_view parameter);
  Results record(std::span<const View> outs);
  void copy_out(Results results, std::span<const View> outs);

  const Platform& platform_;
  const Operator* op_ = nullptr;
  bool in_place_ = false;
  std::vector<Parameter> parameters_;
  std::vector<Argument> arguments_;
  Graph graph_;
  std::vector<Slot> slots_;
};

}  // namespace oplane::capi
