// libFuzzer's way in. An input's first byte chooses the operator.
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <set>

#include "fuzz/trial.h"
#include "lowering/registry.h"

namespace oplane::fuzz {
namespace {

// Reports when the program ends.
struct Tally {
  ~Tally() {
    if (inputs == 0) return;
    std::fprintf(stderr, "%zu of %zu inputs ran phase 2, with %zu of %zu operators\n", runs, inputs,
                 operators_run.size(), operators);
  }

  size_t operators = registry().operators().size();
  size_t inputs = 0;
  size_t runs = 0;
  std::set<const Operator*> operators_run;
};

}  // namespace
}  // namespace oplane::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace oplane::fuzz;
  static Tally tally;
  static std::ostream* const log = std::getenv("OPLANE_FUZZ_LOG") != nullptr ? &std::cerr : nullptr;

  Choices choices({data, size});
  const oplane::Operator* op = choices.among(oplane::registry().operators());
  ++tally.inputs;
  if (try_operator(*op, choices, log) == Outcome::kRan) {
    ++tally.runs;
    tally.operators_run.insert(op);
  }
  return 0;
}
