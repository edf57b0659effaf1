#include "lowering/registry.h"

#include <algorithm>

#include "core/error.h"

namespace oplane {
namespace {

auto place_of(const std::vector<const Operator*>& operators, std::string_view name) {
  return std::ranges::partition_point(operators,
                                      [&](const Operator* op) { return op->name < name; });
}

}  // namespace

Registry::Registry(std::initializer_list<const Family*> families) {
  for (const Family* family : families) add(*family);
}

void Registry::add(const Family& family) {
  std::vector<const Operator*> extended = operators_;
  for (const Operator& op : family.operators) {
    const std::string_view name = op.name;
    const auto place = place_of(extended, name);
    if (place != extended.end() && (*place)->name == name) {
      fail(Status::kInvalidArgument,
           "the family '{}' has an operator '{}', but that name is taken; expected a new one",
           family.name, name);
    }
    if (op.lower == nullptr) {
      fail(Status::kInvalidArgument, "the family '{}' has an operator '{}' with no lowering",
           family.name, name);
    }
    extended.insert(place, &op);
  }
  operators_ = std::move(extended);
}

const Operator* Registry::find(std::string_view name) const {
  const auto place = place_of(operators_, name);
  return place != operators_.end() && (*place)->name == name ? *place : nullptr;
}

}  // namespace oplane
