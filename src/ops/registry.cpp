#include "ops/family.h"

namespace oplane {
namespace {

constexpr const families::Family* kFamilies[] = {
#define OPLANE_FAMILY(name) &families::name,
#include "ops/families.inc"
#undef OPLANE_FAMILY
};

}  // namespace

std::span<const Operator* const> all_operators() {
  static const std::vector<const Operator*> operators = [] {
    std::vector<const Operator*> list;
    for (const families::Family* family : kFamilies) {
      for (const Operator& op : *family) list.push_back(&op);
    }
    return list;
  }();
  return operators;
}

const Operator* find_operator(std::string_view name) {
  for (const Operator* op : all_operators()) {
    if (name == op->name) return op;
  }
  return nullptr;
}

}  // namespace oplane
