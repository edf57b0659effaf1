#include "executor/run/pool.h"

#include <gtest/gtest.h>

#include <numeric>

#include "executor/recorder.h"

namespace oplane::test {
namespace {

// Steps of every kind, each large enough to be shared, with rows that straddle tasks.
class Tiling : public testing::Test {
 protected:
  static constexpr int64_t kRows = 1001;
  static constexpr int64_t kColumns = 600;

  Tiling() {
    Recorder recorder;
    const View x = recorder.input({kRows, kColumns});
    recorder.write(x, recorder.mix(x, recorder.copy(x.select(0, 7))));
    const View transposed = recorder.copy(x.transpose(0, 1));
    const View late = recorder.step(recorder.odd_values(x));
    executor_.emplace(recorder.graph, std::vector{transposed, late}, std::span<std::byte*>(),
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
