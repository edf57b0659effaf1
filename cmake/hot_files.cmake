# The files that are compiled for speed in wasm. All others are compiled for size, since they are
# most of the download and little of the time.

# Loops over elements. Every source of src/simd and src/kernels must be here.
set(OPLANE_LOOP_FILES
  src/kernels/cast.cpp
  src/kernels/combined.cpp
  src/kernels/compact.cpp
  src/kernels/copy.cpp
  src/kernels/copy/elements.cpp
  src/kernels/copy/rows.cpp
  src/kernels/copy/transpose.cpp
  src/kernels/count.cpp
  src/kernels/elementwise/arithmetic.cpp
  src/kernels/elementwise/bitwise.cpp
  src/kernels/elementwise/comparison.cpp
  src/kernels/elementwise/complex.cpp
  src/kernels/elementwise/complex_math.cpp
  src/kernels/elementwise/division.cpp
  src/kernels/elementwise/exponential.cpp
  src/kernels/elementwise/hyperbolic.cpp
  src/kernels/elementwise/power.cpp
  src/kernels/elementwise/ramp.cpp
  src/kernels/elementwise/random.cpp
  src/kernels/elementwise/scalar_math.cpp
  src/kernels/elementwise/special.cpp
  src/kernels/elementwise/trigonometric.cpp
  src/kernels/fourier/lanes.cpp
  src/kernels/fourier/spread.cpp
  src/kernels/indexed/check.cpp
  src/kernels/indexed/lines.cpp
  src/kernels/indexed/tiling.cpp
  src/kernels/positions.cpp
  src/kernels/product.cpp
  src/kernels/reduce/extremes.cpp
  src/kernels/reduce/sums.cpp
  src/kernels/resample.cpp
  src/kernels/scan.cpp
  src/kernels/softmax.cpp
  src/kernels/sorting/groups.cpp
  src/kernels/sorting/keys.cpp
  src/kernels/sorting/order.cpp
  src/kernels/sorting/radix.cpp
  src/kernels/sorting/sample_sort.cpp
  src/kernels/sorting/take.cpp
  src/kernels/suppress.cpp
  src/simd/math/lgamma.cpp
  src/simd/math/sincos.cpp)

# What every call passes through: some thirty small functions, which the linker can inline.
set(OPLANE_CALL_PATH_FILES
  src/executor/run/elementwise_steps.cpp
  src/executor/run/executor.cpp
  src/executor/run/footprints.cpp
  src/executor/run/pool.cpp
  src/executor/run/program.cpp
  src/executor/run/routine_step.cpp
  src/executor/run/schedule.cpp
  src/executor/run/walk.cpp
  src/runtime/call_cache.cpp
  src/runtime/eager.cpp
  src/runtime/launcher.cpp
  src/runtime/plan.cpp
  src/runtime/reply.cpp
  src/runtime/request.cpp
  src/runtime/runtime.cpp)
