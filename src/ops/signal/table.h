// The constants of a transform, which phase 1 computes in float64 and rounds once.
#pragma once

#include "core/dtype.h"
#include "core/storage.h"

namespace oplane::fourier {

struct Root {
  double re;
  double im;

  friend Root operator*(Root a, Root b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
};

// exp(-2 pi i k / n) for k >= 0. It is exact on the axes, and each part is relatively accurate.
Root unit_root(int64_t k, int64_t n);

// Complex numbers, laid out as cells of `lanes` lanes.
class Table {
 public:
  Table(DType part, int64_t count, size_t lanes = 1);

  void append(Root value) { set(size_++, value); }
  void set(size_t position, Root value);
  Root get(size_t position) const;
  std::byte* data() { return storage_.data(); }
  const std::byte* data() const { return storage_.data(); }
  // Where the next cell begins.
  const std::byte* end() const { return data() + 2 * size_ * width_; }

 private:
  // Of the real part. The imaginary one is `lanes_` further.
  size_t index_of(size_t position) const { return 2 * position - position % lanes_; }

  Storage storage_;
  size_t width_;
  size_t lanes_;
  size_t size_ = 0;
};

}  // namespace oplane::fourier
