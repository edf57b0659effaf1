#include "kernels/dense/work.h"

#include <utility>

#include "core/dims.h"

namespace oplane::kernels::dense {
namespace {

// A set of tasks is worth other threads from the first, and a Job pauses after the second.
constexpr uint64_t kWorthHandingOver = 1 << 16;
constexpr uint64_t kLongestTurn = 1 << 20;

// Of a task of a product. Its part of `a` fills the scratch.
constexpr size_t kTaskRows = 32;
constexpr size_t kTaskColumns = 256;

// A coroutine's allocation can be told nothing.
constinit thread_local Work* current = nullptr;

// An odd number of cache lines, so that a column spreads over all the sets of a cache.
int64_t pitch_of(int64_t columns, DType dtype) {
  constexpr int64_t kLine = 64;
  const int64_t bytes = columns * static_cast<int64_t>(width_of(dtype));
  return bytes <= 2 * kLine ? bytes : (divide_up(bytes, kLine) | 1) * kLine;
}

void multiply_block(const Tasks& tasks, size_t task, std::byte* scratch) {
  const auto& p = static_cast<const Product&>(tasks);
  const size_t across = divide_up(p.c.columns, kTaskColumns);
  const size_t top = task / across * kTaskRows;
  const size_t left = task % across * kTaskColumns;
  const Grid c = p.c.block(top, left, kTaskRows, kTaskColumns);
  const size_t deepest = Work::kMostScratch / kTaskRows / width_of(c.dtype);
  const bool subtracts = p.mode == Product::kSubtract;
  for (size_t front = 0; front < p.a.columns; front += deepest) {
    const Grid a = p.a.block(top, front, kTaskRows, deepest);
    const ptrdiff_t width = c.column_stride;
    const ptrdiff_t pitch = static_cast<ptrdiff_t>(a.columns) * width;
    copy_now(a, {scratch, a.rows, a.columns, pitch, width, c.dtype}, subtracts ? -1 : 1);
    p.multiply({c.rows,
                c.columns,
                a.columns,
                {scratch, pitch, width},
                {p.b.address(front, left), p.b.row_stride, width},
                c.data,
                c.row_stride,
                p.mode != Product::kSet || front > 0});
  }
}

}  // namespace

Work::Work(std::byte* memory, size_t bytes, Engine engine, bool is_sliced) noexcept
    : rotate(rotate_rows(engine)),
      real_(row_kernels<double>(engine)),
      complex_(row_kernels<Z>(engine)),
      next_frame_(memory),
      frames_end_(memory + kFrameBytes),
      next_(frames_end_),
      end_(memory + bytes),
      is_sliced_(is_sliced) {}

int64_t Work::bytes_for(int64_t rows, int64_t columns, DType dtype) noexcept {
  return round_up<int64_t>(rows * pitch_of(columns, dtype), kMaxWidth);
}

std::byte* Work::take_bytes(size_t bytes) noexcept {
  bytes = round_up(bytes, kMaxWidth);
  // A method has asked for too little, which must not spoil what lies beyond.
  if (bytes > static_cast<size_t>(end_ - next_)) __builtin_trap();
  return std::exchange(next_, next_ + bytes);
}

Grid Work::take_grid(size_t rows, size_t columns, DType dtype) noexcept {
  const auto pitch = static_cast<size_t>(pitch_of(static_cast<int64_t>(columns), dtype));
  return {take_bytes(rows * pitch),
          rows,
          columns,
          static_cast<ptrdiff_t>(pitch),
          static_cast<ptrdiff_t>(width_of(dtype)),
          dtype};
}

void Work::attend(std::byte* scratch) noexcept {
  current = this;
  scratch_ = scratch;
}

void Work::begin(const Job& job) noexcept {
  innermost_ = job.handle_;
  next_ = frames_end_;
}

const Tasks* Work::advance() noexcept {
  for (;;) {
    const auto job = std::coroutine_handle<Job::promise_type>::from_address(innermost_.address());
    job.resume();
    if (!job.done()) return pending_;
    innermost_ = job.promise().parent;
    if (innermost_) continue;
    job.destroy();
    return nullptr;
  }
}

void* Job::promise_type::operator new(size_t bytes) {
  Work& work = *current;
  bytes = round_up(bytes, kMaxWidth);
  if (bytes > static_cast<size_t>(work.frames_end_ - work.next_frame_)) __builtin_trap();
  return std::exchange(work.next_frame_, work.next_frame_ + bytes);
}

void Job::promise_type::operator delete(void* frame) {
  current->next_frame_ = static_cast<std::byte*>(frame);
}

bool Job::await_ready() noexcept {
  memory_mark_ = current->next_;
  handle_.resume();
  return handle_.done();
}

void Job::await_resume() noexcept {
  handle_.destroy();
  current->next_ = memory_mark_;
}

bool Tasks::await_ready() const noexcept {
  Work& work = *current;
  if (work.is_sliced_ && count > 0) {
    work.spent_ += cost;
    if ((count > 1 && cost >= kWorthHandingOver) || work.spent_ >= kLongestTurn) return false;
  }
  for (size_t task = 0; task < count; ++task) run(*this, task, work.scratch_);
  return true;
}

void Tasks::await_suspend(std::coroutine_handle<> job) const noexcept {
  Work& work = *current;
  work.spent_ = 0;
  work.pending_ = this;
  work.innermost_ = job;
}

Copy::Copy(const Grid& source, const Grid& target, unsigned taken, double scale) noexcept
    : from(source),
      to(target),
      part(taken),
      factor(scale),
      step(std::max<size_t>(rows_per_task(target.columns), 8)) {
  count = to.empty() ? 0 : tasks_for(to.rows, step);
  cost = 2 * uint64_t{to.rows} * to.columns;
  run = [](const Tasks& tasks, size_t task, std::byte* /*scratch*/) {
    const auto& p = static_cast<const Copy&>(tasks);
    copy_rows(p.from, p.to, task * p.step, std::min((task + 1) * p.step, p.to.rows), p.part,
              p.factor);
  };
}

Product::Product(const Work& work, const Grid& result, Mode how, const Grid& left,
                 const Grid& right) noexcept
    : Tasks{divide_up(result.rows, kTaskRows) * divide_up(result.columns, kTaskColumns),
            uint64_t{result.rows} * result.columns * left.columns, multiply_block},
      c(result),
      a(left),
      b(right),
      mode(how),
      multiply(result.dtype == DType::kFloat64 ? work.kernels<double>().multiply
                                               : work.kernels<Z>().multiply) {}

}  // namespace oplane::kernels::dense
