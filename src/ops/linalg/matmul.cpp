// Cuts a batch of matrix products into blocks that fit the caches.
#include "ops/linalg/matmul.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "core/error.h"
#include "kernels/layout/copy.h"
#include "kernels/linalg/matmul.h"
#include "kernels/primitives.h"
#include "ops/layout/cut.h"
#include "ops/layout/packer.h"
#include "ops/linalg/dense.h"
#include "ops/reduce/reduce.h"

namespace oplane {
namespace {

using kernels::MatmulMethod;
using Matrix = Plane<const std::byte>;

constexpr int64_t kFew = 4;    // With fewer rows or columns, most of a tile would be idle.
constexpr int64_t kLong = 16;  // The shortest run that is worth streaming.
constexpr int64_t kDepth =
    kernels::kDeepestTile;            // The most terms that are summed one after another.
constexpr int64_t kDotDepth = 1024;   // A dot product keeps several sums.
constexpr int64_t kTaskSide = 128;    // Rows and columns of a task made of tiles.
constexpr int64_t kPanelBytes = 64;   // A row of packed b. kDepth of them stay in the L1 cache.
constexpr int64_t kStreamed = 32768;  // Elements of a streamed operand in one block.
constexpr int64_t kTaskProducts = 65536;
constexpr int64_t kFewestTasks = 64;
constexpr int64_t kBlocksPerSlab = 8;
constexpr int64_t kMostPartialSums = 1 << 20;
constexpr int64_t kTinyProducts = 32;    // A call of a kernel costs more than this many products.
constexpr int64_t kSmallProducts = 512;  // Packing an operand costs about this many.
constexpr int64_t kBatchBytes = 16384;   // Of tiny matrices, which are read many times over.

// The last two dimensions of a view.
struct MatrixShape {
  explicit MatrixShape(const View& view)
      : rows(view.shape[view.rank() - 2]),
        columns(view.shape.back()),
        row_stride(view.strides[view.rank() - 2]),
        column_stride(view.strides.back()) {}

  bool has_dense_rows() const { return columns == 1 || column_stride == 1; }
  bool has_dense_columns() const { return rows == 1 || row_stride == 1; }
  bool is_row_major() const {
    return rows == 1 || (columns > 1 && std::abs(column_stride) <= std::abs(row_stride));
  }

  int64_t rows;
  int64_t columns;
  int64_t row_stride;
  int64_t column_stride;
};

// Whether there are many matrices, each of which is little work.
bool are_small(const View& a, const View& b) {
  const MatrixShape left(a);
  return !a.late && !b.late && a.shape.product(0, a.rank() - 2) >= kLong && left.columns < kLong &&
         left.rows * left.columns <= kSmallProducts / b.shape.back();
}

MatmulMethod method_for(const View& a, const View& b) {
  const MatrixShape left(a);
  const MatrixShape right(b);
  if (are_small(a, b)) {
    const bool fills_tiles = right.columns >= kFew && right.has_dense_rows() &&
                             left.rows * left.columns * right.columns > kTinyProducts;
    return fills_tiles ? MatmulMethod::kTiles : MatmulMethod::kBatches;
  }
  if (right.columns < kFew && left.columns >= kLong && left.is_row_major()) {
    return MatmulMethod::kDots;
  }
  // With few terms, most of the work is writing the result, which is quickest row by row.
  const bool is_shallow = left.columns < kFew && right.columns >= kTaskSide;
  const bool streams_b =
      (left.rows < kFew || is_shallow) && right.columns >= kLong && right.is_row_major();
  return streams_b ? MatmulMethod::kRows : MatmulMethod::kTiles;
}

// Only a product of two matrices can be handed on, and only if its sums are not cut into slabs.
enum class Delivery : uint8_t { kStored, kHandedOn, kHandedOnTransposed };

// Inputs: a and b, with at least one batch dimension. Output: for each slab of the depth, its part
// of every sum. A task is one block of the output, or several whole matrices if they are small.
// Late sizes are cut at their capacity. Of the batch dimensions, only the last may be late.
class Matmul final : public Routine {
 public:
  Matmul(const View& a, const View& b, DType dtype, Engine engine,
         Delivery delivery = Delivery::kStored)
      : method_(method_for(a, b)),
        kernel_(kernels::matmul(dtype, method_, engine)),
        width_(static_cast<ptrdiff_t>(width_of(dtype))),
        a_packer_(a.dtype, dtype, engine),
        b_packer_(b.dtype, dtype, engine),
        outer_batches_(static_cast<size_t>(a.shape.product(0, a.rank() - 3))) {
    const MatrixShape left(a);
    const MatrixShape right(b);
    const int64_t m = left.rows;
    const int64_t k = left.columns;
    const int64_t n = right.columns;
    packs_a_ = a_packer_.converts();
    packs_b_ = b_packer_.converts();
    int64_t depth = std::min(k, kDepth);
    int64_t rows = kTaskSide;
    int64_t columns = kTaskSide;
    int64_t batches = kTaskProducts / (m * k) / n;
    if (method_ == MatmulMethod::kBatches) {
      rows = m;
      columns = n;
      batches = kBatchBytes / width_ / (m * k + k * n + m * n);
    } else if (method_ == MatmulMethod::kDots) {
      depth = std::min(k, kDotDepth);
      rows = kStreamed / depth;
      packs_a_ |= !left.has_dense_rows();
      packs_b_ |= !right.has_dense_columns();
      // Rows that are read once need not stay in a cache, and long runs of them arrive faster.
      if (n == 1 && !packs_a_) rows = std::max(rows, m / kFewestTasks);
    } else if (method_ == MatmulMethod::kRows) {
      columns = static_cast<int64_t>(kernels::kWidestRow) / width_;
      packs_b_ |= !right.has_dense_rows();
      if (packs_b_) columns = kStreamed / kDepth;
    } else {
      // Strides that spread a block over the cache's sets are worth undoing only if it is reused.
      const auto is_spread = [&](int64_t stride) {
        return depth * std::abs(stride) * width_ > kDepth * kPanelBytes;
      };
      packs_a_ |= n > kLong && is_spread(left.column_stride);
      packs_b_ |= !right.has_dense_rows() || (m > kLong && is_spread(right.row_stride));
      rows = std::max(rows, kTaskProducts / (depth * n));
      if (packs_a_) rows = std::min(rows, kTaskSide * kDepth / depth);
    }
    rows_ = Cut(m, rows);
    columns_ = Cut(n, columns);
    depths_ = Cut(k, depth);
    const bool has_panels = packs_b_ && method_ == MatmulMethod::kTiles;
    panel_ = has_panels ? static_cast<size_t>(kPanelBytes / width_) : columns_.step;
    batches_ = Cut(a.shape[a.rank() - 3], batches);

    // Long sums with few results are cut into slabs, which can run at once and round less.
    const int64_t results = a.size() / k * n;
    const int64_t most_slabs = std::max<int64_t>(kMostPartialSums / results, 1);
    const auto blocks = static_cast<int64_t>(depths_.count);
    const bool is_streamed = method_ != MatmulMethod::kTiles;
    const int64_t fewest_blocks = is_streamed ? kBlocksPerSlab : kBlocksPerSlab * kBlocksPerSlab;
    slabs_ = Cut(k, depth * std::clamp(divide_up(blocks, most_slabs), fewest_blocks, kDepth));

    if (packs_a_) a_bytes_ = a_packer_.scratch_bytes(static_cast<int64_t>(rows_.step) * depth);
    if (packs_b_) b_bytes_ = b_packer_.scratch_bytes(static_cast<int64_t>(panel_) * depth);
    if (delivery != Delivery::kStored && slabs_.count == 1) {
      if (delivery == Delivery::kHandedOnTransposed) turn_ = kernels::copy(width_of(dtype), engine);
      c_bytes_ =
          static_cast<int64_t>(rows_.step * columns_.step) * width_ * (turn_ != nullptr ? 2 : 1);
    }
    cost_ = std::max<int64_t>(std::min({m, k, n}) / 2, 1);
  }

  int64_t slabs() const { return static_cast<int64_t>(slabs_.count); }
  const char* name() const override { return "matmul"; }
  int64_t scratch_bytes() const override { return a_bytes_ + b_bytes_ + c_bytes_; }
  bool hands_results_on() const override { return c_bytes_ > 0; }
  int64_t cost_per_element() const override { return cost_; }

  size_t start(Frame& frame) const override {
    const int64_t left = MatrixShape(*frame.inputs[0].view).columns;
    const int64_t right = MatrixShape(*frame.inputs[1].view).rows;
    if (left != right) {
      fail(Status::kShapeMismatch,
           "the inner sizes found while the plan ran are {} and {}; expected equal ones", left,
           right);
    }
    return slabs_.count * outer_batches_ * batches_.count * rows_.count * columns_.count;
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    for (size_t task = first; task < last; ++task) run_task(frame, task);
  }

 private:
  // An operand within one task.
  struct Stack {
    Matrix matrix;
    ptrdiff_t batch_stride;
  };

  static Stack locate(const BoundView& operand, size_t outer, size_t batch, size_t row,
                      size_t column) {
    const View& view = *operand.view;
    const size_t inner = view.rank() - 3;
    const auto stride = [&](size_t dim) {
      return static_cast<ptrdiff_t>(view.strides[dim] * view.width());
    };
    const std::byte* data = operand.data + static_cast<ptrdiff_t>(batch) * stride(inner);
    for (size_t dim = inner; dim-- > 0;) {
      const auto size = static_cast<size_t>(view.shape[dim]);
      data += static_cast<ptrdiff_t>(outer % size) * stride(dim);
      outer /= size;
    }
    return {moved({data, stride(inner + 1), stride(inner + 2)}, row, column), stride(inner)};
  }

  [[gnu::always_inline]] static Matrix moved(Matrix matrix, size_t rows, size_t columns) {
    matrix.data += static_cast<ptrdiff_t>(rows) * matrix.row_stride +
                   static_cast<ptrdiff_t>(columns) * matrix.column_stride;
    return matrix;
  }

  void run_task(Frame& frame, size_t task) const {
    const size_t left = columns_.take(task);
    const size_t top = rows_.take(task);
    const size_t batch = batches_.take(task);
    const size_t outer = task % outer_batches_;
    const size_t front = task / outer_batches_ * slabs_.step;
    const Stack a = locate(frame.inputs[0], outer, batch, top, front);
    const Stack b = locate(frame.inputs[1], outer, batch, front, left);

    const size_t row_bytes = columns_.total * static_cast<size_t>(width_);
    const size_t first_row = (task * batches_.total + batch) * rows_.total + top;
    const Dims& shape = frame.inputs[0].view->shape;
    kernels::MatmulBlock whole{
        .rows = rows_.length_from(top, shape[shape.size() - 2]),
        .columns = columns_.length_from(left, frame.inputs[1].view->shape.back()),
        .depth = slabs_.length_from(front, shape.back()),
        .a = a.matrix,
        .b = b.matrix,
        .c = frame.outputs[0].data + first_row * row_bytes + left * static_cast<size_t>(width_),
        .c_stride = static_cast<ptrdiff_t>(row_bytes),
        .accumulates = false,
        .batches = batches_.length_from(batch, shape[shape.size() - 3]),
        .a_batch_stride = a.batch_stride,
        .b_batch_stride = b.batch_stride};
    if (whole.rows == 0 || whole.columns == 0 || whole.batches == 0) return;
    if (method_ == MatmulMethod::kBatches) return kernel_(whole);
    if (hands_results_on()) return hand_on(frame, whole, top, left);
    const bool is_one_block = !packs_a_ && !packs_b_ && depths_.count == 1 && whole.depth > 0;
    for (size_t count = whole.batches;;) {
      is_one_block ? kernel_(whole) : run_blocks(whole, frame.scratch);
      if (--count == 0) return;
      whole.a.data += a.batch_stride;
      whole.b.data += b.batch_stride;
      whole.c += rows_.total * row_bytes;
    }
  }

  void hand_on(Frame& frame, kernels::MatmulBlock block, size_t top, size_t left) const {
    block.c = frame.scratch + a_bytes_ + b_bytes_;
    block.c_stride = static_cast<ptrdiff_t>(block.columns) * width_;
    run_blocks(block, frame.scratch);
    size_t pitch = columns_.total;
    if (turn_ != nullptr) {
      std::swap(block.rows, block.columns);
      std::swap(top, left);
      pitch = rows_.total;
      const Matrix turned = {block.c, width_, block.c_stride};
      block.c += c_bytes_ / 2;
      block.c_stride = static_cast<ptrdiff_t>(block.columns) * width_;
      turn_(block.rows, block.columns, turned, {block.c, block.c_stride, width_});
    }
    if (block.columns == pitch) return frame.write(top * pitch, block.rows * pitch, block.c);
    for (size_t row = top; row < top + block.rows; ++row, block.c += block.c_stride) {
      frame.write(row * pitch + left, block.columns, block.c);
    }
  }

  void run_blocks(const kernels::MatmulBlock& whole, std::byte* scratch) const {
    for (size_t row = 0; whole.depth == 0 && row < whole.rows; ++row) {
      std::memset(whole.c + static_cast<ptrdiff_t>(row) * whole.c_stride, 0,
                  whole.columns * static_cast<size_t>(width_));
    }
    kernels::MatmulBlock block = whole;
    for (size_t front = 0; front < whole.depth; front += block.depth) {
      block.depth = std::min(depths_.step, whole.depth - front);
      block.accumulates = front != 0;
      block.a = moved(whole.a, 0, front);
      if (packs_a_) block.a = packed(a_packer_, block.rows, block.depth, block.a, scratch);
      for (size_t left = 0; left < whole.columns; left += block.columns) {
        block.columns = std::min(panel_, whole.columns - left);
        block.c = whole.c + static_cast<ptrdiff_t>(left) * width_;
        block.b = moved(whole.b, front, left);
        if (packs_b_) pack_b(block, scratch + a_bytes_);
        kernel_(block);
      }
    }
  }

  void pack_b(kernels::MatmulBlock& block, std::byte* scratch) const {
    const auto turned = [](Matrix x) { return Matrix{x.data, x.column_stride, x.row_stride}; };
    block.b = method_ == MatmulMethod::kDots
                  ? turned(packed(b_packer_, block.columns, block.depth, turned(block.b), scratch))
                  : packed(b_packer_, block.depth, block.columns, block.b, scratch);
  }

  Matrix packed(const Packer& packer, size_t rows, size_t columns, const Matrix& from,
                std::byte* scratch) const {
    packer.pack(rows, columns, from, scratch);
    return {scratch, static_cast<ptrdiff_t>(columns) * width_, width_};
  }

  MatmulMethod method_;
  kernels::MatmulFunction kernel_;
  ptrdiff_t width_;
  Packer a_packer_;
  Packer b_packer_;
  size_t
      outer_batches_;  // The product of all batch dimensions but the last, which `batches_` cuts.
  Cut batches_;
  Cut rows_;
  Cut columns_;
  Cut depths_;
  Cut slabs_;
  size_t panel_;  // Columns in one call of the kernel.
  bool packs_a_;
  bool packs_b_;
  int64_t a_bytes_ = 0;
  int64_t b_bytes_ = 0;
  int64_t c_bytes_ = 0;
  // Transposes a block before it is handed on.
  CopyFunction turn_ = nullptr;
  int64_t cost_;
};

// With one batch dimension, where the strides allow it.
std::optional<View> stacked(const View& view) {
  const MatrixShape layout(view);
  return view.reshape({view.shape.product(0, view.rank() - 2), layout.rows, layout.columns});
}

View record(Builder& builder, View a, View b, DType dtype, Dims shape) {
  if (const auto a_stack = stacked(a), b_stack = stacked(b); a_stack && b_stack) {
    a = *a_stack;
    b = *b_stack;
  }
  builder.use_ai_cpu_unless(kernels::has_vector_matmul(dtype));
  auto routine = std::make_unique<Matmul>(a, b, dtype, builder.engine());
  const int64_t slabs = routine->slabs();
  const View parts = builder.routine(
      std::move(routine),
      {.inputs = {a, b}, .outputs = {builder.temporary(dtype, {slabs, shape.product()})}});
  return builder.reshape(slabs == 1 ? parts : builder.cast(sum(builder, parts, {0}), dtype), shape);
}

// The dimension of the product that is late, if any.
Late late_of_product(const View& a, const View& b) {
  const size_t last = a.rank() - 1;
  const Late of_a = a.late.dim == last ? Late{} : a.late;
  const Late of_b = b.late.dim == last - 1 ? Late{} : b.late;
  if (of_a && of_b && of_a != of_b) b.require_known_size(b.late.dim);
  return of_a ? of_a : of_b;
}

View record_late(Builder& builder, View a, View b, DType dtype, Dims shape) {
  Late late = late_of_product(a, b);
  if (a.empty() || b.empty()) return builder.full(shape, 0, dtype, late);
  if (a.rank() == 2) {
    shape.insert(0, 1);
    return record_late(builder, a.unsqueeze(0), b.unsqueeze(0), dtype, shape).select(0, 0);
  }
  const size_t batch = a.rank() - 3;
  if (late && late.dim < batch) {
    std::swap(shape[late.dim], shape[batch]);
    const auto swapped = [&](const View& view) { return view.transpose(late.dim, batch); };
    return swapped(record_late(builder, swapped(a), swapped(b), dtype, shape));
  }

  builder.use_ai_cpu_unless(kernels::has_vector_matmul(dtype));
  auto routine = std::make_unique<Matmul>(a, b, dtype, builder.engine());
  // The slabs, and the product with the late dimension between all the others.
  const size_t dim = late ? late.dim : 0;
  const Dims slabs = {routine->slabs(), shape.product(0, dim), shape[dim], shape.product(dim + 1)};
  const View parts = builder.routine(
      std::move(routine),
      {.inputs = {a, b},
       .outputs = {builder.temporary(dtype, slabs, late ? Late{2, late.length} : late)}});
  const View total =
      slabs[0] == 1 ? parts : builder.owned(builder.cast(sum(builder, parts, {0}), dtype));
  return View::dense(dtype, shape, total.buffer, late);
}

// Small matrices are too short to convert one by one, and need a long run of their like.
View prepared(Builder& builder, const View& small, DType dtype) {
  const View converted = builder.cast(small.unexpanded(), dtype).expand(small.shape);
  const bool has_long_runs = small.shape[small.rank() - 3] >= kLong || stacked(converted);
  return has_long_runs ? converted : builder.clone(converted);
}

}  // namespace

View multiply_matrices(Builder& builder, const View& a, const View& b, DType dtype) {
  Dims shape = a.shape;
  shape.back() = b.shape.back();
  check_shape(shape);
  const bool is_late = a.late || b.late;
  if (!is_late && (a.empty() || b.empty())) return builder.full(shape, 0, dtype);

  const bool is_dot =
      shape.product() == 1 && a.late == transposed(b).late && !late_of_product(a, b);
  if (is_dot && a.size() >= kLong && kInexact.contains(dtype)) {
    // With no other sums to share its loads with, a sum loses little time by being pairwise.
    const View products = builder.map(kernels::kMul, dtype, {a, transposed(b)});
    return sum(builder, products, {static_cast<int64_t>(a.rank()) - 1});
  }
  const std::optional<View> b_stack = is_late ? std::nullopt : stacked(b);
  if (b_stack && b_stack->shape[0] > 1 && b_stack->strides[0] == 0) {
    // Matrices that share b are the rows of one.
    if (const auto rows = a.reshape({a.size() / a.shape.back(), a.shape.back()})) {
      return builder.reshape(multiply_matrices(builder, *rows, b_stack->select(0, 0), dtype),
                             shape);
    }
  }
  if (are_small(a, b)) {
    return record(builder, prepared(builder, a, dtype), prepared(builder, b, dtype), dtype, shape);
  }
  // Only a thin result is cheap enough to transpose back.
  if (std::min(MatrixShape(a).rows, shape.back()) < kFew &&
      method_for(a, b) == MatmulMethod::kTiles &&
      method_for(transposed(b), transposed(a)) != MatmulMethod::kTiles) {
    return transposed(multiply_matrices(builder, transposed(b), transposed(a), dtype));
  }
  return is_late ? record_late(builder, a, b, dtype, shape) : record(builder, a, b, dtype, shape);
}

View dot_rows(Builder& builder, const View& x, const View& y) {
  constexpr int64_t kLongRow = 128;
  const size_t last = x.rank() - 1;
  // Long dense rows are quicker as matrices, whose products stay in registers.
  if (x.shape == y.shape && x.rank() < kMaxRank && x.shape[last] >= kLongRow &&
      x.strides[last] == 1 && y.strides[last] == 1 && !x.late && !y.late) {
    return multiply_matrices(builder, x.unsqueeze(last), y.unsqueeze(last + 1),
                             accumulator_of(x.dtype))
        .select(last + 1, 0)
        .select(last, 0);
  }
  const View products = builder.map(kernels::kMul, {x, y});
  return sum(builder, products, {static_cast<int64_t>(last)}).select(last, 0);
}

View multiply_and_hand_on(Builder& builder, const View& a, const View& b, DType dtype) {
  if (a.late || b.late || a.empty() || b.empty()) return multiply_matrices(builder, a, b, dtype);
  const int64_t rows = a.shape[0];
  const int64_t columns = b.shape[1];
  // The right operand is packed, and the left one read where it lies. Packing all of b does not pay
  // for few rows.
  const bool is_turned =
      rows < std::min(kTaskSide / 2, columns) && !MatrixShape(b).has_dense_rows();
  const View left = (is_turned ? transposed(b) : a).unsqueeze(0);
  const View right = (is_turned ? transposed(a) : b).unsqueeze(0);
  builder.use_ai_cpu_unless(kernels::has_vector_matmul(dtype));
  auto routine =
      std::make_unique<Matmul>(left, right, dtype, builder.engine(),
                               is_turned ? Delivery::kHandedOnTransposed : Delivery::kHandedOn);
  if (!routine->hands_results_on()) return multiply_matrices(builder, a, b, dtype);
  return builder.routine(
      std::move(routine),
      {.inputs = {left, right}, .outputs = {builder.temporary(dtype, {rows, columns})}});
}

}  // namespace oplane
