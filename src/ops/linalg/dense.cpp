#include "ops/linalg/dense.h"

#include <new>

#include "kernels/primitives.h"
#include "lowering/arguments.h"
#include "ops/linalg/matmul.h"

namespace oplane {
namespace {

using namespace kernels::dense;

// In multiplications: what a task of several matrices should take, and from where one matrix is cut
// into phases. Beside its arithmetic, each matrix costs about the last.
constexpr double kTaskCost = 1 << 17;
constexpr double kSlicedCost = 1 << 22;
constexpr double kOverhead = 1 << 9;

// Matrix `index` of a batch, in row-major order.
[[gnu::always_inline]] inline std::byte* locate(const BoundView& operand, size_t index) {
  const View& view = *operand.view;
  std::byte* data = operand.data;
  for (size_t dim = view.rank() - 2; dim-- > 0 && index != 0;) {
    const auto size = static_cast<size_t>(view.shape[dim]);
    data += static_cast<ptrdiff_t>(index % size) *
            static_cast<ptrdiff_t>(view.strides[dim] * view.width());
    index /= size;
  }
  return data;
}

Grid grid_of(const View& view) {
  const auto stride = [&](size_t back) {
    return static_cast<ptrdiff_t>(view.strides[view.rank() - back] * view.width());
  };
  return {nullptr,
          static_cast<size_t>(rows_of(view)),
          static_cast<size_t>(columns_of(view)),
          stride(2),
          stride(1),
          view.dtype};
}

// Small matrices are several to a task. Large ones go one after another, and each set of tasks that
// one of them hands over is a phase.
class Dense final : public Routine {
 public:
  Dense(const DenseCall& call, const std::vector<View>& inputs, const std::vector<View>& outputs,
        Engine engine)
      : name_(call.method.name),
        failure_(call.failure),
        engine_(engine),
        batch_(outputs.back().shape) {
    problem_.flags = call.flags;
    for (size_t i = 0; i < inputs.size(); ++i) problem_.in[i] = grid_of(inputs[i]);
    for (size_t i = 0; i + 1 < outputs.size(); ++i) problem_.out[i] = grid_of(outputs[i]);
    const DType dtype = wide_of(inputs[0].dtype);
    solve_ = kComplexes.contains(dtype) ? call.method.complex : call.method.real;
    const Needs needs = call.method.needs(problem_, dtype);
    bytes_ = round_up<int64_t>(needs.bytes, kMaxWidth) + int64_t{Work::kFrameBytes};
    is_sliced_ = needs.cost >= kSlicedCost;
    count_ = static_cast<size_t>(batch_.product());
    per_task_ = static_cast<size_t>(kTaskCost / (needs.cost + kOverhead)) + 1;
    cost_ =
        static_cast<int64_t>((needs.cost + kOverhead) /
                             static_cast<double>(1 + rows_of(inputs[0]) * columns_of(inputs[0]))) +
        1;
    // What a product packs is part of a matrix that the method holds.
    packing_bytes_ = std::min<int64_t>(bytes_ - int64_t{Work::kFrameBytes}, Work::kMostScratch);
  }

  const char* name() const override { return name_; }
  bool can_fail_after_writing() const override { return true; }
  int64_t cost_per_element() const override { return cost_; }
  int64_t scratch_bytes() const override { return packing_bytes_ + (is_sliced_ ? 0 : bytes_); }
  int64_t shared_bytes() const override {
    return is_sliced_ ? int64_t{sizeof(Progress)} + bytes_ : 0;
  }

  size_t start(Frame& frame) const override {
    if (!is_sliced_) return divide_up(count_, per_task_);
    new (frame.shared) Progress{
        {frame.shared + sizeof(Progress), static_cast<size_t>(bytes_), engine_, true}, problem_};
    // Nothing may be written yet, so the first phase is empty.
    return 1;
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    if (is_sliced_) {
      const Tasks* const tasks = progress_of(frame).tasks;
      for (size_t task = first; tasks != nullptr && task < last; ++task)
        tasks->run(*tasks, task, frame.scratch);
      return;
    }
    Work work(frame.scratch + packing_bytes_, static_cast<size_t>(bytes_), engine_, false);
    work.attend(frame.scratch);
    Problem problem = problem_;
    for (size_t index = first * per_task_; index < std::min(last * per_task_, count_); ++index) {
      begin(frame, index, work, problem);
      work.advance();
      infos_of(frame)[index] = problem.info;
    }
  }

  size_t next_phase(Frame& frame) const override {
    if (!is_sliced_) return 0;
    auto& [work, problem, index, tasks] = progress_of(frame);
    work.attend(frame.scratch);
    for (; index < count_; ++index) {
      if (tasks == nullptr) begin(frame, index, work, problem);
      tasks = work.advance();
      if (tasks != nullptr) return tasks->count;
      infos_of(frame)[index] = problem.info;
    }
    return 0;
  }

  void finish(Frame& frame) const override {
    const int32_t* const infos = infos_of(frame);
    for (size_t index = 0; index < count_; ++index) {
      if (infos[index] < 0 || (infos[index] > 0 && failure_ != Status::kOk))
        refuse(index, infos[index]);
    }
  }

 private:
  struct alignas(kMaxWidth) Progress {
    Work work;
    Problem problem;
    size_t index = 0;
    const Tasks* tasks = nullptr;
  };

  static Progress& progress_of(const Frame& frame) {
    return *reinterpret_cast<Progress*>(frame.shared);
  }
  static int32_t* infos_of(const Frame& frame) { return frame.outputs.back().as<int32_t>(); }

  void begin(const Frame& frame, size_t index, Work& work, Problem& problem) const {
    for (size_t i = 0; i < frame.inputs.size(); ++i)
      problem.in[i].data = locate(frame.inputs[i], index);
    for (size_t i = 0; i + 1 < frame.outputs.size(); ++i) {
      Grid& out = problem.out[i];
      out.data = frame.outputs[i].data + index * out.rows * out.columns * width_of(out.dtype);
    }
    problem.info = 0;
    work.begin(solve_(work, problem));
  }

  [[noreturn]] void refuse(size_t index, int32_t info) const {
    Dims position = batch_;
    for (size_t dim = batch_.size(); dim-- > 0; index /= static_cast<size_t>(batch_[dim])) {
      position[dim] = static_cast<int64_t>(index) % batch_[dim];
    }
    const std::string matrix =
        batch_.empty() ? "the matrix" : format("the matrix of batch element {}", position);
    if (info == Problem::kNotFinite) {
      fail(Status::kInvalidArgument, "{} holds NaN or an infinity; expected finite numbers",
           matrix);
    }
    if (info == Problem::kBadPivots) {
      fail(Status::kIndexOutOfRange, "{} has a stray pivot; expected 'pivots' from 1 to {}", matrix,
           problem_.in[0].rows);
    }
    if (info == Problem::kNotConverged)
      fail(Status::kNoConvergence, "the iteration did not converge for {}", matrix);
    fail(failure_,
         failure_ == Status::kSingularMatrix
             ? "{} is singular: pivot {} is 0, counting from 1"
             : "{} is not positive definite: pivot {} is not above 0, counting from 1",
         matrix, info);
  }

  const char* name_;
  Status failure_;
  Engine engine_;
  Dims batch_;
  Problem problem_;
  Job (*solve_)(Work&, Problem&);
  int64_t bytes_;
  int64_t packing_bytes_;
  int64_t cost_;
  size_t count_;
  size_t per_task_;
  bool is_sliced_;
};

Dims stacked_shape(Dims batch, int64_t rows, int64_t columns) {
  batch.push_back(rows);
  batch.push_back(columns);
  return batch;
}

// Expands each to the batch shape that theirs broadcast to, and returns that.
Dims broadcast_batches(std::vector<View>& stacks) {
  Dims batch;
  for (const View& each : stacks) {
    if (!can_broadcast(batch, batch_of(each))) {
      fail(Status::kShapeMismatch,
           "the batch dimensions are {} and {}; expected ones that broadcast", batch,
           batch_of(each));
    }
    batch = broadcast_shapes(batch, batch_of(each));
  }
  for (View& each : stacks)
    each = each.expand(stacked_shape(batch, rows_of(each), columns_of(each)));
  return batch;
}

}  // namespace

Dims batch_of(const View& a) {
  Dims batch = a.shape;
  batch.erase(batch.size() - 1);
  batch.erase(batch.size() - 1);
  return batch;
}

Results run_dense(Builder& b, const DenseCall& call) {
  std::vector<View> inputs(call.inputs.begin(), call.inputs.end());
  const Dims batch = broadcast_batches(inputs);
  Results outputs;
  for (const auto& [dtype, rows, columns] : call.outputs) {
    outputs.push_back(b.temporary(dtype, stacked_shape(batch, rows, columns)));
  }
  outputs.push_back(b.temporary(DType::kInt32, batch));
  b.routine(std::make_unique<Dense>(call, inputs, outputs, b.engine()),
            {.inputs = inputs, .outputs = outputs});
  return outputs;
}

View matrices(const Arguments& args, const char* name) {
  const View a = args.tensor(name, {args.input().dtype});
  if (a.rank() >= 2) return a;
  fail(Status::kShapeMismatch, "'{}' has shape {}; expected at least two dimensions", name,
       a.shape);
}

View squares(const Arguments& args, const char* name) {
  const View a = matrices(args, name);
  if (rows_of(a) == columns_of(a)) return a;
  fail(Status::kShapeMismatch, "'{}' has shape {}; expected square matrices", name, a.shape);
}

View adjoint(Builder& b, const View& a) {
  return transposed(kComplexes.contains(a.dtype) ? b.map(kernels::kConj, {a}) : a);
}

View product(Builder& b, const View& left, const View& right, DType dtype) {
  std::vector<View> stacks = {left, right};
  broadcast_batches(stacks);
  return multiply_matrices(b, stacks[0], stacks[1], dtype);
}

}  // namespace oplane
