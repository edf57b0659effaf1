#pragma once

#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "executor/plan_inputs.h"
#include "lowering/operator.h"

// Some operators under one name. OPLANE_FAMILY defines one, and the C API knows it by this name.
struct OplaneFamily {
  const char* name;
  std::span<const oplane::Operator> operators;
};

namespace oplane {

using Family = OplaneFamily;

// The operators that can be called by name.
class Registry {
 public:
  Registry(std::initializer_list<const Family*> families);

  // Adds all of its operators or, if one's name is taken, refuses and adds none. The family must
  // outlive the registry.
  void add(const Family& family);

  // By name.
  std::span<const Operator* const> operators() const { return operators_; }
  // Null if there is none.
  const Operator* find(std::string_view name) const;

 private:
  std::vector<const Operator*> operators_;
};

// The one of this program or module, which starts with the families that it was built with. The
// build writes this function, from cmake/families.cpp.in.
Registry& registry();
// From the same file. Null in a module without arithmetic, which then need not carry it.
extern const Emitter kLinkedEmitter;

}  // namespace oplane
