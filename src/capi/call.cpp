// Phase 1 of the C API, for any operator by name.
#include <oplane.h>

#include <algorithm>

#include "capi/recording.h"
#include "capi/status.h"

namespace oplane::capi {
namespace {

thread_local const Platform* chosen_platform = nullptr;

const Platform& platform() {
  return chosen_platform == nullptr ? platform_named("simd128") : *chosen_platform;
}

const char* caller_of(const OplaneCall* call, const char* function) {
  return call == nullptr || call->name == nullptr ? function : call->name;
}

}  // namespace
}  // namespace oplane::capi

using namespace oplane::capi;

OplaneStatus oplaneSetPlatform(const char* name) {
  return guarded(__func__,
                 [&] { chosen_platform = &oplane::platform_named(&required(name, "name")); });
}

OplaneStatus oplaneInferResults(const OplaneCall* call, OplaneTensorInfo* results, size_t capacity,
                                size_t* resultCount) {
  return guarded(caller_of(call, __func__), [&] {
    refuse_null(resultCount, "resultCount");
    const std::span<OplaneTensorInfo> infos = required_array(results, capacity, "results");
    const oplane::Results views = Recording(required(call, "call"), platform()).infer();
    for (size_t i = 0; i < std::min(infos.size(), views.size()); ++i) infos[i] = info_of(views[i]);
    *resultCount = views.size();
  });
}

OplaneStatus oplaneRunGetWorkspaceSize(const OplaneCall* call, OplaneTensor* const* outs,
                                       size_t outCount, uint64_t* workspaceSize,
                                       OplaneExecutor** executor) {
  return guarded(caller_of(call, __func__), [&] {
    refuse_null(workspaceSize, "workspaceSize");
    refuse_null(executor, "executor");
    const std::span<OplaneTensor* const> targets = required_array(outs, outCount, "outs");
    *executor = new OplaneExecutor(Recording(required(call, "call"), platform()).plan(targets));
    *workspaceSize = (*executor)->workspace_size();
  });
}
