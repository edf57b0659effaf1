// Records graphs from a few integer operators of its own, so that these tests need no real ones.
#pragma once

#include <vector>

#include "executor/executor.h"

namespace oplane::test {

// Every tensor is uint32. Arithmetic wraps.
class ToyGraph {
 public:
  View input(const Dims& shape);
  View scalar(uint32_t value);

  // 3a + 1
  View step(const View& a);
  // 31a + b, broadcasting.
  View mix(const View& a, const View& b);
  View copy(const View& a);
  // In place, as if `value` were read first.
  void write(const View& target, const View& value);
  // Routines: running totals in row-major order, and the odd values, whose length is late.
  View running_total(const View& a);
  View odd_values(const View& a);

  Graph graph;

 private:
  View map(const Primitive* primitive, std::vector<View> feeds);
};

using Words = std::vector<uint32_t>;

// Runs the nodes one after another, an element at a time, and returns the results' elements.
std::vector<Words> interpret(const Graph& graph, const std::vector<View>& results,
                             const std::vector<std::byte*>& addresses);

// The same through an executor, with a workspace of exactly the size that it asks for. Each
// call of `advance` is given `slice`.
std::vector<Words> execute(Executor& executor, std::vector<std::byte*> addresses,
                           Workers* workers = nullptr, int64_t slice = INT64_MAX);

}  // namespace oplane::test
