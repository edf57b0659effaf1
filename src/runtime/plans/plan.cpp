#include "runtime/plans/plan.h"

#include "core/overlap.h"
#include "executor/reach.h"

namespace oplane {
namespace {

// For views of one shape. A stride that is never stepped along does not count.
bool same_strides(const View& a, const View& b) {
  for (size_t dim = 0; dim < a.rank(); ++dim) {
    if (a.shape[dim] > 1 && a.strides[dim] != b.strides[dim]) return a.empty();
  }
  return true;
}

void check_count(const char* name, size_t given, size_t expected) {
  if (given == 0 || given == expected) return;
  fail(Status::kInvalidArgument, "'{}' has {} tensors; expected {}", name, given, expected);
}

void check_like(const char* name, size_t index, const View& given, const View& planned) {
  if (given.dtype != planned.dtype) {
    fail(Status::kUnsupportedDType, "tensor {} of '{}' is {}; expected {}, as planned", index, name,
         given.dtype, planned.dtype);
  }
  if (given.shape != planned.shape) {
    fail(Status::kShapeMismatch, "tensor {} of '{}' has shape {}; expected {}, as planned", index,
         name, given.shape, planned.shape);
  }
}

// The part of `out` that a late result may fill.
View room_for(const View& result, View out) {
  const size_t dim = result.late.dim;
  if (out.rank() == result.rank() && out.shape[dim] > result.shape[dim]) {
    out.shape[dim] = result.shape[dim];
  }
  out.late = result.late;
  return out;
}

}  // namespace

void Plan::bind(const Request& request, Launcher& launcher, Reply& reply) const {
  const auto outs = request.targets();
  const auto inputs = request.operands().first(request.operands().size() - outs.size());
  const size_t results = executor_.result_count();
  check_count("inputs", inputs.size(), inputs_);
  check_count("out", outs.size(), results);

  launcher.clear();
  for (size_t i = 0; i < inputs.size(); ++i) {
    check_input(i, *inputs[i].tensor);
    launcher.bind(*inputs[i].tensor);
  }
  for (size_t i = inputs.size(); i < externals_.size(); ++i) launcher.bind(externals_[i]);
  for (size_t i = 0; i < results; ++i) {
    if (outs.empty()) {
      launcher.bind(reply.add_new(executor_.result(i)));
    } else {
      bind_out(i, outs[i], launcher, reply);
    }
  }
}

void Plan::check_input(size_t index, const Tensor& input) const {
  const View& given = input.view;
  const View& planned = externals_[index].view;
  check_like("inputs", index, given, planned);
  if (!same_strides(given, planned)) {
    fail(Status::kShapeMismatch, "tensor {} of 'inputs' has strides {}; expected {}, as planned",
         index, given.strides, planned.strides);
  }
  const Reach reach(executor_, index, given.offset);
  if (!reach.fits(input.storage.size())) {
    fail(Status::kIndexOutOfRange,
         "the plan reaches bytes {} to {} of the storage under tensor {} of 'inputs', which has {}",
         reach.bytes.begin, reach.bytes.end, index, input.storage.size());
  }
}

void Plan::bind_out(size_t index, const Request::NamedTensor& out, Launcher& launcher,
                    Reply& reply) const {
  const View& result = executor_.result(index);
  const Tensor* target = out.tensor;
  if (result.late) {
    target = &reply.add_view(target->storage, room_for(result, target->view));
  } else {
    reply.add_existing(out.handle);
  }
  check_like("out", index, target->view, result);
  if (!target->view.is_contiguous() && overlaps_itself(target->view)) {
    fail(Status::kOverlap,
         "tensor {} of 'out' overlaps itself, with shape {} and strides {}; expected a separate "
         "place for each element",
         index, target->view.shape, target->view.strides);
  }
  launcher.bind_out(*target);
}

}  // namespace oplane
