#include "ops/reduce/reduce.h"

#include <cmath>
#include <limits>

#include "lowering/arguments.h"
#include "ops/reduce/fold.h"

namespace oplane {
namespace {

using kernels::ReduceKernel;

// The input's dimensions as [outer..., reduced..., inner...], as near to memory order as may be.
struct DimGroups {
  Dims order;
  size_t first_reduced = 0;
  size_t first_inner = 0;
};

DimGroups groups_of(const View& input, const Dims& dims, bool keeps_reduced_order,
                    bool folds_triples) {
  // A slab smaller than this costs more to set up than to gather.
  constexpr int64_t kSmallSlab = 128;
  DimGroups groups;
  Dims reduced;
  Dims inner;
  const auto append = [&](const Dims& part) {
    for (const int64_t dim : part) groups.order.push_back(dim);
  };
  const Dims sorted = keeps_reduced_order && dims.size() > 1 ? Dims::ascending(input.rank())
                                                             : input.outermost_first();
  Dims kept;
  int64_t length = 1;
  int64_t slab = 1;
  for (const int64_t dim : sorted) {
    const int64_t size = input.shape[static_cast<size_t>(dim)];
    if (!dims.contains(dim)) {
      kept.push_back(dim);
      inner.push_back(dim);
      slab *= size;
      continue;
    }
    reduced.push_back(dim);
    inner = {};
    length *= size;
    slab = length;
  }

  const bool is_short = length < int64_t{kernels::kShortestVectorRow} && slab < kSmallSlab &&
                        !(folds_triples && length == 3 && slab == 3);
  // A late dimension must lead the feed.
  if (input.late ? dims.contains(static_cast<int64_t>(input.late.dim)) : is_short) inner = kept;
  if (input.late && inner.contains(static_cast<int64_t>(input.late.dim))) inner.erase(0);

  for (size_t i = 0; i < kept.size() - inner.size(); ++i) groups.order.push_back(kept[i]);
  groups.first_reduced = groups.order.size();
  append(reduced);
  groups.first_inner = groups.order.size();
  append(inner);
  return groups;
}

// Bytes order as truths do, so the extremes of uint8 serve.
View extreme_truth(Builder& builder, const Reduction& reduction, const View& input,
                   const Dims& dims) {
  return builder.cast(reduce(builder, reduction, builder.cast(input, DType::kBool), dims)[0],
                      DType::kBool);
}

}  // namespace

Results reduce(Builder& builder, const Reduction& reduction, const View& input, const Dims& dims) {
  const ReduceKernel& kernel = kernel_for(reduction.kernels, input.dtype);
  builder.use_ai_cpu_unless(kernel.ai_core.across != nullptr);
  const DimGroups groups = groups_of(input, dims, reduction.gives_indices,
                                     kernel.folds_triples && builder.engine() == Engine::kAiCore);
  const View feed = builder.cast(input.permute(groups.order), kernel.input);

  const auto extent = [&](size_t first, size_t last) {
    return static_cast<size_t>(feed.shape.product(first, last));
  };
  const size_t length = extent(groups.first_reduced, groups.first_inner);
  if (length == 0 && !reduction.of_nothing) refuse_empty_reduction();

  Dims shape = feed.shape;
  Late late = feed.late;
  for (size_t dim = groups.first_reduced; dim < groups.first_inner; ++dim) {
    shape[dim] = 1;
    if (late.dim == dim) late = {};
  }
  Results results;
  if (reduction.gives_values) results.push_back(builder.temporary(kernel.result, shape, late));
  if (reduction.gives_indices) results.push_back(builder.temporary(DType::kInt64, shape, late));

  if (shape.product() != 0) {
    std::vector<View> inputs;
    if (reduction.of_nothing && (length == 0 || input.late)) {
      const double value = *reduction.of_nothing;
      const bool is_complex_nan = std::isnan(value) && kComplexes.contains(kernel.result);
      inputs.push_back(
          builder.constant(is_complex_nan ? Scalar(value, value) : value, kernel.result));
    }
    const ReduceTask task = {
        .kernel = &kernel,
        .functions = builder.engine() == Engine::kAiCore ? &kernel.ai_core : &kernel.ai_cpu,
        .outer = extent(0, groups.first_reduced),
        .length = length,
        .inner = extent(groups.first_inner, kMaxRank),
        .gives_values = reduction.gives_values,
        .gives_indices = reduction.gives_indices,
        .divides = reduction.correction.has_value(),
        .correction = reduction.correction.value_or(0)};
    builder.routine(make_reduce_routine(task),
                    {.feeds = {feed}, .inputs = inputs, .outputs = results});
  }

  Dims inverse = groups.order;
  for (size_t dim = 0; dim < inverse.size(); ++dim) {
    inverse[static_cast<size_t>(groups.order[dim])] = static_cast<int64_t>(dim);
  }
  for (View& result : results) result = result.permute(inverse);
  return results;
}

View sum(Builder& builder, const View& input, const Dims& dims) {
  return reduce(builder, {kernels::kSum, 0.0}, input, dims)[0];
}

View mean(Builder& builder, const View& input, const Dims& dims) {
  const Reduction reduction = {.kernels = kernels::kSum,
                               .of_nothing = std::numeric_limits<double>::quiet_NaN(),
                               .correction = 0.0};
  return reduce(builder, reduction, input, dims)[0];
}

View amax(Builder& builder, const View& input, const Dims& dims) {
  return reduce(builder, {kernels::kGreatest}, input, dims)[0];
}

View amin(Builder& builder, const View& input, const Dims& dims) {
  return reduce(builder, {kernels::kLeast}, input, dims)[0];
}

View all(Builder& builder, const View& input, const Dims& dims) {
  return extreme_truth(builder, {kernels::kLeast, 1.0}, input, dims);
}

View any(Builder& builder, const View& input, const Dims& dims) {
  return extreme_truth(builder, {kernels::kGreatest, 0.0}, input, dims);
}

DType accumulated_dtype(const Arguments& arguments) {
  const DType dtype = arguments.input().dtype;
  return arguments.dtype_or("dtype", kIntegral.contains(dtype) ? DType::kInt64 : dtype);
}

View accumulated_input(Builder& builder, const Arguments& arguments) {
  const View input = arguments.input();
  return builder.cast(input, arguments.dtype_or("dtype", input.dtype));
}

View without_dims(const View& result, const Dims& dims) {
  View view = result;
  for (size_t dim = result.rank(); dim-- > 0;) {
    if (dims.contains(static_cast<int64_t>(dim))) view = view.select(dim, 0);
  }
  return view;
}

}  // namespace oplane
