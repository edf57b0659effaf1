#include "runtime/lower_request.h"

namespace oplane {
namespace {

using wire::Item;
using wire::Tag;
using wire::take;

Scalar scalar_of(const Item& value) {
  switch (value.tag) {
    case Tag::kBool:
      return value.payload[0] != 0;
    case Tag::kUInt64:
      return value.get<uint64_t>();
    case Tag::kFloat64:
      return value.get<double>();
    case Tag::kComplex128:
      return {value.get<double>(0), value.get<double>(1)};
    default:
      return value.get<int64_t>();
  }
}

// Turns values into arguments, taking a view for each tensor.
class Decoder {
 public:
  Decoder(Words words, std::span<const View> views, Variables* variables)
      : words_(words), next_view_(views.data()), variables_(variables) {}

  void decode() {
    while (!words_.empty()) {
      const Item value = take(words_);
      if (value.tag == Tag::kTarget) in_place = true;
      if (value.tag == Tag::kTarget || value.tag == Tag::kOut) outs.push_back(*next_view_);
      if (value.tag == Tag::kOut) {
        ++next_view_;
      } else {
        read_argument(value, arguments.emplace_back());
      }
    }
  }

  std::vector<Argument> arguments;
  std::vector<View> outs;
  bool in_place = false;

 private:
  using Kind = Argument::Kind;

  void read_argument(const Item& value, Argument& argument) {
    if (value.tag == Tag::kAbsent) return;
    if (value.tag == Tag::kText) {
      argument.kind = Kind::kText;
      for (const uint32_t character : value.payload) argument.text += static_cast<char>(character);
    } else if (value.tag == Tag::kList) {
      for (uint32_t i = 0; i < value.payload[0]; ++i) append(take(words_), argument);
      argument.kind = argument.tensors.empty() ? Kind::kScalars : Kind::kTensors;
    } else {
      append(value, argument);
      argument.kind = value.is_tensor() ? Kind::kTensor : Kind::kScalar;
      argument.is_number = value.tag == Tag::kNumber;
    }
  }

  void append(const Item& value, Argument& argument) {
    if (value.is_tensor()) {
      argument.tensors.push_back(*next_view_++);
    } else {
      argument.scalars.push_back(scalar_of(value));
      if (variables_ && value.is_number()) {
        argument.origin = variables_->add(argument.scalars.back());
      }
    }
  }

  Words words_;
  const View* next_view_;
  Variables* variables_;
};

}  // namespace

Results lower_request(Recorder& recorder, const Operator& op, const Request& request,
                      std::span<const View> views, Variables* variables) {
  Decoder decoder(request.words(), views, variables);
  decoder.decode();
  return recorder.record({op, decoder.arguments, decoder.outs, decoder.in_place});
}

}  // namespace oplane
