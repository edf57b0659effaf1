// The order in which elements meet is set by the shape alone. The length is cut into chunks, and
// those into leaves; a kernel folds each leaf, and leaves and then chunks are merged pairwise.
// A further phase does the same with scaled elements, for results that may have left the range.
#include "ops/reduce/fold.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <new>

#include "core/error.h"
#include "kernels/layout/copy.h"

namespace oplane {
namespace {

using kernels::Doubt;
using kernels::kBlockRows;
using kernels::States;
using kernels::Tile;

constexpr size_t kStackBytes = 16 << 10;
constexpr size_t kSharedBytes = 8 << 10;
// The most that `along` folds into one state.
constexpr size_t kRunBytes = 4 << 10;
// Room for a block's rows when they are gathered, or for a run beside its transpose.
constexpr size_t kSpareBytes = 2 * kRunBytes;
// Narrow rows are laid side by side until their states fill this.
constexpr size_t kGroupedBytes = 512;
constexpr size_t kWidestStrip = 1024;
constexpr size_t kTaskElements = 1 << 16;
constexpr size_t kMostChunks = 16;
// More distant rows at once than this defeat the prefetcher.
constexpr size_t kRowsAtOnce = 8;

// What the phases tell each other, at the start of the shared memory.
struct alignas(kMaxWidth) Attempts {
  // Those that the first phase found, and no later one has settled.
  std::atomic<uint8_t> doubts = kernels::kNoDoubt;
  Doubt current = kernels::kNoDoubt;
};

Attempts& attempts_of(const Frame& frame) { return *reinterpret_cast<Attempts*>(frame.shared); }

// How a reduction of an actual size is cut up. A task does one chunk of one strip of some slabs.
struct Cuts {
  Cuts(const ReduceTask& task, size_t slab_count, size_t actual_length)
      : outer(slab_count), length(actual_length) {
    const size_t state_bytes = size_t{task.kernel->fields} * task.kernel->field_width;
    const size_t inner = task.inner;
    const size_t slab = length * inner;
    if (inner == 1 && task.functions->along != nullptr) {
      run = kRunBytes / width_of(task.kernel->input);
    }
    const size_t worthwhile = run != 0            ? divide_up(length, run)
                              : slab < kSmallSlab ? 1
                                                  : length / 8;
    groups = std::bit_floor(
        std::max<size_t>(std::min(kGroupedBytes / state_bytes / inner, worthwhile), 1));
    leaf = groups * (run != 0 ? run : task.kernel->leaf_rows);

    const size_t leaves = divide_up(length, leaf);
    size_t leaves_per_chunk = leaves;
    if (slab >= 2 * kTaskElements) {
      const size_t room = kSharedBytes / state_bytes / inner / outer;
      const size_t wanted =
          std::clamp<size_t>(std::min(room, slab / kTaskElements), 1, kMostChunks);
      leaves_per_chunk = divide_up(leaves, wanted);
      chunks = divide_up(leaves, leaves_per_chunk);
    }
    chunk = chunks == 1 ? length : leaves_per_chunk * leaf;

    const auto levels = static_cast<size_t>(std::bit_width(leaves_per_chunk));
    const size_t widest =
        std::min(kWidestStrip, std::bit_floor(kStackBytes / state_bytes / levels));
    strip = std::min(has_short_rows() ? outer : inner * groups, widest);
    strips = has_short_rows() ? 1 : divide_up(inner, strip);
    slabs_per_task = std::max<size_t>(kTaskElements / slab, 1);

    const size_t width = width_of(task.kernel->input);
    spare_bytes = 2 * round_up(std::min(kRunBytes / width, outer * slab) * width, kMaxWidth);
    // The ends of a row cost more where a vector has many lanes, or a state has a position.
    const size_t shortest_row = width == 1 || task.gives_indices ? 48 : kernels::kShortestVectorRow;
    transposes = length < shortest_row && !(length == 3 && task.kernel->folds_triples);
  }

  // One call of `along` finishes many slabs.
  bool has_short_rows() const { return length <= run; }
  size_t tasks() const { return divide_up(outer, slabs_per_task) * strips * chunks; }

  size_t outer;
  size_t length;
  // The elements that `along` folds into one state, or 0 if `across` does the folding.
  size_t run = 0;
  // The states that each result has until a chunk ends.
  size_t groups;
  // In steps along the length.
  size_t leaf;
  size_t chunk;
  size_t chunks = 1;
  // The states in one level of the stack.
  size_t strip;
  size_t strips;
  size_t slabs_per_task;
  // The scratch before the stack, for elements that cannot be folded where they are read.
  size_t spare_bytes;
  // Whether short rows become the columns of a tile for `across`.
  bool transposes;
};

// One thread's work on a reduction.
class Folder {
 public:
  Folder(const ReduceTask& task, const Cuts& cuts, Frame& frame)
      : task_(task),
        functions_(*task.functions),
        cuts_(cuts),
        frame_(frame),
        width_(width_of(task.kernel->input)),
        field_width_(task.kernel->field_width),
        parts_(kComplexes.contains(task.kernel->input) ? 2 : 1),
        doubt_(attempts_of(frame).current),
        changes_elements_(task.squares || doubt_ != kernels::kNoDoubt) {}

  void run(size_t task) {
    const size_t chunk = task % cuts_.chunks;
    const size_t column = task / cuts_.chunks % cuts_.strips * cuts_.strip;
    const size_t first = task / cuts_.chunks / cuts_.strips * cuts_.slabs_per_task;
    const size_t last = first + std::min(cuts_.slabs_per_task, cuts_.outer - first);
    if (cuts_.has_short_rows()) return fold_short_rows(first, last);

    const size_t columns = std::min(cuts_.strip, task_.inner - column);
    for (size_t slab = first; slab < last; ++slab) {
      const size_t result = slab * task_.inner + column;
      if (are_settled(result, columns)) continue;
      fold_chunk(slab, chunk, column, columns);
      if (cuts_.chunks == 1) {
        emit(level(0), result, columns, task_.inner);
        continue;
      }
      const States kept = partials().advanced((chunk * results() + result) * field_width_);
      for (size_t field = 0; field < task_.kernel->fields; ++field) {
        std::memcpy(kept.data + field * kept.plane_bytes,
                    level(0).data + field * level(0).plane_bytes, columns * field_width_);
      }
    }
  }

  void merge_chunks() {
    merge_groups(partials(), cuts_.chunks, results());
    emit(partials(), 0, results(), task_.inner);
  }

 private:
  size_t results() const { return cuts_.outer * task_.inner; }
  States partials() const {
    return {frame_.shared + sizeof(Attempts), cuts_.chunks * results() * field_width_};
  }
  std::byte* spare() const { return frame_.scratch; }
  States level(size_t depth) const {
    const size_t plane_bytes = cuts_.strip * field_width_;
    return {spare() + cuts_.spare_bytes + depth * plane_bytes * task_.kernel->fields, plane_bytes};
  }
  std::byte* value_at(size_t result) const {
    return frame_.outputs.front().data + result * width_of(task_.kernel->result);
  }

  // Whether an earlier phase found results that this one would not replace.
  bool are_settled(size_t first, size_t count) const {
    return doubt_ != kernels::kNoDoubt &&
           !task_.rescale->has_doubt(count * parts_, value_at(first), doubt_);
  }

  // What is folded in place of the elements from `start` on. It may be put in `room`.
  const std::byte* read_terms(size_t start, size_t count, std::byte* room) {
    const std::byte* const elements = read_whole(frame_, start, count, width_, room);
    if (!changes_elements_) return elements;
    task_.rescale->terms(count * parts_, elements, doubt_, task_.squares, room);
    return room;
  }

  void fold_short_rows(size_t first, size_t last) {
    const size_t most = cuts_.transposes
                            ? std::min(cuts_.strip, std::bit_floor(cuts_.run / cuts_.length))
                            : cuts_.strip;
    for (size_t rows = 0; first < last; first += rows) {
      rows = std::min(most, last - first);
      if (are_settled(first, rows)) continue;
      if (cuts_.transposes) {
        fold_transposed(first, rows);
      } else {
        fold_along(first * cuts_.length, rows, cuts_.length, 0, 0, level(0));
      }
      emit(level(0), first, rows, cuts_.transposes ? kWidestStrip : 1);
    }
  }

  void fold_transposed(size_t first, size_t rows) {
    const size_t length = cuts_.length;
    const auto bytes = [&](size_t elements) { return static_cast<ptrdiff_t>(elements * width_); };
    std::byte* const columns = spare() + cuts_.spare_bytes / 2;
    kernels::copy(width_, Engine::kAiCore)(
        length, rows, {read_terms(first * length, rows * length, spare()), bytes(1), bytes(length)},
        {columns, bytes(rows), bytes(1)});
    functions_.across({columns, length, rows, rows * width_, 0, kWidestStrip, false}, level(0));
  }

  // Leaves one state per column at the bottom of the stack, which works as a binary counter.
  void fold_chunk(size_t slab, size_t chunk, size_t column, size_t columns) {
    const size_t origin = slab * cuts_.length * task_.inner;
    size_t step = chunk * cuts_.chunk;
    size_t left = std::min(cuts_.chunk, cuts_.length - step);
    // Only the last leaf can have fewer groups than the others.
    size_t bottom_groups = 0;
    size_t top_groups = 0;
    size_t depth = 0;
    for (size_t leaves = 1; left != 0; ++leaves) {
      const size_t steps = std::min(cuts_.leaf, left);
      top_groups = fold_leaf(origin, step * task_.inner + column, steps, columns, level(depth));
      if (leaves == 1) bottom_groups = top_groups;
      step += steps;
      left -= steps;
      for (size_t carry = leaves; left == 0 ? depth > 0 : carry % 2 == 0; carry /= 2, --depth) {
        functions_.merge(top_groups * columns, level(depth - 1), level(depth));
        top_groups = bottom_groups;
      }
      ++depth;
    }
    merge_groups(level(0), bottom_groups, columns);
  }

  // Returns the number of groups that it filled.
  size_t fold_leaf(size_t origin, size_t position, size_t steps, size_t columns, States states) {
    const size_t whole = cuts_.run != 0 ? cuts_.run : cuts_.groups;
    const size_t rows = steps / whole;
    const size_t rest = steps % whole;
    const size_t stride = whole * task_.inner;
    const size_t end = position + rows * stride;
    if (cuts_.run != 0) {
      fold_along(origin + position, rows, whole, position, whole, states);
      if (rest == 0) return rows;
      fold_along(origin + end, 1, rest, end, 0, states.advanced(rows * field_width_));
      return rows + 1;
    }
    fold_across(origin, {nullptr, rows, whole * columns, 0, position, stride, false}, states);
    if (rest != 0) {
      fold_across(origin, {nullptr, 1, rest * columns, 0, end, stride, rows != 0}, states);
    }
    return rows != 0 ? whole : rest;
  }

  void fold_along(size_t start, size_t rows, size_t length, size_t position, size_t row_step,
                  States states) {
    Tile tile = {nullptr, 0, length, length * width_, position, row_step, false};
    const size_t limit =
        changes_elements_ ? std::min(frame_.read_limit, kRunBytes / width_) : frame_.read_limit;
    const size_t most = std::max<size_t>(limit / length, 1);
    for (; rows != 0; rows -= tile.rows) {
      tile.rows = std::min(rows, most);
      tile.data = read_terms(start, tile.rows * length, spare());
      functions_.along(tile, states);
      start += tile.rows * length;
      tile.position += tile.rows * row_step;
      states.data += tile.rows * field_width_;
    }
  }

  void fold_across(size_t origin, const Tile& whole, States states) {
    const size_t stride = whole.row_step;
    const size_t limit = frame_.read_limit;
    // The gaps between a strip's rows are read only when nothing has to compute them.
    const bool spans_rows = whole.columns == stride || limit >= frame_.feed_size;
    size_t most = spans_rows ? std::max<size_t>(limit / stride, 1) : 1;
    if (stride * width_ > kGroupedBytes) most = std::min(most, kRowsAtOnce);
    if (task_.kernel->folds_blocks && most < whole.rows) most -= most % kBlockRows;
    if (most == 0 || changes_elements_) return fold_gathered_blocks(origin, whole, states);

    for (size_t column = 0; column < whole.columns; column += limit) {
      Tile tile = whole;
      tile.columns = std::min(limit, whole.columns - column);
      tile.row_bytes = stride * width_;
      tile.position += column;
      for (size_t rows = whole.rows; rows != 0; rows -= tile.rows) {
        tile.rows = std::min(rows, most);
        tile.data = frame_.read(origin + tile.position, (tile.rows - 1) * stride + tile.columns)[0];
        functions_.across(tile, states.advanced(column * field_width_));
        tile.position += tile.rows * stride;
        tile.resumes = true;
      }
    }
  }

  void fold_gathered_blocks(size_t origin, const Tile& whole, States states) {
    const size_t stride = whole.row_step;
    const size_t widest = kSpareBytes / kBlockRows / width_;
    for (size_t column = 0; column < whole.columns; column += widest) {
      Tile tile = whole;
      tile.columns = std::min(widest, whole.columns - column);
      tile.row_bytes = tile.columns * width_;
      size_t start = origin + whole.position + column;
      for (size_t rows = whole.rows; rows != 0; rows -= tile.rows, start += tile.rows * stride) {
        tile.rows = std::min(rows, kBlockRows);
        tile.data = gather(start, tile);
        functions_.across(tile, states.advanced(column * field_width_));
        tile.resumes = true;
      }
    }
  }

  // The tile's rows, side by side.
  const std::byte* gather(size_t start, const Tile& tile) {
    if (tile.columns == tile.row_step) return read_terms(start, tile.rows * tile.columns, spare());
    for (size_t row = 0; row < tile.rows; ++row) {
      std::byte* const room = spare() + row * tile.row_bytes;
      const std::byte* const terms = read_terms(start + row * tile.row_step, tile.columns, room);
      if (terms != room) std::memcpy(room, terms, tile.row_bytes);
    }
    return spare();
  }

  void merge_groups(States states, size_t groups, size_t columns) const {
    while (groups > 1) {
      const size_t half = groups / 2;
      groups -= half;
      functions_.merge(half * columns, states, states.advanced(groups * columns * field_width_));
    }
  }

  void emit(States states, size_t first, size_t count, size_t positions_per_index) const {
    const bool mends = doubt_ != kernels::kNoDoubt;
    uint8_t doubts = kernels::kNoDoubt;
    kernels::Outcome outcome = {nullptr, nullptr, 1, task_.takes_root, positions_per_index,
                                &doubts};
    if (task_.gives_values) outcome.values = mends ? spare() : value_at(first);
    if (task_.gives_indices) outcome.indices = frame_.outputs.back().as<int64_t>() + first;
    if (task_.divides) {
      outcome.divisor = std::max(static_cast<double>(cuts_.length) - task_.correction, 0.0);
    }
    functions_.emit(count, states, outcome);
    if (task_.rescale == nullptr) return;

    if (mends) {
      const int degree = task_.takes_root ? 1 : task_.kernel->degree;
      return task_.rescale->mend(count * parts_, spare(), doubt_, degree, value_at(first));
    }
    if (doubts != kernels::kNoDoubt) attempts_of(frame_).doubts |= doubts;
  }

  const ReduceTask& task_;
  const kernels::ReduceFunctions& functions_;
  const Cuts cuts_;
  Frame& frame_;
  size_t width_;
  size_t field_width_;
  size_t parts_;
  // The one that this phase settles.
  Doubt doubt_;
  bool changes_elements_;
};

class Reduce final : public Routine {
 public:
  explicit Reduce(const ReduceTask& task)
      : task_(task), fullest_(task, task.outer, std::max<size_t>(task.length, 1)) {}

  const char* name() const override { return "reduce"; }
  int64_t scratch_bytes() const override {
    // No level of the stack holds more states than the elements, or the runs, that went into it.
    int64_t states = capacity();
    if (fullest_.run != 0) {
      const size_t runs = task_.length / fullest_.run + 1;
      states = std::min(
          states, static_cast<int64_t>((uint64_t{task_.outer} + runs) * std::bit_width(runs)));
    }
    const int64_t state_bytes = int64_t{task_.kernel->fields} * task_.kernel->field_width;
    return static_cast<int64_t>(fullest_.spare_bytes) +
           std::min<int64_t>(states * state_bytes, kStackBytes);
  }

  int64_t shared_bytes() const override {
    return sizeof(Attempts) + (task_.length * task_.inner >= 2 * kTaskElements ? kSharedBytes : 0);
  }

  size_t start(Frame& frame) const override {
    new (frame.shared) Attempts;
    if (frame.feed_size != 0) return cuts_for(frame).tasks();
    const BoundView& out = frame.outputs[0];
    if (out.view->empty()) return 0;
    if (frame.inputs.empty()) refuse_empty_reduction();
    return 1;
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    if (frame.feed_size == 0) return fill(frame);
    Folder folder(task_, cuts_for(frame), frame);
    for (size_t task = first; task < last; ++task) folder.run(task);
  }

  size_t next_phase(Frame& frame) const noexcept override {
    if (frame.feed_size >= 2 * kTaskElements) {
      const Cuts cuts = cuts_for(frame);
      if (cuts.chunks > 1) Folder(task_, cuts, frame).merge_chunks();
    }
    Attempts& attempts = attempts_of(frame);
    if (attempts.doubts == kernels::kNoDoubt) return 0;
    attempts.current =
        (attempts.doubts & kernels::kOverflow) != 0 ? kernels::kOverflow : kernels::kUnderflow;
    attempts.doubts ^= attempts.current;
    return cuts_for(frame).tasks();
  }

 private:
  int64_t capacity() const {
    return static_cast<int64_t>(uint64_t{task_.outer} * task_.length * task_.inner);
  }

  Cuts cuts_for(const Frame& frame) const {
    if (static_cast<int64_t>(frame.feed_size) == capacity()) return fullest_;
    const auto results = static_cast<size_t>(frame.outputs[0].view->size());
    return {task_, results / task_.inner, frame.feed_size / results};
  }

  static void fill(const Frame& frame) {
    const BoundView& out = frame.outputs[0];
    const size_t width = width_of(out.view->dtype);
    for (auto i = static_cast<size_t>(out.view->size()); i-- > 0;) {
      std::memcpy(out.data + i * width, frame.inputs[0].data, width);
    }
  }

  ReduceTask task_;
  Cuts fullest_;
};

}  // namespace

std::unique_ptr<const Routine> make_reduce_routine(const ReduceTask& task) {
  return std::make_unique<Reduce>(task);
}

const std::byte* read_whole(Frame& frame, size_t start, size_t count, size_t width,
                            std::byte* spare) {
  if (count <= frame.read_limit) return frame.read(start, count)[0];
  for (size_t done = 0, part = 0; done < count; done += part) {
    part = std::min(frame.read_limit, count - done);
    std::memcpy(spare + done * width, frame.read(start + done, part)[0], part * width);
  }
  return spare;
}

void refuse_empty_reduction() {
  fail(Status::kInvalidArgument,
       "'input' has no elements along the reduced dimensions; expected at least one");
}

}  // namespace oplane
