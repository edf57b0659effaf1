// Measures a function's AI Core kernel on every float32 value, against a reference in float64.
//   npm run test:cpp -- --wasm ulp_sweep <function | all> [stride]
// A stride of n takes every nth bit pattern. Exits with 1 if a function exceeds its bound.
#include <array>
#include <bit>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <string_view>

#include "support/float_format.h"
#include "support/real_functions.h"

namespace oplane::test {
namespace {

constexpr uint64_t kPatterns = uint64_t{1} << 32;
constexpr size_t kBlock = 4096;

struct Findings {
  uint64_t values = 0;
  uint64_t misrounded = 0;
  double worst_error = 0;
  float worst_input = 0;

  void add(float input, float got, double exact) {
    ++values;
    const bool rounded_correctly =
        std::bit_cast<uint32_t>(got) == std::bit_cast<uint32_t>(static_cast<float>(exact));
    if (rounded_correctly && worst_error >= 0.5) return;
    const double error = format_of(DType::kFloat32).ulp_error<double>(got, exact);
    if (!rounded_correctly && error > 0) ++misrounded;
    if (error > worst_error) {
      worst_error = error;
      worst_input = input;
    }
  }
};

Findings sweep(const RealFunction& function, uint64_t stride) {
  const MapFunction kernel = function.float32->function_for(Engine::kAiCore);
  std::array<float, kBlock> inputs{};
  std::array<float, kBlock> results{};
  const Source source = Source::run(reinterpret_cast<const std::byte*>(inputs.data()));
  Findings findings;
  for (uint64_t bits = 0, tenths_done = 0; bits < kPatterns;) {
    size_t count = 0;
    for (; count < kBlock && bits < kPatterns; bits += stride) {
      inputs[count++] = std::bit_cast<float>(static_cast<uint32_t>(bits));
    }
    kernel(kBlock, &source, reinterpret_cast<std::byte*>(results.data()));
    const std::vector<double> exact = function.in_double({inputs.begin(), inputs.end()});
    for (size_t i = 0; i < count; ++i) findings.add(inputs[i], results[i], exact[i]);
    if (stride == 1 && bits * 10 / kPatterns > tenths_done) {
      std::fprintf(stderr, "%s: %d0%%\n", function.name, static_cast<int>(++tenths_done));
    }
  }
  return findings;
}

bool report(const RealFunction& function, const Findings& findings) {
  const auto values = static_cast<double>(findings.values);
  std::printf("%s: at most %.3f ULP (bound %g), at %.9g; %.2f%% of %.0f values correctly rounded\n",
              function.name, findings.worst_error, function.max_ulp, findings.worst_input,
              100 - 100 * static_cast<double>(findings.misrounded) / values, values);
  std::fflush(stdout);
  return findings.worst_error <= function.max_ulp;
}

// Zero for anything but a positive 32-bit number.
uint32_t parse_stride(const char* text) {
  uint32_t stride = 0;
  const char* const end = text + std::strlen(text);
  return std::from_chars(text, end, stride).ptr == end ? stride : 0;
}

int usage() {
  std::fputs("usage: ulp_sweep <function | all> [stride, at least 1]\nfunctions:", stderr);
  for (const RealFunction& function : real_functions()) std::fprintf(stderr, " %s", function.name);
  std::fputs("\n", stderr);
  return 2;
}

int run(std::string_view wanted, uint32_t stride) {
  if (stride == 0) return usage();
  bool found = false;
  bool passed = true;
  for (const RealFunction& function : real_functions()) {
    if (wanted != "all" && wanted != function.name) continue;
    found = true;
    passed &= report(function, sweep(function, stride));
  }
  if (!found) return usage();
  return passed ? 0 : 1;
}

}  // namespace
}  // namespace oplane::test

int main(int argc, char** argv) {
  using namespace oplane::test;
  if (argc != 2 && argc != 3) return usage();
  return run(argv[1], argc == 3 ? parse_stride(argv[2]) : 1);
}
