#include "executor/run/pool.h"

#include <gtest/gtest.h>

#include <numeric>

#include "executor/toy_graph.h"

namespace oplane::test {
namespace {

// Steps of every kind, each large enough to be shared, with rows that straddle tasks.
class Tiling : public testing::Test {
 protected:
  static constexpr int64_t kRows = 1001;
  static constexpr int64_t kColumns = 600;

  Tiling() {
    ToyGraph toy;
    const View x = toy.input({kRows, kColumns});
    toy.write(x, toy.mix(x, toy.copy(x.select(0, 7))));
    const View transposed = toy.copy(x.transpose(0, 1));
    const View late = toy.step(toy.odd_values(x));
    executor_.emplace(toy.graph, std::vector{transposed, late}, std::span<std::byte*>(),
                      PlanOptions{});
  }

  std::vector<Words> run(Workers* workers, int64_t slice) {
    Words input(kRows * kColumns);
    std::iota(input.begin(), input.end(), 0);
    return execute(*executor_, {reinterpret_cast<std::byte*>(input.data())}, workers, slice);
  }

 private:
  std::optional<Executor> executor_;
};

TEST_F(Tiling, SlicesChangeNothing) {
  EXPECT_TRUE(run(nullptr, 50'000) == run(nullptr, INT64_MAX));
}

#if !defined(__EMSCRIPTEN__) || defined(__EMSCRIPTEN_PTHREADS__)
TEST_F(Tiling, ThreadsChangeNothing) {
  const std::vector<Words> alone = run(nullptr, INT64_MAX);
  for (const size_t threads : {2U, 5U}) {
    Pool pool(threads);
    EXPECT_TRUE(run(&pool, INT64_MAX) == alone);
    EXPECT_TRUE(run(&pool, 200'000) == alone);
  }
}
#endif

}  // namespace
}  // namespace oplane::test
