#pragma once

#include <string_view>
#include <vector>

namespace oplane {

struct Parameter {
  std::string_view name;
  // Tensor (which a scalar may stand for), Tensor[], Scalar, Int, Ints (or one Int), Float, Floats,
  // Bool, DType, String, or a choice such as 'constant'|'reflect' or Ints|DType.
  std::string_view type;
  // What JavaScript also takes for it, and turns into that type. It follows a '+': Tensor+Ints and
  // Tensor+Floats take nested arrays, Tensor+Values those of the input's dtype, and
  // String+Subscripts takes a list of subscripts.
  std::string_view shorthand;
  // Its default as written, if it has one.
  std::string_view fallback;
  bool is_positional = false;
  // It has a default, or is marked with '?', as in "dim?: Int".
  bool is_optional = false;
};

// Parsed from text such as "input: Tensor, other: Tensor, *, alpha: Scalar = 1 -> Tensor". What
// follows the '*' goes in the options object. When positional arguments are left out, it is the
// optional ones, as in "start: Scalar = 0, end: Scalar, step: Scalar = 1": the last goes first.
struct Signature {
  std::vector<Parameter> parameters;
  // Tensor, Tensor[], boolean (a rank-0 bool tensor that the wrapper reads), {values, indices}, or
  // "dim ? {values, indices} : Tensor".
  std::string_view returns;

  static Signature parse(std::string_view text);
};

}  // namespace oplane
