#include "ops/sort/search.h"

#include <algorithm>
#include <array>

#include "kernels/elementwise/cast.h"
#include "kernels/index/indexed.h"
#include "kernels/primitives.h"
#include "kernels/sort/groups.h"
#include "ops/sort/lowerings.h"
#include "ops/sort/order.h"
#include "simd/functions.h"

namespace oplane {
namespace {

constexpr const char* kIsScalar = "a binary search is scalar";
// Probing for one value takes about as much longer than Search as making this many keys does.
constexpr int64_t kCostOfProbing = 32;
// A sequence up to this long becomes keys in a few microseconds.
constexpr int64_t kShortSequence = 4096;

// Inputs: rows of sorted keys, and rows of keys to find.
class Search final : public Routine {
 public:
  Search(size_t width, bool right) : width_(width), right_(right) {}

  const char* name() const override { return "binarySearch"; }
  int64_t cost_per_element() const override { return 16; }

  size_t start(Frame& frame) const override { return Rows(frame.inputs[1]).pieces(kPerTask); }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    const Rows sorted(frame.inputs[0]);
    const Rows keys(frame.inputs[1]);
    const Rows out(frame.outputs[0]);
    keys.for_pieces(kPerTask, first, last, [&](size_t i, size_t start, size_t count) {
      kernels::search(width_)(count, keys.row(i) + start * width_, sorted.row(i), sorted.length,
                              right_, out.row<uint32_t>(i) + start);
    });
  }

 private:
  static constexpr size_t kPerTask = 4096;

  size_t width_;
  bool right_;
};

// The same search for a few values in a long sequence, which stays where it is: only the elements
// that a step looks at become keys, for a block of values at a time.
// Inputs: rows of keys to find, the sequence, and any sorter. The last two have any strides.
class Probe final : public Routine {
 public:
  // The sequence is of `dtype`, and compares as `common`.
  Probe(DType dtype, DType common, bool right, bool has_sorter)
      : right_(right), has_sorter_(has_sorter) {
    for (const DType next : {common, key_source_of(common)}) {
      while (dtype != next) {
        const MapKernel& hop = *kernels::cast_towards(dtype, next).kernel;
        to_keys_.push_back(hop.ai_cpu);
        dtype = hop.result;
      }
    }
    for (const MapKernel& kernel : kernels::kSortKey.kernels) {
      if (kernel.compute == dtype) to_keys_.push_back(kernel.ai_cpu);
    }
  }

  const char* name() const override { return "binarySearch"; }
  // An entry of the sorter is checked when it is read, and one thread notes any that is stray.
  bool can_fail_after_writing() const override { return has_sorter_; }
  size_t chain_length(const Frame& /*frame*/) const override { return has_sorter_ ? kOneChain : 1; }
  int64_t shared_bytes() const override { return sizeof(int64_t); }

  size_t start(Frame& frame) const override {
    stray(frame) = 0;
    return Rows(frame.inputs[0]).pieces(kBlock);
  }

  void run(Frame& frame, size_t first, size_t last) const noexcept override {
    const Rows keys(frame.inputs[0]);
    const Rows out(frame.outputs[0]);
    const size_t width = width_of(frame.inputs[0].view->dtype);
    keys.for_pieces(kBlock, first, last, [&](size_t row, size_t start, size_t count) {
      search(frame, row, keys.row(row) + start * width, {out.row<uint32_t>(row) + start, count});
    });
  }

  void finish(Frame& frame) const override {
    if (stray(frame) != 0) check_position("sorter", stray(frame), length(frame));
  }

 private:
  static constexpr size_t kBlock = 64;
  using Block = std::array<int64_t, kBlock>;

  static std::byte* bytes(Block& block) { return reinterpret_cast<std::byte*>(block.data()); }
  static int64_t& stray(const Frame& frame) { return *reinterpret_cast<int64_t*>(frame.shared); }
  static size_t length(const Frame& frame) {
    return static_cast<size_t>(frame.inputs[1].view->shape.back());
  }

  void search(const Frame& frame, size_t row, const std::byte* keys,
              std::span<uint32_t> places) const {
    const size_t count = places.size();
    const size_t width = width_of(frame.inputs[0].view->dtype);
    const auto key = [&](const std::byte* all, size_t i) -> uint64_t {
      return width == 4 ? simd::load<uint32_t>(all + 4 * i) : simd::load<uint64_t>(all + 8 * i);
    };
    Block positions{};
    Block elements{};
    std::ranges::fill(places, 0);
    // Each answer is one of the `choices` places from its own on.
    for (size_t choices = length(frame) + 1; choices > 1; choices -= choices / 2) {
      const auto half = static_cast<uint32_t>(choices / 2);
      for (size_t i = 0; i < count; ++i) positions[i] = places[i] + half - 1;
      if (has_sorter_) {
        take(frame.inputs[2], row, count, positions, positions);
        for (const int64_t position : std::span(positions).first(count)) {
          if (static_cast<uint64_t>(position) < length(frame)) continue;
          stray(frame) = position;
          return;
        }
      }
      take(frame.inputs[1], row, count, positions, elements);
      std::byte* probed = bytes(elements);
      std::byte* spare = bytes(positions);
      for (const MapFunction convert : to_keys_) {
        const Source source = Source::run(probed);
        convert(round_up(count, kBatch), &source, spare);
        std::swap(probed, spare);
      }
      for (size_t i = 0; i < count; ++i) {
        const uint64_t found = key(probed, i);
        const uint64_t wanted = key(keys, i);
        places[i] += half * uint32_t{right_ ? found <= wanted : found < wanted};
      }
    }
  }

  static void take(const BoundView& table, size_t row, size_t count, Block& positions, Block& out) {
    const View& view = *table.view;
    const size_t width = width_of(view.dtype);
    kernels::Places start = kernels::Places::of(bytes(positions), table.data, bytes(out));
    for (size_t dim = view.rank() - 1; dim-- > 0;) {
      const auto size = static_cast<size_t>(view.shape[dim]);
      start.table += row % size * static_cast<uintptr_t>(view.strides[dim]) * width;
      row /= size;
    }
    kernels::line_function(kernels::Transfer::kTake, view.dtype, width,
                           Engine::kAiCpu)({start,
                                            {count, {sizeof(int64_t), 0, width}},
                                            static_cast<uintptr_t>(view.strides.back()) * width,
                                            width});
  }

  std::vector<MapFunction> to_keys_;
  bool right_;
  bool has_sorter_;
};

View places_for(Builder& b, const View& keys) {
  return b.temporary(DType::kUInt32, keys.shape, keys.late);
}

}  // namespace

View search_keys(Builder& b, const View& sorted, const View& keys, bool right) {
  return b.routine(std::make_unique<Search>(width_of(keys.dtype), right),
                   {.inputs = {sorted, keys}, .outputs = {places_for(b, keys)}});
}

Results ops::searchsorted(Builder& b, const Arguments& args) {
  View sorted =
      args.has("boundaries") ? of_rank(args, 1, "boundaries", 1) : args.tensor("sortedSequence");
  const DType dtype = promote(b, {sorted, args.operand("input")});
  const View input = b.cast(args.operand("input"), dtype);
  const bool is_left = args.has("side") && args.choice("side") == 0;
  if (is_left && args.flag("right")) {
    fail(Status::kInvalidArgument, "'side' is 'left'; expected 'right', since 'right' is true");
  }
  Dims expected = input.shape;
  if (input.rank() > 0 && sorted.rank() > 0) expected.back() = sorted.shape.back();
  if (sorted.rank() == 0 || (sorted.rank() > 1 && sorted.shape != expected)) {
    fail(Status::kShapeMismatch,
         "'sortedSequence' has shape {}; expected a vector, or a row for each row of {}",
         sorted.shape, input.shape);
  }
  if (sorted.late && sorted.late.dim + 1 != sorted.rank()) {
    sorted.require_known_size(sorted.late.dim);
  }
  if (input.late && input.late.dim != 0 && input.late.dim + 1 != input.rank()) {
    input.require_known_size(input.late.dim);
  }
  std::vector<View> sequence = {sorted};
  if (args.has("sorter")) {
    const View sorter = args.tensor("sorter", {DType::kInt64});
    if (sorter.shape != sorted.shape) {
      fail(Status::kShapeMismatch, "'sorter' has shape {}; expected {}", sorter.shape,
           sorted.shape);
    }
    sequence = b.broadcast({sorted, sorter});
  }
  const View keys = sort_keys(b, raised_to(input, 1));
  const bool right = args.flag("right") || (args.has("side") && !is_left);

  View found;
  if (kShortSequence + keys.size() * kCostOfProbing < sorted.size()) {
    sequence.insert(sequence.begin(), keys);
    b.use_ai_cpu(kIsScalar);
    found = b.routine(std::make_unique<Probe>(sorted.dtype, dtype, right, args.has("sorter")),
                      {.inputs = sequence, .outputs = {places_for(b, keys)}});
  } else {
    if (args.has("sorter")) sorted = take_checked(b, sequence[0], sequence[1], "sorter");
    sorted = sort_keys(b, b.cast(sorted, dtype));
    b.use_ai_cpu(kIsScalar);
    found = search_keys(b, sorted, keys, right);
  }
  return {b.cast(input.rank() == 0 ? found.select(0, 0) : found,
                 args.flag("outInt32") ? DType::kInt32 : DType::kInt64)};
}

}  // namespace oplane
