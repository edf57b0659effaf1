// Attention for a block of queries against a block of keys at a time, so that the whole matrix of
// scores never exists. The scores are transposed, which lets keys and values be read where they
// lie.
#include "kernels/nn/attention.h"

#include <cmath>
#include <limits>

#include "kernels/layout/copy.h"
#include "kernels/linalg/matmul.h"
#include "kernels/primitives.h"
#include "ops/layout/cut.h"
#include "ops/layout/packer.h"
#include "ops/linalg/dense.h"
#include "ops/nn/lowerings.h"
#include "ops/nn/operands.h"

namespace oplane::ops {
namespace {

using kernels::MatmulMethod;
using Matrix = Plane<const std::byte>;

// Inputs of one rank: the queries, the keys, the values, a batch of the scale, a batch of
// -infinity, and the mask if there is one. Each batch dimension divides the output's. A task is a
// block of queries.
class Attention final : public Routine {
 public:
  enum Input : uint8_t { kQuery, kKey, kValue, kScale, kExcluded, kMask };

  Attention(const std::vector<View>& inputs, bool is_causal, Engine engine)
      : dtype_(inputs[kQuery].dtype),
        engine_(engine),
        kernel_(kernels::attention(dtype_, engine)),
        width_(width_of(dtype_)),
        copy_(kernels::copy(width_, engine)),
        is_causal_(is_causal),
        queries_(rows_of(inputs[kQuery]), kBatch),
        keys_(rows_of(inputs[kKey]), kernels::kMostKeys),
        depth_(static_cast<size_t>(columns_of(inputs[kQuery]))),
        features_(static_cast<size_t>(columns_of(inputs[kValue]))) {
    const auto reserve = [&](size_t rows) {
      const auto elements =
          round_up<int64_t>(static_cast<int64_t>(uint64_t{rows} * queries_.step), kBatch);
      return static_cast<size_t>(
          std::exchange(scratch_bytes_, scratch_bytes_ + elements * static_cast<int64_t>(width_)));
    };
    // The queries, and in the end the results, come first.
    reserve(std::max(depth_, features_));
    greatest_ = reserve(1);
    total_weight_ = reserve(1);
    sums_ = reserve(features_);
    scores_ = reserve(keys_.step);
    if (inputs.size() <= kMask) return;
    const DType given = inputs[kMask].dtype;
    is_mask_added_ = given != DType::kBool;
    mask_packer_.emplace(given, is_mask_added_ ? dtype_ : given, engine);
    mask_ = reserve(2 * keys_.step + 2 * kBatch);
  }

  const char* name() const override { return "attention"; }
  bool hands_results_on() const override { return true; }
  int64_t scratch_bytes() const override { return scratch_bytes_; }
  int64_t cost_per_element() const override {
    return static_cast<int64_t>(std::min(queries_.total, keys_.total)) / 4 + 1;
  }

  size_t start(Frame& frame) const override {
    const View& output = *frame.outputs[0].view;
    return static_cast<size_t>(output.shape.product(0, output.rank() - 2)) * queries_.count;
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    for (size_t task = first; task < last; ++task) run_task(frame, task);
  }

 private:
  // An input's matrix for one of the output's, from a row and a column.
  static Matrix locate(const Frame& frame, Input input, size_t batch, size_t row,
                       size_t column = 0) {
    const View& view = *frame.inputs[input].view;
    const size_t rows = view.rank() - 2;
    Matrix matrix = {frame.inputs[input].data, byte_stride(view, rows),
                     byte_stride(view, rows + 1)};
    matrix.data += static_cast<ptrdiff_t>(row) * matrix.row_stride +
                   static_cast<ptrdiff_t>(column) * matrix.column_stride;
    for (size_t dim = rows; dim-- > 0;) {
      const auto size = static_cast<size_t>(frame.outputs[0].view->shape[dim]);
      const size_t sharers = size / static_cast<size_t>(view.shape[dim]);
      matrix.data += static_cast<ptrdiff_t>(batch % size / sharers) * byte_stride(view, dim);
      batch /= size;
    }
    return matrix;
  }

  static Matrix turned(const Matrix& x) { return {x.data, x.column_stride, x.row_stride}; }

  Plane<std::byte> dense(std::byte* data, size_t columns) const {
    return {data, static_cast<ptrdiff_t>(columns * width_), static_cast<ptrdiff_t>(width_)};
  }

  void map(const Primitive& primitive, size_t count, std::initializer_list<Source> operands,
           std::byte* out) const {
    primitive.find(dtype_, dtype_)
        ->function_for(engine_)(round_up(count, kBatch), operands.begin(), out);
  }

  // c = a b, or c += a b, where b and c are dense.
  void multiply(size_t rows, size_t columns, size_t depth, Matrix a, const std::byte* b,
                std::byte* c, bool accumulates) const {
    const auto width = static_cast<ptrdiff_t>(width_);
    const ptrdiff_t pitch = static_cast<ptrdiff_t>(columns) * width;
    kernels::MatmulBlock block = {rows, columns, 0, a, {b, pitch, width}, c, pitch, accumulates};
    // A lone query would leave most of a tile idle.
    MatmulMethod method = MatmulMethod::kTiles;
    if (columns == 1 && a.column_stride == width) {
      method = MatmulMethod::kDots;
    } else if (columns == 1 && a.row_stride == width && rows * width_ <= kernels::kWidestRow) {
      method = MatmulMethod::kRows;
      block = {1, rows, 0, {b, 0, width}, turned(a), c, 0, accumulates};
    }
    for (; depth != 0; depth -= block.depth, block.accumulates = true) {
      block.depth = std::min(depth, kernels::kDeepestTile);
      kernels::matmul(dtype_, method, engine_)(block);
      block.a.data += static_cast<ptrdiff_t>(block.depth) * block.a.column_stride;
      block.b.data += static_cast<ptrdiff_t>(block.depth) * block.b.row_stride;
    }
  }

  void run_task(Frame& frame, size_t task) const {
    const size_t query = queries_.take(task);
    const size_t count = queries_.length_from(query);
    std::byte* const scratch = frame.scratch;
    copy_(depth_, count, turned(locate(frame, kQuery, task, query)), dense(scratch, count));
    map(kernels::kMul, depth_ * count,
        {Source::run(scratch), Source::repeated(frame.inputs[kScale].data)}, scratch);

    const kernels::Attended state = {count, features_, scratch + greatest_, scratch + total_weight_,
                                     scratch + sums_};
    std::byte* const scores = scratch + scores_;
    kernel_.begin(state);
    const size_t end = is_causal_ ? std::min(keys_.total, query + count) : keys_.total;
    for (size_t key = 0; key < end; key += keys_.step) {
      const size_t keys = std::min(keys_.step, end - key);
      multiply(keys, count, depth_, locate(frame, kKey, task, key), scratch, scores, false);
      if (mask_packer_) apply_mask(frame, locate(frame, kMask, task, query, key), keys, count);
      for (size_t later = std::max(key, query + 1); is_causal_ && later < key + keys; ++later) {
        copy_(1, later - query, {frame.inputs[kExcluded].data, 0, 0},
              dense(scores + (later - key) * count * width_, count));
      }
      kernel_.weigh(state, keys, scores);
      multiply(features_, count, keys, turned(locate(frame, kValue, task, key)), scores, state.sums,
               true);
    }
    kernel_.finish(state);

    const auto width = static_cast<ptrdiff_t>(width_);
    copy_(count, features_, {state.sums, width, static_cast<ptrdiff_t>(count) * width},
          dense(scratch, features_));
    frame.write((task * queries_.total + query) * features_, count * features_, scratch);
  }

  void apply_mask(const Frame& frame, const Matrix& part, size_t keys, size_t queries) const {
    mask_packer_->pack(keys, queries, turned(part), frame.scratch + mask_);
    const Source mask = Source::run(frame.scratch + mask_);
    std::byte* const scores = frame.scratch + scores_;
    if (is_mask_added_)
      return map(kernels::kAdd, keys * queries, {Source::run(scores), mask}, scores);
    map(kernels::kWhere, keys * queries,
        {mask, Source::run(scores), Source::repeated(frame.inputs[kExcluded].data)}, scores);
  }

  DType dtype_;
  Engine engine_;
  kernels::AttentionKernel kernel_;
  size_t width_;
  CopyFunction copy_;
  bool is_causal_;
  bool is_mask_added_ = false;
  std::optional<Packer> mask_packer_;
  Cut queries_;
  Cut keys_;
  size_t depth_;
  size_t features_;
  // Where the parts of the scratch start.
  size_t greatest_;
  size_t total_weight_;
  size_t sums_;
  size_t scores_;
  size_t mask_ = 0;
  int64_t scratch_bytes_ = 0;
};

// A batch of one value, as a map kernel reads it.
View batch_of_value(Builder& b, double value, DType dtype) {
  std::array<double, kBatch> doubles;
  std::array<float, kBatch> floats;
  doubles.fill(value);
  floats.fill(static_cast<float>(value));
  return dtype == DType::kFloat64 ? b.constant(dtype, {kBatch}, doubles.data())
                                  : b.constant(dtype, {kBatch}, floats.data());
}

// The batch dimensions that the queries share with the keys or the values.
Dims shared_batch(const Arguments& args, const Dims& so_far, const char* name) {
  Dims batch = batch_of(args.tensor(name));
  const Dims of_query = batch_of(args.tensor("query"));
  const bool is_grouped = args.flag("enableGqa") && !batch.empty() && !of_query.empty();
  if (is_grouped && batch.back() > 0 && of_query.back() % batch.back() == 0) {
    batch.back() = of_query.back();
  } else if (is_grouped) {
    refuse_shapes(args, "query", name, "a number of heads that divides that of the queries");
  }
  if (!can_broadcast(so_far, batch)) {
    refuse_shapes(args, can_broadcast(of_query, batch) ? "key" : "query", name,
                  "batch dimensions that broadcast, or 'enableGqa' for fewer heads");
  }
  return broadcast_shapes(so_far, batch);
}

}  // namespace

Results scaled_dot_product_attention(Builder& b, const Arguments& args) {
  const DType dtype = args.tensor("query").dtype;
  b.accept("query", dtype);
  std::vector<View> inputs;
  for (const char* name : {"query", "key", "value"}) {
    require_dtype(args.operand(name), {dtype});
    inputs.push_back(widened(b, of_rank(args, 2, name)));
  }
  const int64_t depth = columns_of(inputs[0]);
  const int64_t keys = rows_of(inputs[1]);
  if (columns_of(inputs[1]) != depth) refuse_shapes(args, "query", "key", "equal last sizes");
  if (rows_of(inputs[2]) != keys) refuse_shapes(args, "key", "value", "a value for each key");
  Dims shape = shared_batch(args, shared_batch(args, batch_of(inputs[0]), "key"), "value");
  shape.push_back(rows_of(inputs[0]));
  shape.push_back(keys);
  for (View& input : inputs) {
    while (input.rank() < shape.size()) input = input.unsqueeze(0);
  }

  const DType wide = inputs[0].dtype;
  const double usual_scale = 1 / std::sqrt(static_cast<double>(depth));
  inputs.push_back(batch_of_value(b, args.has("scale") ? args.real("scale") : usual_scale, wide));
  inputs.push_back(batch_of_value(b, -std::numeric_limits<double>::infinity(), wide));
  if (args.has("attnMask")) {
    const View mask = args.tensor("attnMask", {DType::kBool, dtype, DType::kFloat32});
    if (!fits_within(mask.shape, shape)) {
      refuse_shapes(args, "query", "attnMask", format("a mask that broadcasts to {}", shape));
    }
    inputs.push_back(raised_to(mask, shape.size()));
  }

  shape.back() = columns_of(inputs[2]);
  check_shape(shape);
  if (shape.product() == 0 || keys == 0) return {b.full(shape, 0, dtype)};
  if (depth == 0) refuse_shapes(args, "query", "key", "at least one element in each row");
  const View result =
      b.routine(std::make_unique<Attention>(inputs, args.flag("isCausal"), b.engine()),
                {.inputs = inputs, .outputs = {b.temporary(wide, shape)}});
  return {b.cast(result, dtype)};
}

}  // namespace oplane::ops
