#include "ops/signal/table.h"

#include <numbers>

namespace oplane::fourier {
namespace {

// Taylor's series, for |angle| <= pi / 4. The cosine kernel would not do: its error near 1 has the
// same sign at neighbouring angles, so it adds up from pass to pass.
Root turned_by(double angle) {
  const double square = angle * angle;
  double cosine = 0;
  double sine = 0;
  for (int power = 18; power > 0; power -= 2) {
    cosine = (-1 - cosine) * square / (power * (power - 1));
    sine = (-1 - sine) * square / (power * (power + 1));
  }
  return {1 + cosine, angle + angle * sine};
}

}  // namespace

Root unit_root(int64_t k, int64_t n) {
  // Whole quarter turns are taken off in integers, so that only a small angle is ever rounded.
  const int64_t quarters = (8 * k + n) / (2 * n);
  const double angle =
      static_cast<double>(quarters * n - 4 * k) / static_cast<double>(n) * (std::numbers::pi / 2);
  Root root = turned_by(angle);
  for (int64_t turn = quarters % 4; turn > 0; --turn) root = {root.im, 0 - root.re};
  return root;
}

Table::Table(DType part, int64_t count, size_t lanes)
    : storage_(2 * count * static_cast<int64_t>(width_of(part))),
      width_(width_of(part)),
      lanes_(lanes) {}

void Table::set(size_t position, Root value) {
  size_t index = index_of(position);
  for (const double part : {value.re, value.im}) {
    if (width_ == sizeof(float)) {
      reinterpret_cast<float*>(storage_.data())[index] = static_cast<float>(part);
    } else {
      reinterpret_cast<double*>(storage_.data())[index] = part;
    }
    index += lanes_;
  }
}

Root Table::get(size_t position) const {
  const auto part = [&](size_t index) {
    return width_ == sizeof(float) ? reinterpret_cast<const float*>(data())[index]
                                   : reinterpret_cast<const double*>(data())[index];
  };
  return {part(index_of(position)), part(index_of(position) + lanes_)};
}

}  // namespace oplane::fourier
