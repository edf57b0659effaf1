// Phase 1 for several calls, which the caller adds to a chain one by one.
#include <oplane.h>

#include <atomic>
#include <optional>
#include <utility>

#include "capi/chain.h"
#include "capi/logger.h"
#include "capi/status.h"

struct OplaneChain {
  // Empty once it is finished.
  std::optional<oplane::capi::Chain> open;
};

namespace oplane::capi {
namespace {

std::atomic<ChainId> latest_id = kNoChain;

Chain& unfinished(OplaneChain* chain) {
  std::optional<Chain>& open = required(chain, "chain").open;
  if (!open) {
    fail(Status::kInvalidArgument,
         "'chain' is finished; expected one that oplaneChainGetWorkspaceSize has not planned yet");
  }
  return *open;
}

void hand_over(const Chain& chain, const Results& views, std::span<OplaneTensor*> results) {
  if (views.size() != results.size()) {
    fail(Status::kInvalidArgument, "'resultCount' is {}; expected {}", results.size(),
         views.size());
  }
  std::vector<std::unique_ptr<OplaneTensor>> handles;
  handles.reserve(views.size());
  for (const View& view : views) handles.push_back(chain.intermediate(view));
  for (size_t i = 0; i < handles.size(); ++i) results[i] = handles[i].release();
}

void add(Chain& chain, const OplaneCall& call, std::span<OplaneTensor*> results) {
  const BoundCall bound = chain.bind(call);
  if (bound.is_in_place() && !results.empty()) {
    fail(Status::kInvalidArgument, "'resultCount' is {}; expected 0 for an in-place call",
         results.size());
  }
  Recorder& recorder = chain.recorder();
  const size_t mark = recorder.graph().mark();
  try {
    const Results views = recorder.record(bound.writing_to({}));
    if (!bound.is_in_place()) hand_over(chain, views, results);
  } catch (...) {
    recorder.roll_back(mark);
    throw;
  }
}

// Planning spends a chain, so this takes a copy: if it fails, the caller's is as it was.
std::unique_ptr<OplaneExecutor> plan(Chain chain, std::span<OplaneTensor* const> results,
                                     std::span<OplaneTensor* const> outs) {
  Results sources;
  Results targets;
  for (size_t i = 0; i < outs.size(); ++i) {
    sources.push_back(chain.view_of(results[i], format("results[{}]", i)));
    targets.push_back(chain.view_of_out(outs[i], format("outs[{}]", i)));
  }
  const Results written = chain.recorder().record_outs(std::move(sources), targets);
  return std::move(chain).plan(kChainName, outs, written);
}

}  // namespace
}  // namespace oplane::capi

using namespace oplane::capi;

OplaneStatus oplaneCreateChain(OplaneChain** chain) {
  return guarded(__func__, [&] {
    refuse_null(chain, "chain");
    *chain = new OplaneChain{Chain(++latest_id)};
  });
}

OplaneStatus oplaneAddCall(OplaneChain* chain, const OplaneCall* call, OplaneTensor** results,
                           size_t resultCount) {
  return guarded(caller_of(call, __func__), [&] {
    Chain& open = unfinished(chain);
    const OplaneCall& added = required(call, "call");
    add(open, added, required_array(results, resultCount, "results"));
  });
}

OplaneStatus oplaneChainGetWorkspaceSize(OplaneChain* chain, OplaneTensor* const* results,
                                         OplaneTensor* const* outs, size_t count,
                                         uint64_t* workspaceSize, OplaneExecutor** executor) {
  return guarded(kChainName, [&] {
    const LogOnReturn log;
    const Chain& open = unfinished(chain);
    refuse_null(workspaceSize, "workspaceSize");
    refuse_null(executor, "executor");
    const std::span<OplaneTensor* const> sources = required_array(results, count, "results");
    *executor = plan(open, sources, required_array(outs, count, "outs")).release();
    *workspaceSize = (*executor)->workspace_size();
    chain->open.reset();
  });
}

void oplaneDestroyChain(OplaneChain* chain) { delete chain; }
