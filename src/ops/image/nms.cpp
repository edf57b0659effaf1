#include <algorithm>

#include "kernels/image/nms.h"
#include "ops/image/lowerings.h"
#include "ops/sort/order.h"

namespace oplane::ops {
namespace {

// Inputs: the boxes, their order by score, and perhaps their labels. All are row-major.
class Nms final : public Routine {
 public:
  Nms(const View& boxes, double threshold, Engine engine)
      : threshold_(threshold), most_boxes_(boxes.shape[0]), dtype_(boxes.dtype), engine_(engine) {}

  const char* name() const override { return "nms"; }
  int64_t scratch_bytes() const override {
    return kernels::suppression_scratch_bytes(most_boxes_, dtype_);
  }
  int64_t cost_per_element() const override {
    return 1 + std::min<int64_t>(most_boxes_ / 16, 1024);
  }
  size_t chain_length(const Frame& /*frame*/) const override { return kOneChain; }

  // Here, because late lengths are not known sooner.
  size_t start(Frame& frame) const override {
    const int64_t boxes = frame.inputs[0].view->shape[0];
    for (size_t i = 1; i < frame.inputs.size(); ++i) {
      require_one_each(i == 1 ? "scores" : "idxs", *frame.inputs[i].view, boxes);
    }
    return divide_up(static_cast<size_t>(boxes), kBoxesPerTask);
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    const auto boxes = static_cast<size_t>(frame.inputs[0].view->shape[0]);
    const kernels::Suppression job = {
        .count = boxes,
        .dtype = dtype_,
        .boxes = frame.inputs[0].data,
        .labels = frame.inputs.size() > 2 ? frame.inputs[2].as<int64_t>() : nullptr,
        .order = frame.inputs[1].as<uint32_t>(),
        .threshold = threshold_,
        .engine = engine_,
        .scratch = frame.scratch};
    const size_t end = std::min(last * kBoxesPerTask, boxes);
    kernels::suppress(job, first * kBoxesPerTask, end);
    if (end == boxes) frame.set_length(kernels::list_kept(job, frame.outputs[0].as<int64_t>()));
  }

  static void require_one_each(const char* name, const View& values, int64_t boxes) {
    if (values.shape == Dims{boxes}) return;
    fail(Status::kShapeMismatch, "'{}' has shape {}; expected [{}], a value for each box", name,
         values.shape, boxes);
  }

 private:
  static constexpr size_t kBoxesPerTask = 16;

  double threshold_;
  int64_t most_boxes_;
  DType dtype_;
  Engine engine_;
};

}  // namespace

Results nms(Builder& b, const Arguments& args) {
  const View boxes = args.tensor("boxes");
  b.accept("boxes", boxes.dtype);
  const View scores = args.tensor("scores", kFloats);
  if (boxes.rank() != 2 || boxes.shape[1] != 4) {
    fail(Status::kShapeMismatch, "'boxes' has shape {}; expected [n, 4]", boxes.shape);
  }
  boxes.require_known_size(1);
  const auto checked = [&](const char* name, const View& values) {
    const bool is_decided_later = values.rank() == 1 && (values.late || boxes.late);
    if (!is_decided_later) Nms::require_one_each(name, values, boxes.shape[0]);
    return values;
  };

  const View order = sorted_positions(b, sort_keys(b, checked("scores", scores), true));
  std::vector<View> inputs = {b.contiguous(b.widen(boxes)), order};
  if (args.has("idxs")) {
    const View labels = checked("idxs", args.tensor("idxs", kIntegers));
    inputs.push_back(b.contiguous(b.cast(labels, DType::kInt64)));
  }
  b.use_ai_cpu_unless(kernels::has_vector_nms(inputs[0].dtype));
  return {b.routine(
      std::make_unique<Nms>(inputs[0], args.real("iouThreshold"), b.engine()),
      {.inputs = inputs, .outputs = {b.late_temporary(DType::kInt64, {boxes.shape[0]})}})};
}

}  // namespace oplane::ops
