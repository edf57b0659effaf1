#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>

namespace oplane {

// The numbering is part of the C API.
enum class DType : uint8_t {
  kBool,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kUInt8,
  kUInt16,
  kUInt32,
  kUInt64,
  kFloat16,
  kBFloat16,
  kFloat32,
  kFloat64,
  kComplex32,
  kComplex64,
  kComplex128,
};

// In promotion order: a later category absorbs an earlier one.
enum class Category : uint8_t { kBool, kInteger, kFloat, kComplex };

inline constexpr size_t kDTypeCount = 16;
inline constexpr size_t kMaxWidth = 16;

struct DTypeTraits {
  const char* name;
  uint8_t width;
  Category category;
};

inline constexpr std::array<DTypeTraits, kDTypeCount> kDTypeTraits = {{
    {"bool", 1, Category::kBool},
    {"int8", 1, Category::kInteger},
    {"int16", 2, Category::kInteger},
    {"int32", 4, Category::kInteger},
    {"int64", 8, Category::kInteger},
    {"uint8", 1, Category::kInteger},
    {"uint16", 2, Category::kInteger},
    {"uint32", 4, Category::kInteger},
    {"uint64", 8, Category::kInteger},
    {"float16", 2, Category::kFloat},
    {"bfloat16", 2, Category::kFloat},
    {"float32", 4, Category::kFloat},
    {"float64", 8, Category::kFloat},
    {"complex32", 4, Category::kComplex},
    {"complex64", 8, Category::kComplex},
    {"complex128", 16, Category::kComplex},
}};

constexpr const char* name_of(DType dtype) { return kDTypeTraits[static_cast<size_t>(dtype)].name; }

// Bytes per element.
constexpr size_t width_of(DType dtype) { return kDTypeTraits[static_cast<size_t>(dtype)].width; }

constexpr Category category_of(DType dtype) {
  return kDTypeTraits[static_cast<size_t>(dtype)].category;
}

constexpr std::optional<DType> dtype_named(std::string_view name) {
  for (size_t i = 0; i < kDTypeCount; ++i) {
    if (name == kDTypeTraits[i].name) return static_cast<DType>(i);
  }
  return std::nullopt;
}

// The dtype of a complex number's parts; any other dtype is its own.
constexpr DType real_of(DType dtype) {
  switch (dtype) {
    case DType::kComplex32:
      return DType::kFloat16;
    case DType::kComplex64:
      return DType::kFloat32;
    case DType::kComplex128:
      return DType::kFloat64;
    default:
      return dtype;
  }
}

// The narrowest complex dtype that holds a float or complex dtype.
constexpr DType complex_of(DType dtype) {
  switch (real_of(dtype)) {
    case DType::kFloat16:
      return DType::kComplex32;
    case DType::kFloat64:
      return DType::kComplex128;
    default:
      return DType::kComplex64;
  }
}

// The dtype that arithmetic is done in: half precision computes in single.
constexpr DType compute_type_of(DType dtype) {
  switch (dtype) {
    case DType::kFloat16:
    case DType::kBFloat16:
      return DType::kFloat32;
    case DType::kComplex32:
      return DType::kComplex64;
    default:
      return dtype;
  }
}

class DTypeSet {
 public:
  constexpr DTypeSet() = default;
  constexpr DTypeSet(std::initializer_list<DType> dtypes) {
    for (const DType dtype : dtypes) bits_ |= bit(dtype);
  }

  constexpr bool contains(DType dtype) const { return (bits_ & bit(dtype)) != 0; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr DTypeSet operator|(DTypeSet other) const { return from_bits(bits_ | other.bits_); }
  constexpr DTypeSet operator&(DTypeSet other) const { return from_bits(bits_ & other.bits_); }
  constexpr DTypeSet operator-(DTypeSet other) const { return from_bits(bits_ & ~other.bits_); }
  constexpr bool operator==(const DTypeSet&) const = default;

 private:
  static constexpr uint32_t bit(DType dtype) { return 1U << static_cast<uint32_t>(dtype); }
  static constexpr DTypeSet from_bits(uint32_t bits) {
    DTypeSet set;
    set.bits_ = bits;
    return set;
  }

  uint32_t bits_ = 0;
};

inline constexpr DTypeSet kBools = {DType::kBool};
inline constexpr DTypeSet kSigned = {DType::kInt8, DType::kInt16, DType::kInt32, DType::kInt64};
inline constexpr DTypeSet kUnsigned = {DType::kUInt8, DType::kUInt16, DType::kUInt32,
                                       DType::kUInt64};
inline constexpr DTypeSet kIntegers = kSigned | kUnsigned;
inline constexpr DTypeSet kHalves = {DType::kFloat16, DType::kBFloat16};
inline constexpr DTypeSet kFloats = kHalves | DTypeSet{DType::kFloat32, DType::kFloat64};
inline constexpr DTypeSet kComplexes = {DType::kComplex32, DType::kComplex64, DType::kComplex128};
inline constexpr DTypeSet kIntegral = kBools | kIntegers;
inline constexpr DTypeSet kInexact = kFloats | kComplexes;
inline constexpr DTypeSet kReals = kIntegral | kFloats;
inline constexpr DTypeSet kAllDTypes = kReals | kComplexes;

inline constexpr std::array<DType, kDTypeCount> kEveryDType = [] {
  std::array<DType, kDTypeCount> dtypes{};
  for (size_t i = 0; i < kDTypeCount; ++i) dtypes[i] = static_cast<DType>(i);
  return dtypes;
}();

}  // namespace oplane
