#include "kernels/reduce/scan.h"

#include "kernels/element.h"
#include "kernels/reduce/operations.h"
#include "kernels/unroll.h"
#include "simd/widening_load.h"

namespace oplane::kernels {
namespace {

template <class Operation, class Input, class Total, class Result>
struct Scan {
  [[gnu::noinline]] static void scalars(const ScanTile& lines) noexcept {
    const ScanTile tile = lines;
    OPLANE_KEEP_ROLLED
    for (size_t line = 0; line < tile.lines; ++line) {
      std::byte* const kept = tile.totals + line * sizeof(Total);
      Total total{};
      if constexpr (simd::Scalar<Total>) {
        total = Operation::kIdentity;
      } else {
        total.re = Operation::kIdentity;
      }
      if (tile.resumes) total = Element<Total>::load(kept);
      const std::byte* in = tile.in + line * tile.line_stride * sizeof(Input);
      std::byte* out = tile.out + line * tile.line_stride * sizeof(Result);
      OPLANE_KEEP_ROLLED
      for (size_t left = tile.steps; left != 0; --left) {
        total = Operation::apply(total, static_cast<Total>(Element<Input>::load(in)));
        simd::store(out, static_cast<Result>(total));
        in += tile.step_stride * sizeof(Input);
        out += tile.step_stride * sizeof(Result);
      }
      simd::store(kept, total);
    }
  }

  static void vectors(const ScanTile& lines) noexcept {
    using V = Vec<Total>;
    constexpr size_t kLines = 2 * V::kLanes;
    ScanTile tile = lines;
    OPLANE_KEEP_ROLLED
    for (; tile.lines >= kLines; tile.lines -= kLines) {
      V low = tile.resumes ? V::load(tile.totals) : V(Operation::kIdentity);
      V high = tile.resumes ? V::load(tile.totals + sizeof(V)) : V(Operation::kIdentity);
      const std::byte* in = tile.in;
      std::byte* out = tile.out;
      OPLANE_KEEP_ROLLED
      for (size_t left = tile.steps; left != 0; --left) {
        low = Operation::apply(low, load_pair(in));
        high = Operation::apply(high, load_pair(in + 2 * sizeof(Input)));
        if constexpr (sizeof(Result) < sizeof(Total)) {
          narrow(low, high).store(out);
        } else {
          low.store(out);
          high.store(out + sizeof(V));
        }
        in += tile.step_stride * sizeof(Input);
        out += tile.step_stride * sizeof(Result);
      }
      low.store(tile.totals);
      high.store(tile.totals + sizeof(V));
      tile.in += kLines * sizeof(Input);
      tile.out += kLines * sizeof(Result);
      tile.totals += kLines * sizeof(Total);
    }
    if (tile.lines != 0) scalars(ScanTile(tile));
  }

  static auto load_pair(const std::byte* from) {
    if constexpr (sizeof(Input) < sizeof(Total)) {
      return simd::load_widened<Input>(from);
    } else {
      return Vec<Total>::load(from);
    }
  }
};

template <class Operation, class Input, class Total = Input, class Result = Total>
constexpr ScanKernel kScalarScan = {Element<Input>::kDType, Element<Result>::kDType, nullptr,
                                    Scan<Operation, Input, Total, Result>::scalars};

template <class Operation, class Input, class Total = Input, class Result = Total>
constexpr ScanKernel kScan = {Element<Input>::kDType, Element<Result>::kDType,
                              Scan<Operation, Input, Total, Result>::vectors,
                              Scan<Operation, Input, Total, Result>::scalars};

constexpr ScanKernel kSums[] = {
    kScan<Adding, int32_t, int64_t>,      kScan<Adding, int64_t>,
    kScan<Adding, float, double, float>,  kScan<Adding, double>,
    kScalarScan<Adding, Complex<double>>,
};

constexpr ScanKernel kProducts[] = {
    kScalarScan<Multiplying, int64_t>,
    kScan<Multiplying, float, double, float>,
    kScan<Multiplying, double>,
    kScalarScan<Multiplying, Complex<double>>,
};

}  // namespace

constinit const ScanKernels kRunningSum = kSums;
constinit const ScanKernels kRunningProduct = kProducts;

}  // namespace oplane::kernels
