#include "lowering/signature.h"

#include "lowering/text.h"

namespace oplane {
namespace {

bool remove_question_mark(std::string_view& text) {
  const bool is_marked = text.ends_with('?');
  if (is_marked) text.remove_suffix(1);
  return is_marked;
}

}  // namespace

Signature Signature::parse(std::string_view text) {
  Signature signature;
  std::string_view list = take_until(text, '>');
  signature.returns = trim(text);
  if (list.ends_with('-')) list.remove_suffix(1);

  bool is_positional = true;
  while (!list.empty()) {
    std::string_view rest = take_until(list, ',');
    if (rest == "*") {
      is_positional = false;
      continue;
    }
    Parameter parameter;
    parameter.name = take_until(rest, ':');
    parameter.shorthand = take_until(rest, '=');
    parameter.type = take_until(parameter.shorthand, '+');
    parameter.fallback = trim(rest);
    parameter.is_positional = is_positional;
    parameter.is_optional = remove_question_mark(parameter.name) ||
                            remove_question_mark(parameter.type) || !parameter.fallback.empty();
    signature.parameters.push_back(parameter);
  }
  return signature;
}

}  // namespace oplane
