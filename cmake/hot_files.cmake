# The files that are compiled for speed in wasm. All others are compiled for size, since they are
# most of the download and little of the time.

# Loops over elements. Every source of src/simd and src/kernels must be here, but for those of
# src/kernels/dense, which spend their time in these and are compiled for both size and speed.
set(OPLANE_LOOP_FILES
  src/kernels/elementwise/arithmetic.cpp
  src/kernels/elementwise/bitwise.cpp
  src/kernels/elementwise/cast.cpp
  src/kernels/elementwise/comparison.cpp
  src/kernels/elementwise/complex.cpp
  src/kernels/elementwise/complex_math.cpp
  src/kernels/elementwise/digits.cpp
  src/kernels/elementwise/division.cpp
  src/kernels/elementwise/exponential.cpp
  src/kernels/elementwise/hyperbolic.cpp
  src/kernels/elementwise/power.cpp
  src/kernels/elementwise/scalar_math.cpp
  src/kernels/elementwise/series.cpp
  src/kernels/elementwise/special.cpp
  src/kernels/elementwise/trigonometric.cpp
  src/kernels/image/box_tree.cpp
  src/kernels/image/nms.cpp
  src/kernels/image/resample.cpp
  src/kernels/index/check.cpp
  src/kernels/index/compact.cpp
  src/kernels/index/lines.cpp
  src/kernels/index/offsets.cpp
  src/kernels/index/positions.cpp
  src/kernels/index/tiling.cpp
  src/kernels/layout/copy.cpp
  src/kernels/layout/copy_elements.cpp
  src/kernels/layout/copy_rows.cpp
  src/kernels/layout/iota.cpp
  src/kernels/layout/ramp.cpp
  src/kernels/layout/transpose.cpp
  src/kernels/linalg/cross.cpp
  src/kernels/linalg/matmul.cpp
  src/kernels/linalg/rows.cpp
  src/kernels/nn/attention.cpp
  src/kernels/nn/pool.cpp
  src/kernels/nn/sample.cpp
  src/kernels/nn/softmax.cpp
  src/kernels/nn/taps.cpp
  src/kernels/random/random.cpp
  src/kernels/reduce/extremes.cpp
  src/kernels/reduce/numbers.cpp
  src/kernels/reduce/products.cpp
  src/kernels/reduce/rescale.cpp
  src/kernels/reduce/scan.cpp
  src/kernels/reduce/sums.cpp
  src/kernels/reduce/tally.cpp
  src/kernels/signal/feedback.cpp
  src/kernels/signal/lanes.cpp
  src/kernels/signal/spread.cpp
  src/kernels/sort/between.cpp
  src/kernels/sort/groups.cpp
  src/kernels/sort/keys.cpp
  src/kernels/sort/order.cpp
  src/kernels/sort/radix.cpp
  src/kernels/sort/sample_sort.cpp
  src/kernels/sort/short_rows.cpp
  src/kernels/sort/take.cpp
  src/simd/math/lgamma.cpp
  src/simd/math/sincos.cpp)

# What every call passes through: some thirty small functions, which the linker can inline. What
# only phase 1 needs of these files is marked OPLANE_COLD, and so is still compiled for size.
set(OPLANE_CALL_PATH_FILES
  src/executor/executor.cpp
  src/executor/run/elementwise_steps.cpp
  src/executor/run/footprints.cpp
  src/executor/run/machine.cpp
  src/executor/run/pool.cpp
  src/executor/run/progress.cpp
  src/executor/run/routine_step.cpp
  src/executor/walk.cpp
  src/runtime/eager/call_cache.cpp
  src/runtime/eager/eager.cpp
  src/runtime/launcher.cpp
  src/runtime/plans/plan.cpp
  src/runtime/reply.cpp
  src/runtime/request.cpp
  src/runtime/runtime.cpp)

# The loops that gain from a fused multiply-add. The relaxed module compiles them again.
set(OPLANE_RELAXED_FILES
  src/kernels/elementwise/exponential.cpp
  src/kernels/elementwise/hyperbolic.cpp
  src/kernels/elementwise/special.cpp
  src/kernels/elementwise/trigonometric.cpp
  src/kernels/linalg/matmul.cpp
  src/kernels/linalg/rows.cpp
  src/kernels/nn/attention.cpp
  src/kernels/nn/softmax.cpp
  src/kernels/nn/taps.cpp
  src/kernels/signal/lanes.cpp
  src/kernels/signal/spread.cpp)
