#include "ops/signal/transform.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "core/dims.h"
#include "kernels/signal/fourier.h"
#include "ops/signal/table.h"

namespace oplane::fourier {
namespace {

using kernels::LaneStages;
using TransformPointer = std::unique_ptr<const Transform>;

// Shorter signals go faster with one in each lane.
constexpr int64_t kShortestSpread = 32;
constexpr int64_t kShortestGrid = 512;
// For a signal that has no lanes to itself, a convolution wins sooner.
constexpr int64_t kLargestScalarRadix = 61;

bool is_real(Kind kind) { return kind == Kind::kForwardReal || kind == Kind::kInverseReal; }

int64_t bytes_of(int64_t cells, const LaneStages& stages) {
  return cells * static_cast<int64_t>(stages.cell_bytes);
}

// Whether `n` has no prime factor above `largest`.
bool is_smooth(int64_t n, int64_t largest = kernels::kLargestRadix) {
  for (int64_t factor = 2; factor <= largest && n > 1; ++factor) {
    while (n % factor == 0) n /= factor;
  }
  return n == 1;
}

// Radix 4 does most of a power of two; an odd one ends with the radix 8 or 2.
int64_t next_radix(int64_t remaining) {
  const int twos = std::countr_zero(static_cast<uint64_t>(remaining));
  if (twos == 1) return 2;
  if (twos > 0) return twos % 2 == 0 ? 4 : 8;
  int64_t radix = remaining == 1 ? 1 : 3;
  while (remaining % radix != 0) radix += 2;
  return radix;
}

// Any smooth length, as passes that go back and forth between the target and the scratch.
class Stockham final : public Transform {
 public:
  Stockham(int64_t n, DType part, const LaneStages& stages) : twiddles_(part, n + root_count(n)) {
    scratch_bytes = bytes_of(n, stages);
    // From the last pass to the first.
    for (int64_t length = 1; length < n || pass_count_ == 0;) {
      const int64_t radix = next_radix(n / length);
      Pass& pass = passes_[pass_count_++];
      pass.sizes = {.radix = static_cast<size_t>(radix),
                    .length = static_cast<size_t>(length),
                    .signals = static_cast<size_t>(n / length / radix),
                    .twiddles = twiddles_.end(),
                    .first = 0,
                    .last = static_cast<size_t>(n / radix)};
      pass.parts =
          pass.sizes.is_dear() ? static_cast<size_t>(divide_up(n * radix, kProductsPerStage)) : 1;
      stage_count += pass.parts;
      pass.run = stages.function_of(pass.sizes);
      for (int64_t k = 0; k < length; ++k) {
        for (int64_t p = 1; p < radix; ++p) twiddles_.append(unit_root(k * p, length * radix));
      }
      for (int64_t q = 1; pass.sizes.is_dear() && 2 * q < radix; q += 2) {
        for (int64_t p = 1; 2 * p < radix; ++p) {
          twiddles_.append(unit_root(p * q, radix));
          twiddles_.append(unit_root(p * (q + 1), radix));
        }
      }
      length *= radix;
    }
  }

  [[gnu::always_inline]] void run(const std::byte* from, std::byte* to, std::byte* scratch,
                                  Turns& turns) const noexcept override {
    for (size_t i = pass_count_; i-- > 0;) {
      const Pass& pass = passes_[i];
      std::byte* const target = i % 2 == 0 ? to : scratch;
      if (pass.parts > 1) {
        run_in_parts(pass, from, target, turns);
      } else if (turns.next()) {
        pass.run(pass.sizes, from, target);
      }
      from = target;
    }
  }

 private:
  // Of any length below 2^34.
  static constexpr size_t kMostPasses = 22;
  // About a millisecond.
  static constexpr int64_t kProductsPerStage = 1 << 19;

  struct Pass {
    kernels::FourierPass sizes;
    kernels::FourierPass::Function run;
    // Each is a stage.
    size_t parts;
  };

  // Room for the roots of every pass.
  static int64_t root_count(int64_t n) {
    const int64_t radix = next_radix(n);
    return n == 1 ? 0 : radix * radix / 4 + root_count(n / radix);
  }

  [[gnu::noinline]] static void run_in_parts(const Pass& pass, const std::byte* from, std::byte* to,
                                             Turns& turns) {
    kernels::FourierPass part = pass.sizes;
    for (size_t i = 0; i < pass.parts; ++i) {
      part.last = static_cast<size_t>(uint64_t{pass.sizes.last} * (i + 1) / pass.parts);
      if (turns.next()) pass.run(part, from, to);
      part.first = part.last;
    }
  }

  Table twiddles_;
  std::array<Pass, kMostPasses> passes_;
  size_t pass_count_ = 0;
};

// One signal of `n` complex or 2n real numbers, spread over the lanes of vectors.
class Spread final : public Transform {
 public:
  Spread(const Problem& problem, int64_t n, const LaneStages& vectors)
      : stages_(kernels::spread_stages(problem.part)),
        kind_(problem.kind),
        cells_(static_cast<size_t>(n) / vectors.lanes),
        cell_bytes_(vectors.cell_bytes),
        twiddles_(problem.part, n + 2 * static_cast<int64_t>(vectors.lanes), vectors.lanes),
        tangents_(problem.part, is_real(kind_) ? static_cast<int64_t>(cells_ / 2 + 1) : 0),
        lanes_(static_cast<int64_t>(cells_), problem.part, vectors) {
    const auto cells = static_cast<int64_t>(cells_);
    scratch_bytes = bytes_of(kind_ == Kind::kForwardReal ? cells + 1 : 2 * cells + 1, vectors);
    stage_count = lanes_.stage_count + (is_real(kind_) ? 1 : 2);
    make_tables(problem, cells, n / cells);
  }

  void run(const std::byte* from, std::byte* to, std::byte* scratch,
           Turns& turns) const noexcept override {
    std::byte* const signal = scratch + lanes_.scratch_bytes;
    if (kind_ == Kind::kInverseReal) {
      if (turns.next()) {
        stages_.split_real(cells_, twiddles_.data(), tangents_.data(), from, signal);
      }
      return lanes_.run(signal, to, scratch, turns);
    }
    // The target is free until the last stage, so it serves the passes as their scratch.
    std::byte* const cells = scratch;
    std::byte* const spare = to;
    if (kind_ == Kind::kForwardReal) {
      lanes_.run(from, cells, spare, turns);
      if (turns.next()) stages_.join_real(cells_, twiddles_.data(), tangents_.data(), cells, to);
      return;
    }
    if (turns.next()) stages_.spread(cells_, from, cell_bytes_, signal);
    lanes_.run(signal, cells, spare, turns);
    if (turns.next()) stages_.join(cells_, twiddles_.data(), kind_ == Kind::kInverse, cells, to);
  }

 private:
  void make_tables(const Problem& problem, int64_t cells, int64_t lanes) {
    const bool is_inverse = kind_ == Kind::kInverse || kind_ == Kind::kInverseReal;
    const double scale = is_real(kind_) ? 2 : 1;
    const auto append_cell = [&](int64_t k, Root factor) {
      for (int64_t l = 0; l < lanes; ++l) {
        const Root w = unit_root(k * l, problem.length) * factor;
        twiddles_.append(is_inverse ? Root{w.re * scale, -w.im * scale} : w);
      }
    };
    for (int64_t k = 0; !is_real(kind_) && k < cells; ++k) append_cell(k, {1, 0});
    for (int64_t k = 0; is_real(kind_) && 2 * k <= cells; ++k) {
      const Root u = unit_root(k, 2 * cells);
      tangents_.append({u.re / (1 - u.im), 0});
      append_cell(k, {u.re / 2, (u.im - 1) / 2});
      append_cell(cells - k, {(1 - u.im) / 2, -u.re / 2});
    }
  }

  const kernels::SpreadStages& stages_;
  Kind kind_;
  size_t cells_;
  size_t cell_bytes_;
  // The larger table comes first, so that a lack of memory shows before any time is spent.
  Table twiddles_;
  Table tangents_;
  Stockham lanes_;
};

// Any length, as a convolution with a chirp, done by two transforms of a longer and smooth length.
class Bluestein final : public Transform {
 public:
  // With `stages` of one lane, the AI Core spreads the signal over its vectors.
  Bluestein(int64_t n, DType part, const LaneStages& stages, Engine engine)
      : n_(static_cast<size_t>(n)),
        padded_(padded_length(n)),
        width_(stages.cell_bytes),
        modulate_(stages.lanes == 1 && engine == Engine::kAiCore
                      ? kernels::spread_stages(part).modulate
                      : stages.modulate),
        chirp_(part, n),
        response_(part, padded_) {
    inner_ = stages.lanes == 1 ? make_transform({Kind::kForward, padded_, part}, engine)
                               : TransformPointer(new Stockham(padded_, part, stages));
    if (stages.lanes == 1 && (part == DType::kFloat64 || n > kLongestWidened)) {
      make_tables(part, *inner_);
    } else {
      make_tables(DType::kFloat64,
                  *make_transform({Kind::kForward, padded_, DType::kFloat64}, engine));
    }
    scratch_bytes = 2 * padded_ * static_cast<int64_t>(width_) + inner_->scratch_bytes;
    stage_count = 2 * inner_->stage_count + 4;
  }

  void run(const std::byte* from, std::byte* to, std::byte* scratch,
           Turns& turns) const noexcept override {
    const auto padded = static_cast<size_t>(padded_);
    std::byte* const signal = scratch;
    std::byte* const spectrum = signal + padded * width_;
    std::byte* const rest = spectrum + padded * width_;
    if (turns.next()) modulate_(n_, chirp_.data(), from, 1, signal);
    if (turns.next()) std::memset(signal + n_ * width_, 0, (padded - n_) * width_);
    inner_->run(signal, spectrum, rest, turns);
    if (turns.next()) modulate_(padded, response_.data(), spectrum, 1, signal);
    inner_->run(signal, spectrum, rest, turns);
    // A second forward transform is the inverse, read backwards.
    if (turns.next()) modulate_(n_, chirp_.data(), spectrum + (padded - 1) * width_, -1, to);
  }

 private:
  // Computing the response in float64 spares a fifth of the error, but doubles the memory needed.
  static constexpr int64_t kLongestWidened = 1 << 20;

  static int64_t padded_length(int64_t n) {
    const auto step = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(n)) / 16);
    int64_t length = round_up(2 * n, step);
    while (!is_smooth(length, 5)) length += step;
    return length;
  }

  // `transform` has the padded length, and works in `precision`.
  void make_tables(DType precision, const Transform& transform) {
    const auto padded = static_cast<size_t>(padded_);
    const auto n = static_cast<int64_t>(n_);
    Table filter(precision, padded_);
    Table spectrum(precision, padded_);
    const Storage scratch(transform.scratch_bytes);
    std::memset(filter.data(), 0, 2 * padded * width_of(precision));
    for (size_t k = 0; k < n_; ++k) {
      const Root root = unit_root(static_cast<int64_t>(uint64_t{k} * k) % (2 * n), 2 * n);
      chirp_.append(root);
      // Delayed by one sample, so that the result ends at the last cell and does not wrap around.
      filter.set(k + 1, {root.re, -root.im});
      filter.set(k > 1 ? padded + 1 - k : 1 - k, {root.re, -root.im});
    }
    Turns all = Turns::all();
    transform.run(filter.data(), spectrum.data(), scratch.data(), all);
    const double scale = 1 / static_cast<double>(padded);
    for (size_t k = 0; k < padded; ++k) {
      const Root value = spectrum.get(k);
      response_.append({value.re * scale, value.im * scale});
    }
  }

  size_t n_;
  int64_t padded_;
  size_t width_;
  kernels::ModulateFunction modulate_;
  Table chirp_;
  Table response_;
  TransformPointer inner_;
};

// One signal, as a matrix whose columns are transformed with one in each lane. They are stored as
// rows, times twiddles, and the columns of that are transformed in turn. Unlike Spread it takes
// lengths that the lanes do not divide, and it convolves only the side that needs it.
class Grid final : public Transform {
 public:
  // The height that makes the least work, or 0 if none beats a convolution of the whole signal.
  static int64_t height_for(int64_t n, int64_t lanes) {
    const auto passes = [](int64_t length, bool convolves) {
      return static_cast<double>(std::bit_width(static_cast<uint64_t>(length))) *
             (convolves ? 5 : 1);
    };
    // Lanes that have no signal take their time too.
    const auto work = [&](int64_t length, int64_t signals) {
      return passes(length, !is_smooth(length)) * static_cast<double>(round_up(signals, lanes)) /
             static_cast<double>(signals);
    };
    int64_t best = 0;
    double least = passes(n, true);
    for (int64_t height = std::max(lanes, n / kLongestSide); height * height <= n; ++height) {
      if (n % height != 0) continue;
      const double total = work(height, n / height) + work(n / height, height);
      // Of two that are about equal, the squarer stays in a smaller cache.
      if (total > least + 2) continue;
      least = std::min(least, total);
      best = height;
    }
    return best;
  }

  Grid(int64_t n, int64_t height, DType part, const LaneStages& vectors)
      : stages_(kernels::spread_stages(part)),
        lanes_(vectors.lanes),
        width_(2 * width_of(part)),
        twiddles_(part, round_up(n / height, static_cast<int64_t>(lanes_)) * height, lanes_),
        sides_{Side(height, n / height, part, vectors), Side(n / height, height, part, vectors)},
        matrix_bytes_(round_up(static_cast<size_t>(n) * width_, Storage::kAlignment)) {
    scratch_bytes = static_cast<int64_t>(matrix_bytes_) + 2 * bytes_of(n / height, vectors) +
                    std::max(sides_[0].column->scratch_bytes, sides_[1].column->scratch_bytes);
    for (const Side& side : sides_) stage_count += divide_up(side.columns, side.columns_per_stage);
    for (size_t next = 0; next < sides_[0].columns; next += lanes_) {
      const auto first = static_cast<int64_t>(std::min(next, sides_[0].columns - lanes_));
      for (int64_t k = 0; k < height; ++k) {
        for (size_t l = 0; l < lanes_; ++l) {
          twiddles_.append(unit_root(k * (first + static_cast<int64_t>(l)), n));
        }
      }
    }
  }

  void run(const std::byte* from, std::byte* to, std::byte* scratch,
           Turns& turns) const noexcept override {
    run_side(sides_[0], from, twiddles_.data(), scratch, scratch + matrix_bytes_, turns);
    run_side(sides_[1], scratch, nullptr, to, scratch + matrix_bytes_, turns);
  }

 private:
  // A column is never cut into stages.
  static constexpr int64_t kLongestSide = 1 << 15;

  struct Side {
    Side(int64_t points, int64_t count, DType part, const LaneStages& vectors)
        : length(static_cast<size_t>(points)),
          columns(static_cast<size_t>(count)),
          columns_per_stage(round_up(divide_up(size_t{kLongestSide}, length), vectors.lanes)),
          column(is_smooth(points)
                     ? TransformPointer(new Stockham(points, part, vectors))
                     : TransformPointer(new Bluestein(points, part, vectors, Engine::kAiCore))) {}

    size_t length;
    size_t columns;
    size_t columns_per_stage;
    TransformPointer column;
  };

  // With `twiddles`, it stores the columns as rows.
  void run_side(const Side& side, const std::byte* from, const std::byte* twiddles, std::byte* to,
                std::byte* scratch, Turns& turns) const {
    const size_t column_bytes = side.length * width_;
    const size_t row_bytes = side.columns * width_;
    std::byte* const bins = scratch + lanes_ * column_bytes;
    for (size_t stage = 0; stage < side.columns; stage += side.columns_per_stage) {
      if (!turns.next()) continue;
      const size_t end = std::min(stage + side.columns_per_stage, side.columns);
      for (size_t next = stage; next < end; next += lanes_) {
        const size_t first = std::min(next, side.columns - lanes_);  // The last group reaches back.
        stages_.spread(side.length, from + first * width_, row_bytes, scratch);
        Turns all = Turns::all();
        side.column->run(scratch, bins, bins + lanes_ * column_bytes, all);
        if (twiddles == nullptr) {
          stages_.collect(side.length, bins, nullptr, to + first * width_, row_bytes, width_);
        } else {
          stages_.collect(side.length, bins, twiddles + next * column_bytes,
                          to + first * column_bytes, width_, column_bytes);
        }
      }
    }
  }

  const kernels::SpreadStages& stages_;
  size_t lanes_;
  size_t width_;
  Table twiddles_;
  std::array<Side, 2> sides_;
  size_t matrix_bytes_;
};

// The other three kinds, each a forward complex transform and one more stage. The real kinds take
// two neighbouring samples as one complex number.
class Derived final : public Transform {
 public:
  Derived(const Problem& problem, int64_t n, const LaneStages& stages, Engine engine)
      : stages_(stages),
        kind_(problem.kind),
        n_(static_cast<size_t>(n)),
        twiddles_(problem.part, kind_ == Kind::kInverse ? 0 : n / 2 + 1),
        inner_(
            make_transform({Kind::kForward, n, problem.part, problem.has_many_signals}, engine)) {
    scratch_bytes = inner_->scratch_bytes + (kind_ == Kind::kInverseReal ? bytes_of(n, stages) : 0);
    stage_count = inner_->stage_count + 1;
    if (kind_ == Kind::kInverse) return;
    for (int64_t k = 0; k <= n / 2; ++k) twiddles_.append(unit_root(2 * k + n, 4 * n));
  }

  void run(const std::byte* from, std::byte* to, std::byte* scratch,
           Turns& turns) const noexcept override {
    if (kind_ == Kind::kInverseReal) {
      std::byte* const cells = scratch + inner_->scratch_bytes;
      if (turns.next()) stages_.untangle(n_, twiddles_.data(), true, from, cells);
      from = cells;
    }
    inner_->run(from, to, scratch, turns);
    if (kind_ == Kind::kInverse && turns.next()) stages_.mirror(n_, to);
    if (kind_ == Kind::kForwardReal && turns.next()) {
      stages_.untangle(n_, twiddles_.data(), false, to, to);
    }
  }

 private:
  const LaneStages& stages_;
  Kind kind_;
  size_t n_;
  Table twiddles_;
  TransformPointer inner_;
};

int64_t complex_length(const Problem& problem) {
  return is_real(problem.kind) ? problem.length / 2 : problem.length;
}

}  // namespace

bool Problem::spreads() const {
  const int64_t n = complex_length(*this);
  const auto lanes = static_cast<int64_t>(kernels::lane_stages(part, Engine::kAiCore).lanes);
  if (!is_smooth(n, kLargestScalarRadix)) return true;
  if (has_many_signals) return false;
  return n % lanes == 0 ? n >= kShortestSpread
                        : n >= kShortestGrid && Grid::height_for(n, lanes) != 0;
}

TransformPointer make_transform(const Problem& problem, Engine engine) {
  const int64_t n = complex_length(problem);
  const DType part = problem.part;
  const bool spreads = engine == Engine::kAiCore && problem.spreads();
  const LaneStages& widest = kernels::lane_stages(part, engine);
  const auto lanes = static_cast<int64_t>(widest.lanes);
  if (spreads && n % lanes == 0 && is_smooth(n))
    return TransformPointer(new Spread(problem, n, widest));
  const LaneStages& stages = spreads ? kernels::lane_stages(part, Engine::kAiCpu) : widest;
  if (problem.kind != Kind::kForward)
    return TransformPointer(new Derived(problem, n, stages, engine));
  if (const int64_t height = spreads ? Grid::height_for(n, lanes) : 0) {
    return TransformPointer(new Grid(n, height, part, widest));
  }
  if (is_smooth(n, kLargestScalarRadix)) return TransformPointer(new Stockham(n, part, stages));
  return TransformPointer(new Bluestein(n, part, stages, engine));
}

}  // namespace oplane::fourier
