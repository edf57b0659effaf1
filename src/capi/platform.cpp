#include "capi/platform.h"

#include "capi/status.h"

namespace oplane::capi {
namespace {

thread_local const Platform* platform = nullptr;

}  // namespace

const Platform& chosen_platform() {
  return platform == nullptr ? platform_named("simd128") : *platform;
}

}  // namespace oplane::capi

using namespace oplane::capi;

OplaneStatus oplaneSetPlatform(const char* name) {
  return guarded(__func__, [&] { platform = &oplane::platform_named(&required(name, "name")); });
}
