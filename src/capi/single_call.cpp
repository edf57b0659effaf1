// Phase 1 for one call of any operator, by name.
#include <oplane.h>

#include <algorithm>
#include <utility>

#include "capi/chain.h"
#include "capi/logger.h"
#include "capi/operators.h"
#include "capi/status.h"

namespace oplane::capi {
namespace {

// A single call has no views to return: each is copied to its `out`.
void copy_views(Recorder& recorder, Results results, std::span<const View> outs) {
  if (results.size() != outs.size()) {
    fail(Status::kInvalidArgument, "'outCount' is {}; expected {}", outs.size(), results.size());
  }
  // An out may overlap a later result, so all are read first. The planner drops needless clones.
  for (View& result : results) {
    const Argument input[] = {one_tensor(result)};
    result = recorder.record({*find_operator("clone"), input, {}}).front();
  }
  for (size_t i = 0; i < outs.size(); ++i) {
    const View& result = results[i];
    const View& out = outs[i];
    if (out.dtype != result.dtype) {
      fail(Status::kUnsupportedDType, "'out' is {}; expected {}", out.dtype, result.dtype);
    }
    if (out.shape != result.shape) {
      fail(Status::kShapeMismatch, "'out' has shape {}; expected {}", out.shape, result.shape);
    }
    const Argument operands[] = {one_tensor(out), one_tensor(result)};
    recorder.record({*find_operator("copy"), operands, {&out, 1}, true});
  }
}

Results infer(const OplaneCall& call) {
  Chain chain;
  return chain.recorder().record(chain.bind(call).writing_to({}));
}

std::unique_ptr<OplaneExecutor> plan(const OplaneCall& call, std::span<OplaneTensor* const> outs) {
  Chain chain;
  const BoundCall bound = chain.bind(call);
  if (bound.is_in_place() != outs.empty()) {
    fail(Status::kInvalidArgument, "'outCount' is {}; expected {}", outs.size(),
         bound.is_in_place() ? "0 for an in-place call" : "one for each result");
  }
  Results written;
  for (const OplaneTensor* out : outs) written.push_back(chain.view_of_out(out, "out"));

  Recorder& recorder = chain.recorder();
  if (bound.op().has(kView) && !bound.is_in_place()) {
    copy_views(recorder, recorder.record(bound.writing_to({})), written);
  } else {
    written = recorder.record(bound.writing_to(written));
  }
  return std::move(chain).plan(bound.op().name, outs, written);
}

}  // namespace
}  // namespace oplane::capi

using namespace oplane::capi;

OplaneStatus oplaneInferResults(const OplaneCall* call, OplaneTensorInfo* results, size_t capacity,
                                size_t* resultCount) {
  return guarded(caller_of(call, __func__), [&] {
    refuse_null(resultCount, "resultCount");
    const std::span<OplaneTensorInfo> infos = required_array(results, capacity, "results");
    const oplane::Results views = infer(required(call, "call"));
    for (size_t i = 0; i < std::min(infos.size(), views.size()); ++i) infos[i] = info_of(views[i]);
    *resultCount = views.size();
  });
}

OplaneStatus oplaneRunGetWorkspaceSize(const OplaneCall* call, OplaneTensor* const* outs,
                                       size_t outCount, uint64_t* workspaceSize,
                                       OplaneExecutor** executor) {
  return guarded(caller_of(call, __func__), [&] {
    const LogOnReturn log;
    refuse_null(workspaceSize, "workspaceSize");
    refuse_null(executor, "executor");
    const std::span<OplaneTensor* const> targets = required_array(outs, outCount, "outs");
    *executor = plan(required(call, "call"), targets).release();
    *workspaceSize = (*executor)->workspace_size();
  });
}
