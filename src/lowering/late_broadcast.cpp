#include "lowering/late_broadcast.h"

#include "core/error.h"
#include "executor/walk.h"
#include "kernels/layout/copy.h"

namespace oplane {
namespace {

int64_t length_of(const View& view) { return view.shape[view.late.dim]; }

class LateBroadcast final : public Routine {
 public:
  LateBroadcast(bool finds_length, Engine mover) : finds_length_(finds_length), mover_(mover) {}

  const char* name() const override { return "broadcast"; }

  size_t start(Frame& frame) const override {
    const View& model = model_in(frame);
    const int64_t length = common_length(frame);
    for (const BoundView& input : frame.inputs) {
      if (length_of(*input.view) == length || length_of(*input.view) == 1) continue;
      fail(Status::kShapeMismatch,
           "shapes {} and {} differ in a size found while the plan ran; expected equal sizes, or 1",
           model.shape, input.view->shape);
    }
    if (finds_length_) frame.set_length(static_cast<size_t>(length));
    return frame.inputs.size();
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    const int64_t length = common_length(frame);
    for (size_t i = first; i < last; ++i) {
      View from = *frame.inputs[i].view;
      View to = *frame.outputs[i].view;
      const size_t dim = from.late.dim;
      if (from.shape[dim] == 1) from.strides[dim] = 0;
      from.shape[dim] = to.shape[dim] = length;
      Walk(from, to).read(kernels::copy(width_of(to.dtype), mover_),
                          address_of(frame.inputs[i].data), address_of(frame.outputs[i].data), 0,
                          static_cast<size_t>(to.size()));
    }
  }

 private:
  int64_t common_length(const Frame& frame) const {
    const View& model = model_in(frame);
    return model.late ? length_of(model) : model.shape[frame.inputs[0].view->late.dim];
  }

  // The view whose length the others take.
  const View& model_in(const Frame& frame) const {
    if (!finds_length_) return *frame.outputs[0].view;
    for (const BoundView& input : frame.inputs) {
      if (length_of(*input.view) != 1) return *input.view;
    }
    return *frame.inputs[0].view;
  }

  bool finds_length_;
  Engine mover_;
};

}  // namespace

std::unique_ptr<const Routine> make_late_broadcast(bool finds_length, Engine mover) {
  return std::make_unique<LateBroadcast>(finds_length, mover);
}

}  // namespace oplane
