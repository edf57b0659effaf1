// Lets a factorisation be written as plain loops, and still be cut into a routine's phases.
//
// It is a coroutine, a Job, which awaits other Jobs and sets of Tasks. A small matrix never
// suspends: its tasks simply run. A large one hands each large set to its driver, which may share
// the tasks between threads or yield between them. The arithmetic is the same either way.
#pragma once

#include <coroutine>

#include "kernels/dense/matrix.h"

namespace oplane::kernels::dense {

class Job;
struct Tasks;

// The memory and the progress of one matrix.
class Work {
 public:
  // The part of its memory that holds the coroutines' own variables.
  static constexpr size_t kFrameBytes = 3072 * sizeof(void*);
  static constexpr size_t kMostScratch = 32 << 10;

  Work(std::byte* memory, size_t bytes, Engine engine, bool is_sliced) noexcept;

  // What a matrix takes.
  static int64_t bytes_for(int64_t rows, int64_t columns, DType dtype) noexcept;

  // Uninitialised, and given back when the Job that took it ends.
  template <class T>
  T* take(size_t count) {
    return reinterpret_cast<T*>(take_bytes(count * sizeof(T)));
  }
  template <class T>
  Matrix<T> matrix(size_t rows, size_t columns) {
    return take_grid(rows, columns, Element<T>::kDType);
  }

  template <class T>
  const RowKernels<T>& kernels() const {
    if constexpr (std::is_same_v<T, double>) {
      return real_;
    } else {
      return complex_;
    }
  }
  RotateFunction rotate;

  // For the driver. It makes a Job only between `attend` and `begin`. `advance` returns the tasks
  // that must run before it is called again, or null at the end.
  void attend(std::byte* scratch) noexcept;
  void begin(const Job& job) noexcept;
  const Tasks* advance() noexcept;

 private:
  friend class Job;
  friend struct Tasks;

  std::byte* take_bytes(size_t bytes) noexcept;
  Grid take_grid(size_t rows, size_t columns, DType dtype) noexcept;

  RowKernels<double> real_;
  RowKernels<Z> complex_;
  std::byte* next_frame_;
  std::byte* frames_end_;
  std::byte* next_;
  std::byte* end_;
  std::byte* scratch_ = nullptr;
  bool is_sliced_;
  // Since it last suspended.
  uint64_t spent_ = 0;
  std::coroutine_handle<> innermost_;
  const Tasks* pending_ = nullptr;
};

// NOLINTBEGIN(readability-identifier-naming, readability-convert-member-functions-to-static)
class [[nodiscard]] Job {
 public:
  struct promise_type {
    // The one that awaits it, once it has suspended.
    std::coroutine_handle<> parent;

    static void* operator new(size_t bytes);
    static void operator delete(void* frame);
    Job get_return_object() {
      return Job(std::coroutine_handle<promise_type>::from_promise(*this));
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { __builtin_trap(); }
  };

  bool await_ready() noexcept;
  void await_suspend(std::coroutine_handle<> parent) noexcept { handle_.promise().parent = parent; }
  void await_resume() noexcept;

 private:
  friend class Work;
  explicit Job(std::coroutine_handle<promise_type> handle) : handle_(handle) {}

  std::coroutine_handle<promise_type> handle_;
  std::byte* memory_mark_ = nullptr;
};

// Independent pieces of work, which between them take about `cost` multiplications.
struct [[nodiscard]] Tasks {
  size_t count;
  uint64_t cost;
  void (*run)(const Tasks& tasks, size_t task, std::byte* scratch);

  bool await_ready() const noexcept;
  void await_suspend(std::coroutine_handle<> job) const noexcept;
  void await_resume() const noexcept {}
};
// NOLINTEND(readability-identifier-naming, readability-convert-member-functions-to-static)

// Spares a small matrix the division.
inline size_t tasks_for(size_t total, size_t step) {
  return total <= step ? std::min<size_t>(total, 1) : (total + step - 1) / step;
}

// Calls `body(first, last, scratch)` on each `step` of the numbers below `total`, of which each
// costs `cost`.
template <class Body>
struct Ranges : Tasks {
  Ranges(size_t all, size_t each, uint64_t cost_of_one, Body function)
      : Tasks{tasks_for(all, each), all * cost_of_one, run_range},
        total(all),
        step(each),
        body(function) {}

  static void run_range(const Tasks& tasks, size_t task, std::byte* scratch) {
    const auto& self = static_cast<const Ranges&>(tasks);
    self.body(task * self.step, std::min((task + 1) * self.step, self.total), scratch);
  }

  size_t total;
  size_t step;
  Body body;
};

// How many rows of that length make a task.
inline size_t rows_per_task(size_t length) { return length <= 16 ? 128 : 4096 / (length + 16) + 1; }

// Counts work that a Job did by itself, and lets it be interrupted there.
inline Tasks pause(uint64_t cost) {
  return {1, cost, [](const Tasks& /*tasks*/, size_t /*task*/, std::byte* /*scratch*/) {}};
}

// As `copy_rows`, for all of them.
struct Copy : Tasks {
  Copy(const Grid& source, const Grid& target, unsigned taken = kWhole, double scale = 1) noexcept;

  Grid from;
  Grid to;
  unsigned part;
  double factor;
  size_t step;
};

inline Copy identity(const Grid& target) { return {target, target, kUnit}; }

// c = a b, c += a b or c -= a b. The rows of b and c are dense, and neither is conjugated.
struct Product : Tasks {
  enum Mode : uint8_t { kSet, kAdd, kSubtract };
  Product(const Work& work, const Grid& result, Mode how, const Grid& left,
          const Grid& right) noexcept;

  Grid c;
  Grid a;
  Grid b;
  Mode mode;
  MatmulFunction multiply;
};

}  // namespace oplane::kernels::dense
