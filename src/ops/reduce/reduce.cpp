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

// The last of `dims`, as many as step evenly through memory: their elements, and the step.
struct Run {
  int64_t size = 1;
  int64_t stride = 0;
};

Run last_run(const View& input, const Dims& dims) {
  Run run;
  for (size_t i = dims.size(); i-- > 0;) {
    const auto dim = static_cast<size_t>(dims[i]);
    if (input.shape[dim] == 1) continue;
    if (run.size == 1) run.stride = input.strides[dim];
    if (input.strides[dim] != run.stride * run.size) break;
    run.size *= input.shape[dim];
  }
  return run;
}

// Whether it is quicker to read a plane of results for each place in a window, such as those of
// `unfold`, than each window by its rows. A plane with gaps is read an element at a time.
bool prefers_planes(Run of_window, Run of_plane) {
  const int64_t longest_row = std::abs(of_plane.stride) == 1 ? 64 : 8;
  return of_window.size < longest_row && of_plane.size >= 4 * of_window.size;
}

DimGroups groups_of(const View& input, const Dims& dims, bool keeps_reduced_order,
                    bool folds_rows) {
  // A plane with rows this long is read a row at a time, which needs no gathering.
  constexpr int64_t kLongRow = 256;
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

  Dims slab_dims = reduced;
  for (const int64_t dim : inner) slab_dims.push_back(dim);
  const Run of_slab = last_run(input, slab_dims);
  const Run of_plane = last_run(input, kept);
  const bool has_dense_rows = folds_rows && slab == length && of_slab.size == slab &&
                              of_slab.stride == 1 && of_plane.stride >= length;
  // Planes must fold in the order that slabs do, since a late tensor cannot be read as planes.
  const bool is_same_order = length < int64_t{kernels::kShortestVectorRow} ||
                             (slab > length && input.size() >= kLongRow * length);
  const bool is_short = slab < kSmallSlab && is_same_order && !has_dense_rows;
  if (input.late) {
    // A late dimension must lead the feed.
    if (dims.contains(static_cast<int64_t>(input.late.dim))) inner = kept;
    if (inner.contains(static_cast<int64_t>(input.late.dim))) inner.erase(0);
  } else if (is_short || ((of_slab.size < slab || std::abs(of_plane.stride) == 1) &&
                          prefers_planes(of_slab, of_plane))) {
    inner = {};
    int64_t size = 1;
    for (size_t i = kept.size(); i-- > 0 && (size < kLongRow || size != of_plane.size);) {
      inner.insert(0, kept[i]);
      size *= input.shape[static_cast<size_t>(kept[i])];
    }
  }

  for (size_t i = 0; i < kept.size() - inner.size(); ++i) groups.order.push_back(kept[i]);
  groups.first_reduced = groups.order.size();
  append(reduced);
  groups.first_inner = groups.order.size();
  append(inner);
  return groups;
}

View extreme_truth(Builder& builder, const Reduction& reduction, const View& input,
                   const Dims& dims) {
  return builder.cast(reduce(builder, reduction, builder.cast(input, DType::kBool), dims)[0],
                      DType::kBool);
}

}  // namespace

Results reduce(Builder& builder, const Reduction& reduction, const View& input, const Dims& dims) {
  const ReduceKernel& kernel = kernel_for(reduction.kernels, input.dtype);
  builder.use_ai_cpu_unless(kernel.ai_core.across != nullptr);
  const DimGroups groups =
      groups_of(input, dims, reduction.gives_indices, builder.engine() == Engine::kAiCore);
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
        .rescale = kernel.degree != 0 ? &kernels::rescale(real_of(kernel.input), builder.engine())
                                      : nullptr,
        .outer = extent(0, groups.first_reduced),
        .length = length,
        .inner = extent(groups.first_inner, kMaxRank),
        .gives_values = reduction.gives_values,
        .gives_indices = reduction.gives_indices,
        .divides = reduction.correction.has_value(),
        .correction = reduction.correction.value_or(0),
        .squares = reduction.squares,
        .takes_root = reduction.takes_root};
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

DType widened_for_out(const Arguments& arguments, DType dtype) {
  DType out = arguments.out_dtype().value_or(dtype);
  if (!kInexact.contains(out)) return dtype;
  // No narrower float holds the elements of a wide integer.
  if (kIntegral.contains(dtype)) return DType::kFloat64;
  out = kComplexes.contains(dtype) ? out : real_of(out);
  return promote_types(dtype, out) == out ? out : dtype;
}

DType accumulated_dtype(const Arguments& arguments) {
  const DType dtype = arguments.input().dtype;
  return arguments.dtype_or(
      "dtype", widened_for_out(arguments, kIntegral.contains(dtype) ? DType::kInt64 : dtype));
}

View accumulated_input(Builder& builder, const Arguments& arguments) {
  const View input = arguments.input();
  return builder.cast(input, arguments.dtype_or("dtype", widened_for_out(arguments, input.dtype)));
}

View without_dims(const View& result, const Dims& dims) {
  View view = result;
  for (size_t dim = result.rank(); dim-- > 0;) {
    if (dims.contains(static_cast<int64_t>(dim))) view = view.select(dim, 0);
  }
  return view;
}

}  // namespace oplane
