// A vector holds as many elements as fit of the loop's widest dtype. Those of a narrower one lie
// packed at its low end, and a bool is a mask as wide as the widest.
#include "executor/emit/loop_writer.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <limits>
#include <utility>

#include "executor/emit/assembly.h"
#include "executor/emit/emitter.h"
#include "executor/emit/words.h"

namespace oplane {
namespace {

constexpr size_t kVectorBytes = 16;
// Of the 14 or so that V8 has, those for values that change from turn to turn.
constexpr size_t kFreeRegisters = 10;

// The function's parameters, and then its locals: two words for each slot, and the vectors.
constexpr size_t kCount = 0;
constexpr size_t kSources = 1;
constexpr size_t kFirstWord = 3;

// Where there are two forms, the unsigned one is the next but one for widening, else the next.
enum Opcode : uint8_t {
  kShuffle = 0x0D,
  kWiden8 = 0x87,  // And 0x20 more for each doubling of the width.
  kNarrow16 = 0x65,
  kNarrow32 = 0x85,
  kDemote = 0x5E,
  kPromote = 0x5F,
  kTruncate32 = 0xF8,
  kConvertTo32 = 0xFA,
  kTruncate64 = 0xFC,
  kConvertTo64 = 0xFE,
};

// V8 would rebuild a vector constant in every turn, so these are loaded before the first.
template <class T>
constexpr T kFloatConstants[] = {1, -T{0}, std::numeric_limits<T>::infinity()};
constexpr uint8_t kByteConstants[] = {1, 0};

class LoopWriter {
 public:
  explicit LoopWriter(std::span<const LoopValue> values) : values_(values) {
    for (const LoopValue& value : values) {
      widest_ = std::max<size_t>(widest_, width_of(value.dtype));
      slots_.push_back(slot_count_);
      slot_count_ += value.has_slot() ? 1 : 0;
    }
    lanes_ = kVectorBytes / widest_;
    // Interleaved copies let the processor overlap a long chain of dependent instructions.
    copies_ = std::min<size_t>(kBatch / lanes_, 4);
    for (const size_t alive = most_alive(); copies_ > 1 && copies_ * alive > kFreeRegisters;) {
      copies_ /= 2;
    }
  }

  std::vector<uint8_t> write() {
    for_each_value(&LoopWriter::prepare);
    Assembly loading = std::exchange(code_, {});
    for_each_value(&LoopWriter::compute);
    // All loads come before the stores, which may overwrite them.
    for_each_value(&LoopWriter::store);
    for_each_value(&LoopWriter::advance);
    code_.get(kCount).constant(copies_ * lanes_).bytes({kSubtract}).tee(kCount);
    return constants_.append(loading)
        .bytes({kLoop, kNoResult})
        .append(code_)
        .bytes({kRepeatIf, 0, kEnd})
        .module(slot_count_, 1 + copies_ * values_.size() + known_.size(),
                loop_host.has_shared_memory);
  }

 private:
  enum : uint8_t {
    kLoop = 0x03,
    kEnd = 0x0B,
    kRepeatIf = 0x0D,
    kNoResult = 0x40,
    kAdd = 0x6A,
    kSubtract = 0x6B,
  };

  size_t pointer(size_t index) const { return kFirstWord + slots_[index]; }
  size_t spare() const { return kFirstWord + slot_count_; }
  size_t vector(size_t index, size_t copy) const {
    return spare() + 1 + index * copies_ + (values_[index].is_uniform ? 0 : copy);
  }
  size_t bytes_of(size_t index) const { return lanes_ * width_of(values_[index].dtype); }

  void for_each_value(void (LoopWriter::*visit)(size_t)) {
    for (size_t index = 0; index < values_.size(); ++index) (this->*visit)(index);
  }

  size_t most_alive() const {
    std::vector<size_t> is_needed(values_.size());
    size_t alive = 0;
    const auto need = [&](size_t index) {
      if (!values_[index].is_uniform && std::exchange(is_needed[index], 1) == 0) ++alive;
    };
    for (size_t index = 0; index < values_.size(); ++index) {
      if (values_[index].is_wanted) need(index);
    }
    size_t most = alive;
    for (size_t index = values_.size(); index-- > 0;) {
      const LoopValue& value = values_[index];
      alive -= is_needed[index];
      const size_t arity = value.node != nullptr ? value.node->feeds.size() : 0;
      for (size_t i = 0; i < arity; ++i) need(value.operands[i]);
      most = std::max(most, alive);
    }
    return most;
  }

  void prepare(size_t index) {
    const LoopValue& value = values_[index];
    if (!value.has_slot()) return;
    const size_t source = slots_[index] * sizeof(Source);
    code_.get(kSources).load_word(source + offsetof(Source, data)).set(pointer(index));
    if (value.is_uniform) load(index, 0);
  }

  void load(size_t index, size_t copy) {
    code_.get(pointer(index)).load_vector(bytes_of(index), copy * bytes_of(index));
    if (values_[index].dtype == DType::kBool) test_for_zero(DType::kUInt8);
    code_.set(vector(index, copy));
  }

  void compute(size_t index) {
    const LoopValue& value = values_[index];
    if (value.is_uniform) return;
    const std::string_view recipe = value.node != nullptr ? recipe_of(*value.node) : "";
    for (size_t copy = 0; copy < copies_; ++copy) {
      if (value.node == nullptr) {
        load(index, copy);
        continue;
      }
      for (std::string_view rest = recipe; !rest.empty();) follow(take_word(rest), value, copy);
      code_.set(vector(index, copy));
    }
  }

  void follow(std::string_view word, const LoopValue& value, size_t copy) {
    const MapKernel& kernel = value.node->kernel();
    const size_t width = kernel.compute == DType::kBool ? widest_ : width_of(kernel.compute);
    if (word == "cast") return cast(kernel.compute, kernel.result);
    if (word == "0" || word == "1" || word == "-0" || word == "inf") {
      return push_constant(word, kernel.compute);
    }
    if (word.size() == 1) {
      const size_t operand = value.operands[static_cast<size_t>(word[0] - 'a')];
      code_.get(vector(operand, copy));
      if (values_[operand].dtype == DType::kBool) resize_mask(widest_, width);
      return;
    }
    code_.simd(opcode_of(word, kernel.compute));
    // A recipe that gives a bool compares last.
    if (kernel.result == DType::kBool && is_comparison(word)) resize_mask(width, widest_);
  }

  static bool is_comparison(std::string_view word) {
    return word == "eq" || word == "ne" || word == "lt" || word == "le";
  }

  void store(size_t index) {
    for (size_t copy = 0; values_[index].is_wanted && copy < copies_; ++copy) {
      code_.get(pointer(index)).get(vector(index, copy));
      if (values_[index].dtype == DType::kBool) cast(DType::kBool, DType::kUInt8);
      code_.store_vector(bytes_of(index), copy * bytes_of(index));
    }
  }

  void advance(size_t index) {
    const LoopValue& value = values_[index];
    if (!value.has_slot() || value.is_uniform) return;
    code_.get(pointer(index)).constant(copies_ * bytes_of(index));
    code_.bytes({kAdd}).set(pointer(index));
  }

  void push_constant(std::string_view word, DType dtype) {
    const size_t which = word == "1" ? 0 : word == "-0" ? 1 : 2;
    const void* element = &kByteConstants[word == "1" ? 0 : 1];
    const size_t width = word == "0" ? 1 : width_of(dtype);
    if (width == sizeof(float)) element = &kFloatConstants<float>[which];
    if (width == sizeof(double)) element = &kFloatConstants<double>[which];

    const auto address = reinterpret_cast<size_t>(element);
    const auto position = static_cast<size_t>(std::ranges::find(known_, address) - known_.begin());
    const size_t local = spare() + 1 + copies_ * values_.size() + position;
    if (position == known_.size()) {
      known_.push_back(address);
      constants_.constant(address).load_vector(width, 0).set(local);
    }
    code_.get(local);
  }

  // The rest change the value on top of the stack.

  void test_for_zero(DType dtype) {
    push_constant("0", dtype);
    code_.simd(opcode_of("ne", dtype));
    resize_mask(width_of(dtype), widest_);
  }

  Assembly& twice() { return code_.tee(spare()).get(spare()); }

  // All bytes of a mask's lane are alike, so the instructions for bytes serve any width.
  void resize_mask(size_t from, size_t to) {
    for (; from < to; from *= 2) code_.simd(kWiden8);
    for (; from > to; from /= 2) twice().simd(kNarrow16);
  }

  void resize_integer(DType dtype, size_t to) {
    size_t from = width_of(dtype);
    for (; from < to; from *= 2) {
      code_.simd(static_cast<uint8_t>(kWiden8 + 0x20 * std::countr_zero(from) +
                                      (kSigned.contains(dtype) ? 0 : 2)));
    }
    if (from == to) return;
    twice().simd(kShuffle);
    for (size_t byte = 0; byte < kVectorBytes; ++byte) {
      code_.number((byte / to * from + byte % to) % (2 * kVectorBytes));
    }
  }

  // Between the dtypes that kernels::kCast has a vector kernel for.
  void cast(DType from, DType to) {
    const auto by_sign = [](Opcode opcode, bool is_signed) {
      return static_cast<uint8_t>(opcode + (is_signed ? 0 : 1));
    };
    if (to == DType::kBool) return test_for_zero(from);
    if (from == DType::kBool) {
      resize_mask(widest_, width_of(to));
      push_constant("1", to);
      code_.simd(opcode_of("and", to));
    } else if (kFloats.contains(from) && kFloats.contains(to)) {
      code_.simd(to == DType::kFloat32 ? kDemote : kPromote);
    } else if (kFloats.contains(from)) {
      code_.simd(
          by_sign(from == DType::kFloat32 ? kTruncate32 : kTruncate64, to != DType::kUInt32));
      if (width_of(to) <= 2) twice().simd(by_sign(kNarrow32, to != DType::kUInt16));
      if (width_of(to) == 1) twice().simd(by_sign(kNarrow16, to != DType::kUInt8));
    } else if (kFloats.contains(to)) {
      resize_integer(from, sizeof(int32_t));
      code_.simd(
          by_sign(to == DType::kFloat32 ? kConvertTo32 : kConvertTo64, from != DType::kUInt32));
    } else {
      resize_integer(from, width_of(to));
    }
  }

  std::span<const LoopValue> values_;
  std::vector<size_t> slots_;
  size_t slot_count_ = 0;
  size_t widest_ = 1;
  size_t lanes_ = 0;
  size_t copies_ = 0;
  // The addresses of the constants, in the order of their locals.
  std::vector<size_t> known_;
  Assembly constants_;
  Assembly code_;
};

}  // namespace

std::vector<uint8_t> write_loop(std::span<const LoopValue> values) {
  return LoopWriter(values).write();
}

}  // namespace oplane
