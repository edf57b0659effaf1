#include "kernels/nn/sample.h"
#include "kernels/primitives.h"
#include "ops/layout/cut.h"
#include "ops/nn/lowerings.h"
#include "ops/nn/operands.h"

namespace oplane::ops {
namespace {

// Feed: the grid. Input: the images. A task is some points of one image.
class Sample final : public Routine {
 public:
  Sample(const kernels::Sampling& sampling, DType dtype, int64_t points)
      : sampling_(sampling),
        kernel_(kernels::sample(dtype)),
        width_(width_of(dtype)),
        points_(points, Frame::kShortestLimit / 4) {}

  const char* name() const override { return "sample"; }
  int64_t cost_per_element() const override { return 16; }

  size_t start(Frame& frame) const override {
    return static_cast<size_t>(frame.inputs[0].view->shape[0]) * points_.count;
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    const BoundView& images = frame.inputs[0];
    for (size_t task = first; task < last; ++task) {
      size_t image = task;
      const size_t point = points_.take(image);
      const size_t count = points_.length_from(point);
      const size_t rank = sampling_.rank;
      kernel_(
          sampling_, images.data + static_cast<ptrdiff_t>(image) * byte_stride(*images.view, 0),
          count, frame.read((image * points_.total + point) * rank, count * rank)[0],
          frame.outputs[0].data + (image * sampling_.channels * points_.total + point) * width_);
    }
  }

 private:
  kernels::Sampling sampling_;
  kernels::SampleFunction kernel_;
  size_t width_;
  Cut points_;
};

}  // namespace

Results grid_sample(Builder& b, const Arguments& args) {
  const View input = args.input();
  const View grid = args.tensor("grid", {input.dtype});
  const size_t rank = input.rank() - 2;
  if ((rank != 2 && rank != 3) || grid.rank() != input.rank() || grid.shape[0] != input.shape[0] ||
      grid.shape.back() != static_cast<int64_t>(rank) || input.shape.product(2) == 0) {
    refuse_shapes(args, "input", "grid",
                  "[batch, channels] and 2 or 3 sizes above 0, and a grid of that batch and rank "
                  "with a coordinate for each size");
  }
  Dims shape = grid.shape;
  shape.erase(rank + 1);
  shape.insert(1, input.shape[1]);
  const View images = widened(b, input);
  const View result = b.temporary(images.dtype, shape);
  kernels::Sampling sampling = {
      .blend = static_cast<kernels::Blend>(args.choice("mode")),
      .outside = static_cast<kernels::Outside>(args.choice("paddingMode")),
      .aligns_corners = args.flag("alignCorners"),
      .rank = rank,
      .sizes = {},
      .strides = {},
      .channels = static_cast<size_t>(input.shape[1]),
      .channel_stride = byte_stride(images, 1),
      .out_channel_stride = byte_stride(result, 1)};
  if (sampling.blend == kernels::Blend::kCubic && rank == 3) {
    fail(Status::kInvalidArgument, "'mode' is 'bicubic'; expected another for volumes");
  }
  for (size_t dim = 0; dim < rank; ++dim) {
    sampling.sizes[dim] = images.shape[rank + 1 - dim];
    sampling.strides[dim] = byte_stride(images, rank + 1 - dim);
  }
  b.use_ai_cpu_unless(/*has_vector_kernel=*/false);
  if (!result.empty()) {
    b.routine(std::make_unique<Sample>(sampling, images.dtype, shape.product(2)),
              {.feeds = {b.widen(grid)}, .inputs = {images}, .outputs = {result}});
  }
  return {b.cast(result, input.dtype)};
}

Results affine_grid(Builder& b, const Arguments& args) {
  using namespace kernels;
  const View theta = args.tensor("theta");
  b.accept("theta", theta.dtype);
  const Dims size = args.ints("size");
  const size_t rank = size.size() - 2;
  const auto coordinates = static_cast<int64_t>(rank);
  if ((rank != 2 && rank != 3) || *std::ranges::min_element(size) < 1 ||
      theta.shape != Dims{size[0], coordinates, coordinates + 1}) {
    fail(Status::kShapeMismatch,
         "'theta' has shape {} and 'size' is {}; expected [batch, 2, 3] and 4 sizes above 0, or "
         "[batch, 3, 4] and 5",
         theta.shape, size);
  }
  check_shape(size);
  // [batch, 1..., coordinates] for each column.
  View columns = b.cast(theta, DType::kFloat64);
  for (size_t dim = 0; dim < rank; ++dim) columns = columns.unsqueeze(1);
  View grid = columns.select(rank + 2, coordinates);
  for (size_t column = rank; column-- > 0;) {
    const int64_t count = size[rank + 1 - column];
    const int64_t span = args.flag("alignCorners") ? std::max<int64_t>(count - 1, 1) : count;
    const View doubled = b.map(kMul, DType::kFloat64, {b.iota({count}), 2});
    const View ramp = b.map(kDiv, {b.map(kSub, {doubled, count - 1}), span});
    const View term = b.map(kMul, {columns.select(rank + 2, static_cast<int64_t>(column)),
                                   along_channels(ramp, column + 1)});
    grid = b.map(kAdd, {grid, term});
  }
  return {b.cast(grid, theta.dtype)};
}

}  // namespace oplane::ops
