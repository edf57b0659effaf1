// SIMD128 can neither gather nor scatter, so the engines differ only in how they move long items.
#include <bit>

#include "kernels/element.h"
#include "kernels/index/indexed.h"
#include "kernels/layout/copy_job.h"
#include "kernels/unroll.h"
#include "simd/half.h"

namespace oplane::kernels {
namespace {

using simd::load;
using simd::store;

// memory.copy is a call out of wasm, which a row of this many elements repays.
constexpr size_t kLongRow = 32;

std::byte* at(uintptr_t address) { return reinterpret_cast<std::byte*>(address); }

// Calls `visit(table, plain)` for each item.
[[gnu::always_inline]] inline void for_each_item(const Line& line, const auto& visit) {
  const Places step = line.axis.step;
  const uintptr_t pitch = line.pitch;
  Places next = line.start;
  size_t left = line.axis.size;
  OPLANE_KEEP_ROLLED
  do {
    visit(at(next.table + load<uint32_t>(at(next.index)) * pitch), at(next.plain));
    next = next.moved(step, 1);
  } while (--left != 0);
}

template <class Word>
void take(const Line& line) noexcept {
  for_each_item(line,
                [](const std::byte* table, std::byte* plain) { store(plain, load<Word>(table)); });
}

// Items of one to two pieces, which overlap if they must.
template <class Piece>
void take_pairs(const Line& line) noexcept {
  const size_t last = line.item_bytes - sizeof(Piece);
  for_each_item(line, [&](const std::byte* table, std::byte* plain) {
    store(plain, load<Piece>(table));
    store(plain + last, load<Piece>(table + last));
  });
}

template <class Piece, size_t kPieces>
void take_runs(const Line& line) noexcept {
  const auto bytes = static_cast<ptrdiff_t>(line.item_bytes);
  for_each_item(line, [&](const std::byte* table, std::byte* plain) {
    cover(bytes, kPieces * sizeof(Piece), [&](ptrdiff_t start) {
      unrolled<kPieces>([&](size_t i) {
        store(plain + start + i * sizeof(Piece), load<Piece>(table + start + i * sizeof(Piece)));
      });
    });
  });
}

void take_long_runs(const Line& line) noexcept {
  for_each_item(line, [&](const std::byte* table, std::byte* plain) {
    std::memcpy(plain, table, line.item_bytes);
  });
}

// A lookup in one dense table is common enough for a loop without strides.
void take_words(const Line& line) noexcept {
  constexpr size_t kWord = sizeof(uint32_t);
  constexpr size_t kTurn = 8;
  Line rest = line;
  if (line.pitch == kWord && line.axis.step == Places{kWord, 0, kWord}) {
    const std::byte* const table = at(line.start.table);
    const std::byte* index = at(line.start.index);
    std::byte* out = at(line.start.plain);
    const size_t turns = line.axis.size / kTurn;
    OPLANE_KEEP_ROLLED
    for (size_t i = 0; i < turns; ++i, index += kTurn * kWord, out += kTurn * kWord) {
      // One access for two indices, and one for two results.
      unrolled<kTurn / 2>([&](size_t pair) {
        const auto both = load<uint64_t>(index + 2 * pair * kWord);
        const uint64_t low = load<uint32_t>(table + static_cast<uint32_t>(both) * kWord);
        const uint64_t high = load<uint32_t>(table + static_cast<uint32_t>(both >> 32) * kWord);
        store(out + 2 * pair * kWord, low | high << 32);
      });
    }
    rest.start = line.start.moved(line.axis.step, turns * kTurn);
    rest.axis.size %= kTurn;
  }
  if (rest.axis.size != 0) take<uint32_t>(rest);
}

LineFunction taker(size_t bytes, Engine engine) {
  using Bytes = Vec<uint8_t>;
  if (bytes == 1) return take<uint8_t>;
  if (bytes == 4) return take_words;
  if (bytes < 4) return take_pairs<uint16_t>;
  if (bytes <= 8) return take_pairs<uint32_t>;
  if (bytes <= 16) return take_pairs<uint64_t>;
  if (engine == Engine::kAiCpu) return take_runs<uint64_t, 1>;
  if (bytes < 64) return take_runs<Bytes, 1>;
  // memory.copy is a call out of wasm, which only a long run repays.
  return bytes < 1024 ? take_runs<Bytes, 4> : take_long_runs;
}

// Where a line has one index and is dense on both sides, such as a row of an embedding table, this
// is its place in the table. Otherwise it is null.
std::byte* dense_row(const Line& line) {
  if (line.axis.step != Places{0, line.item_bytes, line.item_bytes}) return nullptr;
  return at(line.start.table + load<uint32_t>(at(line.start.index)) * line.pitch);
}

template <class Word, size_t kWords = 1>
void put(const Line& line) noexcept {
  if (std::byte* const row = dense_row(line); row != nullptr && line.axis.size >= kLongRow) {
    std::memcpy(row, at(line.start.plain), line.axis.size * line.item_bytes);
    return;
  }
  for_each_item(line, [](std::byte* table, const std::byte* plain) {
    unrolled<kWords>(
        [&](size_t i) { store(table + i * sizeof(Word), load<Word>(plain + i * sizeof(Word))); });
  });
}

template <Transfer kTransfer, class T>
void combine(const Line& line) noexcept {
  for_each_item(line, [](std::byte* table, const std::byte* plain) {
    const T a = Element<T>::load(table);
    const T b = Element<T>::load(plain);
    store(table, static_cast<T>(kTransfer == Transfer::kAdd ? a + b : a * b));
  });
}

template <bool kIsGreatest, class T>
void keep_extreme(const Line& line) noexcept {
  for_each_item(line, [](std::byte* table, const std::byte* plain) {
    const T kept = load<T>(table);
    const T other = load<T>(plain);
    // NOLINTNEXTLINE(misc-redundant-expression): a NaN wins.
    store(table, (kIsGreatest ? other > kept : other < kept) || other != other ? other : kept);
  });
}

template <bool kIsGreatest>
LineFunction keeper(DType dtype) {
  if (dtype == DType::kFloat32) return keep_extreme<kIsGreatest, float>;
  if (dtype == DType::kFloat64) return keep_extreme<kIsGreatest, double>;
  return dtype == DType::kInt64 ? keep_extreme<kIsGreatest, int64_t>
                                : keep_extreme<kIsGreatest, uint64_t>;
}

template <class T>
void add_in_vectors(const Line& line) noexcept {
  Line rest = line;
  if (std::byte* row = dense_row(line)) {
    const size_t vectors = line.axis.size / Vec<T>::kLanes;
    const std::byte* plain = at(line.start.plain);
    OPLANE_KEEP_ROLLED
    for (size_t i = 0; i < vectors; ++i, row += simd::kVectorBytes, plain += simd::kVectorBytes) {
      (Vec<T>::load(row) + Vec<T>::load(plain)).store(row);
    }
    rest.start = line.start.moved(line.axis.step, vectors * Vec<T>::kLanes);
    rest.axis.size %= Vec<T>::kLanes;
  }
  if (rest.axis.size != 0) combine<Transfer::kAdd, T>(rest);
}

// Each sum is rounded to the half type. An item of complex32 is two of them.
template <simd::Half T>
void add_halves(const Line& line) noexcept {
  const size_t bytes = line.item_bytes;
  for_each_item(line, [&](std::byte* table, const std::byte* plain) {
    OPLANE_KEEP_ROLLED
    for (size_t part = 0; part < bytes; part += sizeof(T)) {
      const auto value = [&](const std::byte* item) {
        return T::decode(int32_t{load<uint16_t>(item + part)});
      };
      store(table + part, static_cast<uint16_t>(T::encode(value(table) + value(plain))));
    }
  });
}

template <Transfer kTransfer>
LineFunction combiner(DType dtype) {
  if (dtype == DType::kFloat32) return combine<kTransfer, float>;
  if (dtype == DType::kFloat64) return combine<kTransfer, double>;
  if (dtype == DType::kComplex64) return combine<kTransfer, Complex<float>>;
  if (dtype == DType::kComplex128) return combine<kTransfer, Complex<double>>;
  return width_of(dtype) == 4 ? combine<kTransfer, uint32_t> : combine<kTransfer, uint64_t>;
}

LineFunction adder(DType dtype, Engine engine) {
  if (dtype == DType::kBool) return combine<Transfer::kAdd, bool>;
  if (dtype == DType::kBFloat16) return add_halves<simd::BFloat16>;
  if (real_of(dtype) == DType::kFloat16) return add_halves<simd::Float16>;
  if (width_of(dtype) == 1) return combine<Transfer::kAdd, uint8_t>;
  if (width_of(dtype) == 2) return combine<Transfer::kAdd, uint16_t>;
  if (engine == Engine::kAiCore && dtype == DType::kFloat32) return add_in_vectors<float>;
  if (engine == Engine::kAiCore && dtype == DType::kFloat64) return add_in_vectors<double>;
  return combiner<Transfer::kAdd>(dtype);
}

}  // namespace

LineFunction line_function(Transfer transfer, DType dtype, size_t item_bytes, Engine engine) {
  static constexpr std::array kPut = {put<uint8_t>, put<uint16_t>, put<uint32_t>, put<uint64_t>,
                                      put<uint64_t, 2>};
  if (transfer == Transfer::kTake) return taker(item_bytes, engine);
  if (transfer == Transfer::kPut) return kPut[static_cast<size_t>(std::countr_zero(item_bytes))];
  if (transfer == Transfer::kGreatest) return keeper<true>(dtype);
  if (transfer == Transfer::kLeast) return keeper<false>(dtype);
  return transfer == Transfer::kAdd ? adder(dtype, engine) : combiner<Transfer::kMultiply>(dtype);
}

}  // namespace oplane::kernels
