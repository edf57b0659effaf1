#include "ops/layout/packer.h"

#include <algorithm>

#include "core/dims.h"
#include "kernels/elementwise/cast.h"
#include "kernels/layout/copy.h"

namespace oplane {

Packer::Packer(DType from, DType to, Engine engine)
    : from_width_(static_cast<ptrdiff_t>(width_of(from))),
      widest_(width_of(from)),
      gather_(kernels::copy(width_of(from), engine)) {
  while (from != to) {
    const MapKernel& hop = *kernels::cast_towards(from, to).kernel;
    hops_.push_back(hop.function_for(engine));
    from = hop.result;
    widest_ = std::max(widest_, width_of(from));
  }
}

int64_t Packer::scratch_bytes(int64_t elements) const {
  return round_up<int64_t>(elements, kBatch) * static_cast<int64_t>(widest_) * (converts() ? 2 : 1);
}

void Packer::pack(size_t rows, size_t columns, const Plane<const std::byte>& from,
                  std::byte* scratch) const {
  const size_t count = round_up(rows * columns, kBatch);
  const ptrdiff_t row_bytes = static_cast<ptrdiff_t>(columns) * from_width_;
  // Conversions go back and forth between two halves of the scratch, and end in the first.
  size_t hops_left = hops_.size();
  const auto target = [&] { return scratch + hops_left % 2 * count * widest_; };

  Source source = Source::run(from.data);
  const bool is_one_run =
      from.column_stride == from_width_ && (rows == 1 || from.row_stride == row_bytes);
  if (!converts() || !is_one_run || count != rows * columns) {
    gather_(rows, columns, from, {target(), row_bytes, from_width_});
    source.data = target();
  }
  for (const MapFunction hop : hops_) {
    --hops_left;
    hop(count, &source, target());
    source.data = target();
  }
}

}  // namespace oplane
