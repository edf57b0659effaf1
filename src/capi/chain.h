// Phase 1 of the C API. A single call is a chain of one.
#pragma once

#include <oplane.h>

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "capi/bound_call.h"
#include "capi/executor.h"
#include "lowering/recorder.h"

namespace oplane::capi {

// A recorder, and the caller's tensors behind its slots.
class Chain {
 public:
  // It takes the intermediates that carry `id`, so by default none.
  explicit Chain(ChainId id = kNoChain);

  Recorder& recorder() { return recorder_; }

  // What stands for a tensor in the graph, to read it or to write a result to it.
  View view_of(const OplaneTensor* tensor, std::string_view parameter);
  View view_of_out(const OplaneTensor* out, std::string_view parameter);
  BoundCall bind(const OplaneCall& call);
  // A handle on a view of the graph.
  std::unique_ptr<OplaneTensor> intermediate(const View& view) const;

  // `written` is the part of each out that a run writes. `name` is static.
  std::unique_ptr<OplaneExecutor> plan(const char* name, std::span<OplaneTensor* const> outs,
                                       std::span<const View> written) &&;

 private:
  View capture(const std::shared_ptr<Descriptor>& tensor, const View& layout,
               std::string_view parameter);

  ChainId id_;
  Recorder recorder_;
  std::vector<Slot> slots_;
};

}  // namespace oplane::capi
