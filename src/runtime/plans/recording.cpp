#include "runtime/plans/recording.h"

#include "runtime/lower_request.h"

namespace oplane {

Recording::Recording(const Platform& platform, const Request& inputs, Reply& reply)
    : recorder_(platform), inputs_(inputs.operands().size()) {
  for (const auto& [handle, input] : inputs.operands()) {
    externals_.push_back(*input);
    reply.add_view({}, recorder_.add_input(input->view, input->storage.size()));
  }
}

Recording::~Recording() = default;

View Recording::view_of(const Tensor& tensor) {
  if (tensor.is_placeholder()) return tensor.view;
  return recorder_.capture(tensor.storage.data(), tensor.view, tensor.storage.size(), externals_,
                           tensor);
}

std::vector<View> Recording::views_of(const Request& request) {
  std::vector<View> views;
  for (const auto& operand : request.operands()) views.push_back(view_of(*operand.tensor));
  return views;
}

void Recording::call(const Operator& op, const Request& request, Reply& reply) {
  const Results results = lower_request(recorder_, op, request, views_of(request));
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
  return {std::move(recorder_).finish(std::move(views), addresses, true), std::move(externals_),
          inputs_};
}

}  // namespace oplane
