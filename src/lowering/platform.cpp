#include "lowering/platform.h"

#include "core/error.h"
#include "lowering/kernel_lookup.h"

namespace oplane {
namespace {

// How one chip generation runs one operator.
struct Support {
  const char* op;
  DTypeSet ai_core;
  DTypeSet accepted = kAllDTypes;
  // The results that its AI CPU kernel cannot give.
  DTypeSet ai_cpu_lacks = {};
};

using enum DType;

constexpr DTypeSet kLog1pCore = kHalves | DTypeSet{kFloat32};
constexpr DTypeSet kFillable = kAllDTypes - DTypeSet{kUInt16, kUInt32, kUInt64, kComplex32};

constexpr Support kAscend910[] = {
    {"log1p", kLog1pCore},
    {"bitwiseOr", {kInt16, kUInt16, kInt32}},
    {"complex", {}, kAllDTypes, {kComplex32}},
    {"maskedSelect", {}},
    {"fill", kAllDTypes, kFillable - DTypeSet{kBFloat16}},
};

constexpr Support kAscend910b[] = {
    {"log1p", kLog1pCore},
    {"bitwiseOr", {kInt16, kUInt16, kInt32, kInt64}},
    {"complex", {kFloat16, kFloat32}, kAllDTypes, {kComplex32}},
    {"maskedSelect", kAllDTypes},
    {"fill", kAllDTypes, kFillable},
};

constexpr Support kAscend950[] = {
    {"log1p", kLog1pCore},
    {"bitwiseOr", kIntegers},
    {"complex", {}, kAllDTypes, {kComplex32}},
    {"maskedSelect", kAllDTypes},
    {"fill", kAllDTypes, kFillable},
};

}  // namespace

struct Platform {
  const char* name;
  PlanOptions options;
  // Operators that are not here use the AI Core wherever vectors win, if the movers do.
  std::span<const Support> table = {};
};

namespace {

constexpr Platform kPlatforms[] = {
    {"simd128", {}},
    // What differs is the module: see cmake/wasm_module.cmake.
    {"relaxed128", {}},
    {"scalar", {.mover = Engine::kAiCpu}},
    {"ascend910", {.separate_engines = true}, kAscend910},
    {"ascend910b", {.separate_engines = true}, kAscend910b},
    {"ascend950", {.separate_engines = true}, kAscend950},
};

const Support* find_support(const Platform& platform, std::string_view op) {
  for (const Support& support : platform.table) {
    if (op == support.op) return &support;
  }
  return nullptr;
}

}  // namespace

const Platform& platform_named(std::string_view name) {
  std::string known;
  for (const Platform& platform : kPlatforms) {
    if (name == platform.name) return platform;
    append_item(known, platform.name);
  }
  fail(Status::kInvalidArgument, "'platform' is '{}'; expected one of {}", name, known);
}

const char* name_of(const Platform& platform) { return platform.name; }

PlanOptions plan_options(const Platform& platform) { return platform.options; }

Route mover_route(const Platform& platform) {
  const Engine engine = platform.options.mover;
  return {engine, engine == Engine::kAiCore ? "it has a vector kernel" : "the platform is scalar"};
}

std::optional<Route> route_for(const Platform& platform, const Operator& op, DType dtype,
                               std::optional<DType> result) {
  if (!op.dtypes.contains(dtype)) return std::nullopt;
  const DType working = op.working_dtype(dtype);
  const MapKernel* kernel = op.primitive != nullptr ? find_kernel(*op.primitive, working) : nullptr;

  if (const Support* support = find_support(platform, op.name)) {
    if (!support->accepted.contains(dtype)) return std::nullopt;
    const DType natural = kernel != nullptr ? result_of(*kernel, working) : working;
    const DType wanted = result.value_or(natural);
    if (wanted != natural || !support->ai_core.contains(working)) {
      if (support->ai_cpu_lacks.contains(wanted)) return std::nullopt;
      return Route{Engine::kAiCpu, wanted != natural
                                       ? "this chip's AI Core gives only the natural result dtype"
                                       : "this chip's AI Core lacks the dtype"};
    }
  }
  return vector_route(mover_route(platform), kernel == nullptr || kernel->ai_core != nullptr);
}

Route vector_route(Route route, bool has_vector_kernel) {
  if (has_vector_kernel || route.engine == Engine::kAiCpu) return route;
  return {Engine::kAiCpu, "vectors do not win for this dtype"};
}

std::optional<Engine> engine_for(const Platform& platform, const Operator& op, DType dtype) {
  const std::optional<Route> route = route_for(platform, op, dtype);
  if (!route) return std::nullopt;
  return vector_route(*route, op.on_ai_core == nullptr || op.on_ai_core(dtype)).engine;
}

}  // namespace oplane
