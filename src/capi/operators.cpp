#include "capi/operators.h"

#include <oplane.h>

#include <mutex>

#include "capi/status.h"
#include "lowering/registry.h"

namespace oplane::capi {
namespace {

std::mutex registry_mutex;

}  // namespace

const Operator* find_operator(std::string_view name) {
  const std::lock_guard lock(registry_mutex);
  return registry().find(name);
}

}  // namespace oplane::capi

using namespace oplane::capi;

OplaneStatus oplaneAddFamily(const OplaneFamily* family) {
  return guarded(__func__, [&] {
    const std::lock_guard lock(registry_mutex);
    oplane::registry().add(required(family, "family"));
  });
}
