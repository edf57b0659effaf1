#include "core/format.h"

#include "core/dims.h"

namespace oplane {
namespace {

void append_digits(std::string& text, uint64_t value) {
  if (value >= 10) append_digits(text, value / 10);
  text += static_cast<char>('0' + value % 10);
}

std::string describe(DTypeSet dtypes) {
  struct Family {
    DTypeSet members;
    const char* name;
  };
  static constexpr Family kFamilies[] = {
      {kIntegers, "an integer dtype"}, {kFloats, "a float dtype"}, {kComplexes, "a complex dtype"}};

  std::string list;
  const auto take = [&](DTypeSet members, const char* name) {
    if ((dtypes & members) != members) return;
    dtypes = dtypes - members;
    append_item(list, name, dtypes.empty() ? " or " : ", ");
  };
  for (const Family& family : kFamilies) take(family.members, family.name);
  for (const DType dtype : kEveryDType) take({dtype}, name_of(dtype));
  return list;
}

}  // namespace

void Printable::append_to(std::string& text) const {
  switch (kind_) {
    case Kind::kText:
      text += static_cast<const char*>(pointer_);
      break;
    case Kind::kTextView:
      text += *static_cast<const std::string_view*>(pointer_);
      break;
    case Kind::kDTypes:
      text += describe(*static_cast<const DTypeSet*>(pointer_));
      break;
    case Kind::kDims: {
      std::string list;
      for (const int64_t size : *static_cast<const Dims*>(pointer_)) append_item(list, size);
      text += format("[{}]", list);
      break;
    }
    case Kind::kReal:
      text += text_of(real_);
      break;
    case Kind::kSigned:
    case Kind::kUnsigned: {
      const bool negative = kind_ == Kind::kSigned && static_cast<int64_t>(bits_) < 0;
      if (negative) text += '-';
      append_digits(text, negative ? 0 - bits_ : bits_);
      break;
    }
  }
}

std::string format_list(const char* pattern, std::initializer_list<Printable> arguments) {
  std::string text;
  const Printable* next = arguments.begin();
  for (; *pattern != '\0'; ++pattern) {
    if (pattern[0] == '{' && pattern[1] == '}' && next != arguments.end()) {
      (next++)->append_to(text);
      ++pattern;
    } else {
      text += *pattern;
    }
  }
  return text;
}

void append_item(std::string& list, const Printable& item, const char* separator) {
  if (!list.empty()) list += separator;
  item.append_to(list);
}

}  // namespace oplane
