// One call of an operator, drawn from its declaration.
#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "fuzz/tensors.h"
#include "lowering/operator.h"

namespace oplane::fuzz {

// An OplaneArgument that owns its values. A single value is a list of one.
struct ArgumentSpec {
  std::string name;
  bool is_named = false;
  OplaneArgumentKind kind = OPLANE_ARGUMENT_INT;
  // Indices into the call's tensors.
  std::vector<size_t> tensors = {};
  std::vector<int64_t> integers = {};
  // A scalar has two, its real and imaginary parts.
  std::vector<double> reals = {};
  DType dtype = DType::kFloat32;
  std::string text = {};
};

struct CallSpec {
  const Operator* op = nullptr;
  bool in_place = false;
  std::vector<ArgumentSpec> arguments;
  std::vector<TensorSpec> tensors;
  // Indices into `tensors`.
  std::vector<size_t> outs;

  std::string name() const { return std::string(op->name) + (in_place ? "_" : ""); }
};

// The arguments mostly suit their parameters and each other. It has no outs yet.
CallSpec draw_call(Choices& choices, const Operator& op);
void draw_outs(Choices& choices, CallSpec& call, std::span<const OplaneTensorInfo> results);

std::ostream& operator<<(std::ostream& stream, const CallSpec& call);

}  // namespace oplane::fuzz
