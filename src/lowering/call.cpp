#include "lowering/call.h"

#include <algorithm>

#include "core/error.h"
#include "lowering/arguments.h"
#include "lowering/builder.h"

namespace oplane {
namespace {

// The part of `out` that `result` goes to.
View target_in(const char* name, View out, const View& result, bool in_place) {
  Dims expected = result.shape;
  const size_t dim = result.late.dim;
  if (result.late && out.rank() == result.rank()) {
    const bool takes_a_part = !out.late && !in_place && out.shape[dim] >= expected[dim];
    if (takes_a_part) {
      out.shape[dim] = expected[dim];
      out.late = result.late;
    }
    // Two late sizes are compared when the plan runs.
    if (out.late.dim == dim) expected[dim] = out.shape[dim];
  }
  if (out.shape != expected) {
    fail(Status::kShapeMismatch,
         result.late ? "'{}' has shape {}; expected room for {}" : "'{}' has shape {}; expected {}",
         name, out.shape, expected);
  }
  if (out.late.dim != dim) {
    fail(Status::kShapeMismatch,
         "only one of '{}' and the result has a size known only when the plan runs; expected both",
         name);
  }
  return out;
}

void check_can_hold(const char* name, const View& out, const View& result) {
  if (can_cast(result.dtype, out.dtype)) return;
  fail(Status::kUnsupportedDType, "'{}' is {}; expected a dtype that can hold a {} result", name,
       out.dtype, result.dtype);
}

void write_to_outs(Builder& builder, const Call& call, Results& results) {
  const char* name = call.in_place ? "input" : "out";
  const size_t expected = call.op.has(kView) ? 0 : results.size();
  if (call.outs.size() != expected) {
    fail(Status::kInvalidArgument, "'out' has {} tensors; expected {}", call.outs.size(), expected);
  }
  for (size_t i = 0; i < results.size(); ++i) check_can_hold(name, call.outs[i], results[i]);
  for (size_t i = 0; i < results.size(); ++i) {
    const View target = target_in(name, call.outs[i], results[i], call.in_place);
    builder.write(name, target, results[i]);
    results[i] = target;
  }
}

// A caller may write to any result, which must then change no argument, constant or other result.
void separate(Builder& builder, Results& results) {
  for (size_t i = 0; i < results.size(); ++i) {
    View& result = results[i];
    if (builder.op().has(kView)) {
      if (builder.is_literal(result)) result = builder.clone(result);
      continue;
    }
    result = builder.owned(result);
    for (size_t earlier = 0; earlier < i; ++earlier) {
      if (results[earlier].buffer == result.buffer) result = builder.clone(result);
    }
  }
}

Results lower_operator(Builder& builder, const Call& call, const Arguments& arguments) {
  builder.name_after(arguments);
  if (call.op.rule == Rule::kInput && arguments.has("input")) {
    builder.accept("input", arguments.operand("input").dtype());
  }
  return call.op.lower(builder, arguments);
}

Results deliver(Builder& builder, const Call& call, Results results) {
  if (results.empty() && call.in_place) return {call.outs.front()};
  separate(builder, results);
  if (!call.outs.empty()) write_to_outs(builder, call, results);
  return results;
}

// The results with whole numbers taken for floats, or none where only integers make sense: if the
// operator refuses floats, or if its result is not a float, for which integers are more exact.
Results lower_with_floats(Builder& builder, const Call& call, const Arguments& arguments) {
  try {
    Results results = lower_operator(builder, call, arguments);
    if (!results.empty() && kInexact.contains(results.front().dtype)) return results;
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): with integers it fails again, or works.
  }
  return {};
}

Results lower_unguarded(Graph& graph, const Platform& platform, const Call& call) {
  if (conventions.numbers_are_floats && std::ranges::any_of(call.arguments, &Argument::is_number)) {
    const size_t mark = graph.mark();
    Builder builder(graph, platform, call.op);
    const Arguments arguments(builder, call, /*numbers_are_floats=*/true);
    Results results = lower_with_floats(builder, call, arguments);
    if (!results.empty()) return deliver(builder, call, std::move(results));
    graph.roll_back(mark);
  }
  Builder builder(graph, platform, call.op);
  const Arguments arguments(builder, call, /*numbers_are_floats=*/false);
  return deliver(builder, call, lower_operator(builder, call, arguments));
}

}  // namespace

Results lower(Graph& graph, const Platform& platform, const Call& call) {
  const size_t mark = graph.mark();
  try {
    return lower_unguarded(graph, platform, call);
  } catch (Error& error) {
    graph.roll_back(mark);
    error.blame(call.op.name);
    throw;
  } catch (...) {
    graph.roll_back(mark);
    throw;
  }
}

Results lower_outs(Graph& graph, const Platform& platform, Results results,
                   std::span<const View> outs) {
  // A builder works for an operator, but these copies belong to none.
  static constexpr Operator kNoOperator = {
      .name = "", .signature = "", .summary = "", .lower = nullptr};
  Builder builder(graph, platform, kNoOperator);
  const size_t mark = graph.mark();
  try {
    for (View& result : results) {
      if (graph.buffer_of(result).kind == Buffer::Kind::kExternal) result = builder.clone(result);
    }
    for (size_t i = 0; i < results.size(); ++i) {
      const std::string name = format("outs[{}]", i);
      check_can_hold(name.c_str(), outs[i], results[i]);
      const View target = target_in(name.c_str(), outs[i], results[i], /*in_place=*/false);
      builder.write(name.c_str(), target, results[i]);
      results[i] = target;
    }
  } catch (...) {
    graph.roll_back(mark);
    throw;
  }
  return results;
}

}  // namespace oplane
