#include "capi/chain.h"

#include <algorithm>
#include <utility>

#include "capi/logger.h"
#include "capi/platform.h"
#include "capi/status.h"

namespace oplane::capi {

Chain::Chain(ChainId id) : id_(id), recorder_(chosen_platform()) {}

// By its descriptor rather than its address, so that a tensor is known again before it has memory.
View Chain::capture(const std::shared_ptr<Descriptor>& tensor, const View& layout,
                    std::string_view parameter) {
  return recorder_.capture(tensor.get(), layout, tensor->bytes, slots_,
                           Slot{tensor, std::string(parameter)});
}

View Chain::view_of(const OplaneTensor* tensor, std::string_view parameter) {
  const std::shared_ptr<Descriptor>& given = required(tensor, parameter).shared;
  if (id_ == kNoChain) refuse_intermediate(*given, parameter);
  if (given->chain == kNoChain) return capture(given, given->view(), parameter);
  if (given->chain != id_) {
    fail(Status::kInvalidArgument,
         "'{}' is an intermediate of another chain; expected one of this chain, or a tensor from "
         "oplaneCreateTensor",
         parameter);
  }
  return given->capacity;
}

View Chain::view_of_out(const OplaneTensor* out, std::string_view parameter) {
  const std::shared_ptr<Descriptor>& given = required(out, parameter).shared;
  refuse_intermediate(*given, parameter);
  return capture(given, given->capacity, parameter);
}

BoundCall Chain::bind(const OplaneCall& call) {
  const size_t known = slots_.size();
  BoundCall bound(call, std::bind_front(&Chain::view_of, this));
  // Among several calls, a parameter's name alone would not say which tensor a run refuses.
  for (size_t i = known; id_ != kNoChain && i < slots_.size(); ++i) {
    slots_[i].parameter = format("{}.{}", call.name, slots_[i].parameter);
  }
  return bound;
}

std::unique_ptr<OplaneTensor> Chain::intermediate(const View& view) const {
  const Descriptor descriptor = {.capacity = view, .shape = view.shape, .chain = id_};
  return std::make_unique<OplaneTensor>(OplaneTensor{std::make_shared<Descriptor>(descriptor)});
}

std::unique_ptr<OplaneExecutor> Chain::plan(const char* name, std::span<OplaneTensor* const> outs,
                                            std::span<const View> written) && {
  std::vector<Output> outputs;
  outputs.reserve(outs.size());
  for (size_t i = 0; i < outs.size(); ++i) outputs.push_back({outs[i]->shared, written[i]});
  require_apart(outputs);
  std::vector<std::byte*> addresses(slots_.size());
  std::ranges::transform(slots_, addresses.begin(), &Slot::address);

  Executor planned = std::move(recorder_).finish({}, addresses);
  if (Tracer* tracer = active_tracer()) tracer->planned(name, planned, /*cached=*/false);
  return std::make_unique<OplaneExecutor>(OplaneExecutor{
      name, std::move(planned), std::move(slots_), std::move(outputs), std::move(addresses), {}});
}

}  // namespace oplane::capi
