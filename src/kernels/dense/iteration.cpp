// Implicit QR with Wilkinson's shift, and for singular values the sweeps of Golub and Kahan and,
// without a shift, of Demmel and Kahan. Rotations are kept for a while, and then applied a strip of
// columns at a time, which stays in the cache.
#include "kernels/dense/iteration.h"

#include <cmath>

namespace oplane::kernels::dense {
namespace {

constexpr size_t kSweepsKept = 32;
constexpr size_t kStrip = 8;
constexpr double kNegligible = 2 * kEpsilon;

// The rotation that takes (f, g) to (r, 0).
[[gnu::always_inline]] inline Rotation rotation_of(double f, double g, double& r) {
  r = std::sqrt(f * f + g * g);
  if (r > 0x1p-480) [[likely]] {
    return {f / r, g / r};
  }
  const double lifted = hypotenuse(f * 0x1p600, g * 0x1p600);
  r = lifted * 0x1p-600;
  return lifted == 0 ? Rotation{1, 0} : Rotation{f * 0x1p600 / lifted, g * 0x1p600 / lifted};
}

// An unreduced part of a band, seen from either end. A sweep converges at its far end.
struct Chase {
  double& d(size_t i) const { return diagonal[static_cast<ptrdiff_t>(i) * step]; }
  double& e(size_t i) const { return beside[static_cast<ptrdiff_t>(i) * step]; }

  double* diagonal;
  double* beside;
  ptrdiff_t step;
  // The number of elements beside the diagonal, and so of rotations.
  size_t count;
};

void sweep_symmetric(const Chase t, Rotation* turns) {
  const double last = t.e(t.count - 1);
  const double gap = (t.d(t.count - 1) - t.d(t.count)) / 2;
  const double shift =
      t.d(t.count) - last * (last / (gap + std::copysign(hypotenuse(gap, last), gap)));
  double f = t.d(0) - shift;
  double g = t.e(0);
  double coupling = g;
  for (size_t i = 0; i < t.count; ++i) {
    double r = 0;
    const auto [c, s] = turns[i] = rotation_of(f, g, r);
    if (i > 0) t.e(i - 1) = r;
    const double mixed = s * (t.d(i + 1) - t.d(i)) + 2 * c * coupling;
    t.d(i) += s * mixed;
    t.d(i + 1) -= s * mixed;
    f = c * mixed - coupling;
    if (i + 1 == t.count) break;
    g = s * t.e(i + 1);
    coupling = c * t.e(i + 1);
  }
  t.e(t.count - 1) = f;
}

// The smaller singular value of the last 2 x 2 block, or 0 where a shift would be lost to rounding.
double singular_shift(const Chase b) {
  double least = std::abs(b.d(b.count));
  double most = least;
  for (size_t i = 0; i < b.count; ++i) {
    least = std::min(least, std::abs(b.d(i)));
    most = std::max({most, std::abs(b.d(i)), std::abs(b.e(i))});
  }
  if (least <= kEpsilon * most) return 0;
  const double f = std::abs(b.d(b.count - 1));
  const double h = std::abs(b.d(b.count));
  const double g = b.e(b.count - 1);
  const double shift = f * (h / ((hypotenuse(f + h, g) + hypotenuse(f - h, g)) / 2));
  return shift < 0x1p-26 * std::abs(b.d(0)) ? 0 : shift;
}

void sweep_bidiagonal(const Chase b, Rotation* left, Rotation* right) {
  const double shift = singular_shift(b);
  double r = 0;
  if (shift == 0) {
    Rotation across = {1, 0};
    Rotation down = {1, 0};
    for (size_t i = 0; i < b.count; ++i) {
      across = right[i] = rotation_of(b.d(i) * across.c, b.e(i), r);
      if (i > 0) b.e(i - 1) = down.s * r;
      down = left[i] = rotation_of(down.c * r, b.d(i + 1) * across.s, b.d(i));
    }
    const double last = b.d(b.count) * across.c;
    b.d(b.count) = last * down.c;
    b.e(b.count - 1) = last * down.s;
    return;
  }
  double f = (std::abs(b.d(0)) - shift) * (std::copysign(1, b.d(0)) + shift / b.d(0));
  double g = b.e(0);
  for (size_t i = 0; i < b.count; ++i) {
    const Rotation across = right[i] = rotation_of(f, g, r);
    if (i > 0) b.e(i - 1) = r;
    const double beside = across.c * b.e(i) - across.s * b.d(i);
    const double next = across.c * b.d(i + 1);
    const Rotation down = left[i] =
        rotation_of(across.c * b.d(i) + across.s * b.e(i), across.s * b.d(i + 1), b.d(i));
    f = down.c * beside + down.s * next;
    b.d(i + 1) = down.c * next - down.s * beside;
    if (i + 1 == b.count) break;
    g = down.s * b.e(i + 1);
    b.e(i + 1) *= down.c;
  }
  b.e(b.count - 1) = f;
}

// Rotations of the rows from `first` on, upwards or downwards.
struct Sweep {
  size_t first;
  ptrdiff_t step;
  size_t count;
  // For the left matrix and for the right.
  std::array<Rotation*, 2> turns;
};

class Iteration {
 public:
  Iteration(Work& work, const Band& band, bool is_bidiagonal)
      : band_(band),
        is_bidiagonal_(is_bidiagonal),
        sweeps_(work.take<Sweep>(kSweepsKept)),
        turns_(work.take<Rotation>(2 * kSweepsKept * band.n)),
        end_(band.n),
        sweeps_left_(30 * band.n) {
    for (size_t i = 0; i + 1 < band.n; ++i)
      floor_ = std::max(floor_, std::abs(band.d[i]) + std::abs(band.e[i]));
    floor_ *= kEpsilon * kEpsilon;
  }

  bool is_done() const { return end_ <= 1; }
  bool has_failed() const { return sweeps_left_ == 0; }
  size_t turns_kept() const { return turns_kept_; }

  // Until it has kept as many as it can.
  void sweep() {
    sweeps_kept_ = turns_kept_ = 0;
    while (sweeps_kept_ < kSweepsKept && !has_failed()) {
      while (end_ > 1 && splits_at(end_ - 2)) --end_;
      if (is_done()) return;
      size_t first = end_ - 2;
      while (first > 0 && !splits_at(first - 1)) --first;
      sweep_over(first, end_ - 1);
    }
  }

  void rotate(const Work& work, size_t side, size_t first, size_t last) const {
    const Matrix<double> rows = side == 0 ? band_.left : band_.right;
    for (const Sweep& each : std::span(sweeps_, sweeps_kept_)) {
      work.rotate(last - first, rows[each.first] + first, each.step * rows.row_stride, each.count,
                  each.turns[side]);
    }
  }

 private:
  [[gnu::always_inline]] bool splits_at(size_t i) const {
    const double size = std::abs(band_.e[i]);
    if (size > floor_ && size > kNegligible * (std::abs(band_.d[i]) + std::abs(band_.d[i + 1])) / 2)
      return false;
    band_.e[i] = 0;
    return true;
  }

  void sweep_over(size_t first, size_t last) {
    // A graded matrix converges at its small end. A part keeps the direction that it began with.
    if (last < part_start_) {
      part_start_ = first;
      goes_up_ = std::abs(band_.d[first]) < std::abs(band_.d[last]);
    }
    const size_t start = goes_up_ ? last : first;
    const Chase chase = {band_.d + start, band_.e + (goes_up_ ? last - 1 : first),
                         goes_up_ ? -1 : 1, last - first};
    Rotation* const left = turns_ + 2 * turns_kept_;
    Rotation* const right = left + chase.count;
    Sweep& kept = sweeps_[sweeps_kept_++] = {start, chase.step, chase.count, {left, right}};
    turns_kept_ += chase.count;
    --sweeps_left_;
    if (!is_bidiagonal_) return sweep_symmetric(chase, left);
    sweep_bidiagonal(chase, left, right);
    // Seen from its other end, the matrix is transposed.
    if (goes_up_) kept.turns = {right, left};
  }

  const Band& band_;
  bool is_bidiagonal_;
  Sweep* sweeps_;
  Rotation* turns_;
  size_t sweeps_kept_ = 0;
  size_t turns_kept_ = 0;
  // What lies from here on is diagonal.
  size_t end_;
  size_t sweeps_left_;
  size_t part_start_ = SIZE_MAX;
  bool goes_up_ = false;
  double floor_ = 0;
};

size_t parts_in_row(const Grid& rows) {
  return rows.columns * width_of(rows.dtype) / sizeof(double);
}

// Singular values first lose their signs, to the right vectors.
void put_in_order(const Band& band, bool is_bidiagonal) {
  for (size_t i = 0; i < band.n && is_bidiagonal; ++i) {
    if (band.d[i] < 0 && !band.right.empty())
      copy_rows(band.right, band.right, i, i + 1, kWhole, -1);
    band.d[i] = std::abs(band.d[i]);
  }
  for (size_t i = 0; i < band.n; ++i) {
    size_t next = i;
    for (size_t j = i + 1; j < band.n; ++j) {
      if (is_bidiagonal ? band.d[j] > band.d[next] : band.d[j] < band.d[next]) next = j;
    }
    if (next == i) continue;
    std::swap(band.d[i], band.d[next]);
    for (const Matrix<double> rows : {band.left, band.right}) {
      if (!rows.empty()) std::swap_ranges(rows[i], rows[i] + parts_in_row(rows), rows[next]);
    }
  }
}

}  // namespace

Job diagonalise(Work& work, Band band, bool is_bidiagonal, int32_t& info) {
  Iteration iteration(work, band, is_bidiagonal);
  while (!iteration.is_done() && !iteration.has_failed()) {
    iteration.sweep();
    co_await pause(64 * iteration.turns_kept());
    for (size_t side = 0; side < 2; ++side) {
      co_await Ranges(parts_in_row(side == 0 ? band.left : band.right), kStrip,
                      4 * iteration.turns_kept(),
                      [&](size_t first, size_t last, std::byte* /*scratch*/) {
                        iteration.rotate(work, side, first, last);
                      });
    }
  }
  if (!iteration.is_done()) info = Problem::kNotConverged;
  put_in_order(band, is_bidiagonal);
}

int64_t bytes_for_diagonalising(int64_t n) {
  return Sizes::vectors(2 * int64_t{kSweepsKept}, n) + int64_t{kSweepsKept * sizeof(Sweep)};
}

}  // namespace oplane::kernels::dense
