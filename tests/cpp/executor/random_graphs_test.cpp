// Whatever the planner fuses, drops or moves, a run must equal the nodes run one after another.
#include <gtest/gtest.h>

#include <cstdlib>
#include <random>

#include "core/overlap.h"
#include "executor/toy_graph.h"

namespace oplane::test {
namespace {

class RandomProgram {
 public:
  explicit RandomProgram(uint32_t seed) : random_(seed) {
    const Dims shapes[] = {{5},      {3, 4},   {6, 6},       {2, 3, 4}, {33, 17},
                           {3, 150}, {400, 3}, {2, 2, 2, 5}, {72, 72},  {1}};
    shape_ = shapes[below(std::size(shapes))];
    for (size_t i = 0; i < kInputs; ++i) tensors_.push_back(toy.input(shape_));
    for (size_t i = 1 + below(14); i > 0; --i) add_operator();
    for (size_t i = below(3); i > 0; --i) results.push_back(any_view());
    results.push_back(tensors_.back());
  }

  static constexpr size_t kInputs = 3;
  size_t input_size() const { return static_cast<size_t>(shape_.product()); }
  size_t below(size_t limit) { return random_() % limit; }

  ToyGraph toy;
  std::vector<View> results;

 private:
  View any_tensor() {
    const size_t reach = below(2) == 0 ? std::min<size_t>(3, tensors_.size()) : tensors_.size();
    return tensors_[tensors_.size() - 1 - below(reach)];
  }

  View any_view() {
    View view = any_tensor();
    while (view.rank() > 0 && !view.late && below(3) == 0) {
      const size_t dim = below(view.rank());
      const int64_t size = view.shape[dim];
      switch (below(7)) {
        case 0:
          view = view.flip(dim);
          break;
        case 1:
          view = view.transpose(dim, below(view.rank()));
          break;
        case 2:
          view = view.narrow(dim, static_cast<int64_t>(below(2)) % size,
                             std::max<int64_t>(size - 1, 1));
          break;
        case 3:
          view = view.narrow(dim, 0, (size + 1) / 2, 2);
          break;
        case 4:
          view = view.narrow(dim, size - 1, 1);
          break;
        case 5:
          view = view.reshape({view.size()}).value_or(view);
          break;
        default:
          view = view.select(dim, size / 2);
      }
    }
    return view;
  }

  // A view that broadcasts to `target`.
  View partner_of(const View& target) {
    if (below(8) == 0 && !target.late) return toy.graph.iota(target.shape);
    for (int attempt = 0; attempt < 6; ++attempt) {
      const View view = any_view();
      bool fits = view.rank() <= target.rank() && (view.late == target.late || view.rank() == 0);
      for (size_t back = 1; fits && back <= view.rank(); ++back) {
        const int64_t size = view.shape[view.rank() - back];
        fits = size == 1 || size == target.shape[target.rank() - back];
      }
      if (fits) return view;
    }
    return toy.scalar(static_cast<uint32_t>(random_()));
  }

  void add_operator() {
    const View a = any_view();
    const size_t choice = below(16);
    if (choice < 3) return tensors_.push_back(toy.step(a));
    if (choice < 8) return tensors_.push_back(toy.mix(a, partner_of(a)));
    if (choice < 9) return tensors_.push_back(toy.copy(a));
    if (choice < 10) return tensors_.push_back(toy.running_total(a));
    if (choice < 11) return tensors_.push_back(toy.odd_values(a));
    if (a.late) return;
    toy.write(a, choice < 14 ? toy.mix(a, partner_of(a)) : partner_of(a));
  }

  std::mt19937 random_;
  Dims shape_;
  std::vector<View> tensors_;
};

TEST(RandomGraphs, RunAsTheirNodesWouldInSequence) {
  const char* const wanted = std::getenv("OPLANE_RANDOM_GRAPHS");
  const uint32_t count = wanted != nullptr ? std::strtoul(wanted, nullptr, 10) : 300;
  for (uint32_t seed = 0; seed < count; ++seed) {
    RandomProgram program(seed);
    const size_t size = program.input_size();
    Executor executor(program.toy.graph, program.results, {}, {});

    // First apart, then with the inputs anywhere in one array.
    for (const bool overlapping : {false, true}) {
      Words expected_memory(RandomProgram::kInputs * size);
      for (uint32_t& word : expected_memory) word = static_cast<uint32_t>(program.below(1 << 30));
      Words memory = expected_memory;
      std::vector<std::byte*> expected_inputs;
      std::vector<std::byte*> inputs;
      for (size_t i = 0; i < RandomProgram::kInputs; ++i) {
        const size_t shifts[] = {0, 0, 1, size / 2, size};
        const size_t offset = overlapping ? shifts[program.below(std::size(shifts))] : i * size;
        expected_inputs.push_back(reinterpret_cast<std::byte*>(&expected_memory[offset]));
        inputs.push_back(reinterpret_cast<std::byte*>(&memory[offset]));
      }
      const auto expected = interpret(program.toy.graph, program.results, expected_inputs);
      ASSERT_TRUE(execute(executor, inputs) == expected && memory == expected_memory)
          << "seed " << seed << (overlapping ? ", overlapping\n" : "\n") << executor.explain();
    }
  }
}

}  // namespace
}  // namespace oplane::test
