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
      : kernel_(kernels::nms(boxes.dtype, engine)),
        threshold_(threshold),
        most_boxes_(boxes.shape[0]),
        width_(boxes.width()) {}

  const char* name() const override { return "nms"; }
  int64_t scratch_bytes() const override {
    return round_up<int64_t>(most_boxes_, kBatch) * kernels::kScratchPerBox * width_;
  }
  // The number kept so far.
  int64_t shared_bytes() const override { return sizeof(size_t); }
  int64_t cost_per_element() const override { return 1 + most_boxes_ / 16; }
  size_t chain_length(const Frame& /*frame*/) const override { return kOneChain; }

  // Here, because late lengths are not known sooner.
  size_t start(Frame& frame) const override {
    const int64_t boxes = frame.inputs[0].view->shape[0];
    for (size_t i = 1; i < frame.inputs.size(); ++i) {
      require_one_each(i == 1 ? "scores" : "idxs", *frame.inputs[i].view, boxes);
    }
    kept_in(frame) = 0;
    return divide_up(static_cast<size_t>(boxes), kBoxesPerTask);
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    const auto boxes = static_cast<size_t>(frame.inputs[0].view->shape[0]);
    const kernels::Candidates candidates{
        .count = std::min(last * kBoxesPerTask, boxes) - first * kBoxesPerTask,
        .boxes = frame.inputs[0].data,
        .labels = frame.inputs.size() > 2 ? frame.inputs[2].as<int64_t>() : nullptr,
        .order = frame.inputs[1].as<int64_t>() + first * kBoxesPerTask,
        .threshold = threshold_};
    size_t& kept = kept_in(frame);
    kept = kernel_(candidates, frame.outputs[0].as<int64_t>(), kept, frame.scratch);
    frame.set_length(kept);
  }

  static void require_one_each(const char* name, const View& values, int64_t boxes) {
    if (values.shape == Dims{boxes}) return;
    fail(Status::kShapeMismatch, "'{}' has shape {}; expected [{}], a value for each box", name,
         values.shape, boxes);
  }

 private:
  static constexpr size_t kBoxesPerTask = 16;

  static size_t& kept_in(const Frame& frame) { return *reinterpret_cast<size_t*>(frame.shared); }

  kernels::NmsFunction kernel_;
  double threshold_;
  int64_t most_boxes_;
  int64_t width_;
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
  std::vector<View> inputs = {b.contiguous(b.widen(boxes)), b.cast(order, DType::kInt64)};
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
