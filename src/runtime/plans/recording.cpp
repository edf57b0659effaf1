#include "runtime/plans/recording.h"

#include "runtime/lower_request.h"

namespace oplane {

Recording::Recording(const Platform& platform, const Request& inputs, Reply& reply)
    : platform_(platform), inputs_(inputs.operands().size()) {
  for (const Request::NamedTensor& input : inputs.operands()) {
    reply.add_view({}, add_external(*input.tensor));
  }
}

Recording::~Recording() = default;

View Recording::add_external(const Tensor& tensor) {
  externals_.push_back(tensor);
  return external_views_.emplace_back(graph_.external(tensor.view, tensor.storage.size()));
}

View Recording::view_of(const Tensor& tensor) {
  if (tensor.is_placeholder()) return tensor.view;
  for (size_t slot = inputs_; slot < externals_.size(); ++slot) {
    const Tensor& captured = externals_[slot];
    if (captured.storage.data() == tensor.storage.data() && captured.view == tensor.view) {
      return external_views_[slot];
    }
  }
  return add_external(tensor);
}

std::vector<View> Recording::views_of(const Request& request) {
  std::vector<View> views;
  for (const auto& operand : request.operands()) views.push_back(view_of(*operand.tensor));
  return views;
}

void Recording::call(const Operator& op, const Request& request, Reply& reply) {
  const Results results = lower_request(graph_, platform_, op, request, views_of(request));
  const auto targets = request.targets();
  for (size_t i = 0; i < results.size(); ++i) {
    // A late result fills only part of its out, unless that was late already.
    if (i < targets.size() && results[i].late == targets[i].tensor->view.late) {
      reply.add_existing(targets[i].handle);
    } else {
      reply.add_view({}, results[i]);
    }
  }
}

Plan Recording::finish(const Request& results) {
  std::vector<View> views = views_of(results);
  std::vector<std::byte*> addresses;
  addresses.reserve(externals_.size());
  for (const Tensor& tensor : externals_) addresses.push_back(tensor.data());
  return {Executor(std::move(graph_), std::move(views), addresses, plan_options(platform_)),
          std::move(externals_), inputs_};
}

}  // namespace oplane
