// Turns a formula into a primitive's kernels:
//
//   struct Less {
//     template <simd::Real V>
//     simd::MaskOf<V> operator()(V a, V b) const { return a < b; }
//   };
//   extern constinit const Primitive kLess = {"less", table<Less, Integers, Floats>};
//
// For each element type the AI CPU kernel calls the formula with scalars, and its signature gives
// the arity and the result dtype. The AI Core kernel calls it with vectors, and is null if no
// overload takes them:
//
//   element type   scalar       vector
//   number T       T            Vec<T>
//   bool           bool         Mask<1>
//   Complex<T>     Complex<T>   Complex<Vec<T>>
//
// A formula may also declare:
//
//   static constexpr size_t kUnroll = 1;            // Vectors per loop turn. The default, 4, suits
//                                                   // formulas of a few instructions.
//   static constexpr bool kFirstIsCondition = true; // The first input is bool at any element type,
//                                                   // and arrives as a bool or a Mask.
//
// A processor overlaps only a few turns of a long chain of dependent instructions. Such a formula,
// if it neither takes nor gives bools, can split its vector form in two. Each half gets a loop of
// its own, and is best about 30 cycles deep:
//
//   State begin(Vec<T>...) const;  // State is any struct of a few vectors.
//   Vec<T> finish(State) const;
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "kernels/element.h"
#include "kernels/kernel.h"
#include "kernels/unroll.h"

namespace oplane::kernels {

// Walks a Source. Stepping by zero keeps a repeated one on its batch.
class Cursor {
 public:
  Cursor(const Source& source, size_t step)
      : data_(source.data), step_(step & source.offset_mask) {}

  const std::byte* data() const { return data_; }
  void advance() { data_ += step_; }

 private:
  const std::byte* data_;
  size_t step_;
};

// The AI CPU kernel of a formula.
template <class Formula, class Result, class... Inputs>
void scalar_loop(size_t n, const Source* in, std::byte* out) noexcept {
  [&]<size_t... I>(std::index_sequence<I...>) {
    std::array cursors{Cursor(in[I], sizeof(Inputs))...};
    OPLANE_KEEP_ROLLED
    do {
      simd::store(out, Formula{}(Element<Inputs>::load(cursors[I].data())...));
      (cursors[I].advance(), ...);
      out += sizeof(Result);
    } while (--n != 0);
  }(std::index_sequence_for<Inputs...>{});
}

namespace detail {

template <class Formula>
concept TakesCondition = Formula::kFirstIsCondition;

template <class Formula>
constexpr size_t unroll_of() {
  if constexpr (requires { Formula::kUnroll; }) {
    return Formula::kUnroll;
  } else {
    return 4;
  }
}

inline constexpr size_t kVectorsPerPass = 32;

// The loops of one formula at one element type. `I` counts its inputs.
template <class Formula, class T, size_t... I>
struct Loops {
  static constexpr size_t kLanes = Element<T>::kLanes;
  static constexpr size_t kLaneWidth = simd::kVectorBytes / kLanes;

  template <size_t kIndex>
  static constexpr bool kIsCondition = kIndex == 0 && TakesCondition<Formula>;
  template <size_t kIndex>
  using Input = std::conditional_t<kIsCondition<kIndex>, bool, T>;
  template <size_t kIndex>
  using VectorInput =
      std::conditional_t<kIsCondition<kIndex>, Mask<kLaneWidth>, typename Element<T>::Vector>;

  static constexpr bool kHasScalarForm = std::is_invocable_v<Formula, Input<I>...>;
  static constexpr bool kHasVectorForm = std::is_invocable_v<Formula, VectorInput<I>...>;
  static constexpr bool kHasTwoPasses = requires(VectorInput<I>... x) { Formula{}.begin(x...); };

  template <size_t kIndex>
  static VectorInput<kIndex> load_vector(const Cursor& cursor, size_t vector) {
    if constexpr (kIsCondition<kIndex>) {
      return simd::spread<kLaneWidth>(Element<bool>::load_vector(cursor.data()), vector);
    } else {
      return Element<T>::load_vector(cursor.data() + vector * kLanes * sizeof(T));
    }
  }

  template <class Result>
  [[gnu::flatten]] static void vector_loop(size_t n, const Source* in, std::byte* out) noexcept {
    // Bools move a whole vector, which is a batch, at a time.
    constexpr bool kGivesBool = std::is_same_v<Result, bool>;
    constexpr size_t kStep = kGivesBool || TakesCondition<Formula>
                                 ? kBatch
                                 : std::min(kBatch, unroll_of<Formula>() * kLanes);
    std::array cursors{Cursor(in[I], kStep * sizeof(Input<I>))...};
    const std::byte* const end = out + n * sizeof(Result);
    OPLANE_KEEP_ROLLED
    do {
      const auto compute = [&](size_t vector) {
        return Formula{}(load_vector<I>(cursors[I], vector)...);
      };
      if constexpr (kGivesBool) {
        Element<bool>::store_vector(out, simd::gather_truths<kLaneWidth>(compute));
      } else {
        // Every load comes before the first store, which the compiler must assume may alias them.
        std::array<typename Element<Result>::Vector, kStep / kLanes> results;
        unrolled<kStep / kLanes>([&](size_t vector) { results[vector] = compute(vector); });
        unrolled<kStep / kLanes>([&](size_t vector) {
          Element<Result>::store_vector(out + vector * kLanes * sizeof(Result), results[vector]);
        });
      }
      (cursors[I].advance(), ...);
      out += kStep * sizeof(Result);
    } while (out != end);
  }

  template <class Result>
  [[gnu::flatten]] static void two_pass_loop(size_t n, const Source* in, std::byte* out) noexcept {
    std::array cursors{Cursor(in[I], kLanes * sizeof(T))...};
    const auto begin = [&] { return Formula{}.begin(load_vector<I>(cursors[I], 0)...); };
    std::array<decltype(begin()), kVectorsPerPass> states;
    OPLANE_KEEP_ROLLED
    for (size_t left = n / kLanes; left != 0;) {
      const std::span pass(states.data(), std::min(left, states.size()));
      left -= pass.size();
      OPLANE_KEEP_ROLLED
      for (auto& state : pass) {
        state = begin();
        (cursors[I].advance(), ...);
      }
      OPLANE_KEEP_ROLLED
      for (const auto& state : pass) {
        Element<Result>::store_vector(out, Formula{}.finish(state));
        out += kLanes * sizeof(Result);
      }
    }
  }

  // Adds inputs until the formula accepts them.
  static constexpr MapKernel kernel() {
    if constexpr (kHasScalarForm) {
      using Result = std::invoke_result_t<Formula, Input<I>...>;
      MapKernel found{Element<T>::kDType,
                      Element<Result>::kDType,
                      sizeof...(I),
                      TakesCondition<Formula>,
                      nullptr,
                      scalar_loop<Formula, Result, Input<I>...>};
      if constexpr (kHasTwoPasses) {
        found.ai_core = two_pass_loop<Result>;
      } else if constexpr (kHasVectorForm) {
        found.ai_core = vector_loop<Result>;
      }
      return found;
    } else {
      static_assert(sizeof...(I) < kMaxArity, "the formula takes no scalars of this type");
      return Loops<Formula, T, I..., sizeof...(I)>::kernel();
    }
  }
};

}  // namespace detail

// One formula at one element type.
template <class Formula, class T>
inline constexpr MapKernel kernel_of = detail::Loops<Formula, T, 0>::kernel();

// One table from several, for a primitive whose formula differs between types. Keep the result in
// a constexpr variable for the Primitive to point at.
template <size_t... N>
constexpr auto join(const std::array<MapKernel, N>&... tables) {
  std::array<MapKernel, (N + ...)> joined{};
  auto next = joined.begin();
  ((next = std::copy(tables.begin(), tables.end(), next)), ...);
  return joined;
}

namespace detail {

template <class Formula, class T>
inline constexpr auto kRows = std::array<MapKernel, 1>{kernel_of<Formula, T>};

template <class Formula, class... Ts>
inline constexpr auto kRows<Formula, Types<Ts...>> = join(kRows<Formula, Ts>...);

}  // namespace detail

template <class Formula, class... Ts>
inline constexpr auto table = detail::kRows<Formula, Types<Ts...>>;

}  // namespace oplane::kernels
