#include "executor/emit/words.h"

#include <algorithm>
#include <array>

namespace oplane {
namespace {

constexpr std::array kLaneTypes = {DType::kBool,   DType::kInt8,    DType::kInt16,  DType::kInt32,
                                   DType::kInt64,  DType::kUInt8,   DType::kUInt16, DType::kUInt32,
                                   DType::kUInt64, DType::kFloat32, DType::kFloat64};

struct Word {
  std::string_view text;
  std::array<uint8_t, kLaneTypes.size()> opcodes;
};

// A bool is a mask, so it adds by OR, multiplies by AND, and compares as unsigned bytes do.
// clang-format off
constexpr Word kWords[] = {
    //          bool    i8   i16   i32   i64    u8   u16   u32   u64   f32   f64
    {"add",     {0x50, 0x6E, 0x8E, 0xAE, 0xCE, 0x6E, 0x8E, 0xAE, 0xCE, 0xE4, 0xF0}},
    {"sub",     {   0, 0x71, 0x91, 0xB1, 0xD1, 0x71, 0x91, 0xB1, 0xD1, 0xE5, 0xF1}},
    {"mul",     {0x4E,    0, 0x95, 0xB5, 0xD5,    0, 0x95, 0xB5, 0xD5, 0xE6, 0xF2}},
    {"div",     {   0,    0,    0,    0,    0,    0,    0,    0,    0, 0xE7, 0xF3}},
    {"neg",     {   0, 0x61, 0x81, 0xA1, 0xC1, 0x61, 0x81, 0xA1, 0xC1, 0xE1, 0xED}},
    {"abs",     {   0, 0x60, 0x80, 0xA0, 0xC0,    0,    0,    0,    0, 0xE0, 0xEC}},
    {"min",     {0x4E, 0x76, 0x96, 0xB6,    0, 0x77, 0x97, 0xB7,    0, 0xEA, 0xF6}},
    {"max",     {0x50, 0x78, 0x98, 0xB8,    0, 0x79, 0x99, 0xB9,    0, 0xEB, 0xF7}},
    {"eq",      {0x23, 0x23, 0x2D, 0x37, 0xD6, 0x23, 0x2D, 0x37, 0xD6, 0x41, 0x47}},
    {"ne",      {0x51, 0x24, 0x2E, 0x38, 0xD7, 0x24, 0x2E, 0x38, 0xD7, 0x42, 0x48}},
    {"lt",      {0x26, 0x25, 0x2F, 0x39, 0xD8, 0x26, 0x30, 0x3A,    0, 0x43, 0x49}},
    {"le",      {0x2A, 0x29, 0x33, 0x3D, 0xDA, 0x2A, 0x34, 0x3E,    0, 0x45, 0x4B}},
    {"sqrt",    {   0,    0,    0,    0,    0,    0,    0,    0,    0, 0xE3, 0xEF}},
    {"floor",   {   0,    0,    0,    0,    0,    0,    0,    0,    0, 0x68, 0x75}},
    {"ceil",    {   0,    0,    0,    0,    0,    0,    0,    0,    0, 0x67, 0x74}},
    {"trunc",   {   0,    0,    0,    0,    0,    0,    0,    0,    0, 0x69, 0x7A}},
    {"nearest", {   0,    0,    0,    0,    0,    0,    0,    0,    0, 0x6A, 0x94}},
};
// clang-format on

// The same for any lanes. Their opcodes follow each other.
constexpr std::string_view kBitwiseWords[] = {"not", "and", "andnot", "or", "xor", "select"};
constexpr uint8_t kNot = 0x4D;

size_t column_of(DType dtype) {
  return static_cast<size_t>(std::ranges::find(kLaneTypes, dtype) - kLaneTypes.begin());
}

}  // namespace

uint8_t opcode_of(std::string_view word, DType dtype) {
  for (const Word& each : kWords) {
    if (each.text == word) return each.opcodes[column_of(dtype)];
  }
  for (const std::string_view& each : kBitwiseWords) {
    if (each == word) return static_cast<uint8_t>(kNot + (&each - kBitwiseWords));
  }
  return 0;
}

std::string_view take_word(std::string_view& recipe) {
  const std::string_view word = recipe.substr(0, recipe.find(' '));
  recipe.remove_prefix(std::min(word.size() + 1, recipe.size()));
  return word;
}

std::string_view recipe_of(const Node& node) {
  const MapKernel& kernel = node.kernel();
  const Primitive& primitive = *node.primitive;
  const char* recipe = kFloats.contains(kernel.compute) ? primitive.float_recipe : primitive.recipe;
  if (recipe == nullptr || node.label.engine != Engine::kAiCore || kernel.ai_core == nullptr ||
      std::max(column_of(kernel.compute), column_of(kernel.result)) == kLaneTypes.size()) {
    return {};
  }
  for (std::string_view rest = recipe; !rest.empty();) {
    const std::string_view word = take_word(rest);
    const bool is_instruction = word.size() > 1 && word != "-0" && word != "inf" && word != "cast";
    if (is_instruction && opcode_of(word, kernel.compute) == 0) return {};
  }
  return recipe;
}

}  // namespace oplane
