# The flags that all code shares, tests included.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Empty unless set below, whatever an enclosing project means by these names.
set(abi "")
set(sanitizers "")

# What every kernel and lowering needs, those of outside families too.
set(semantics
  # A result has the same bits everywhere, so a multiply and an add are never contracted.
  -ffp-contract=off -fno-math-errno
  # AI CPU kernels are really scalar, and AI Core kernels are vectorised by hand.
  -fno-tree-vectorize -fno-tree-slp-vectorize)
set(fast -O2)

if(EMSCRIPTEN)
  # Node 20 knows only the legacy encoding of exceptions.
  set(abi -fwasm-exceptions -sWASM_LEGACY_EXCEPTIONS -msimd128 -Wno-version-check)
  # -fwrapv is for wasm only: natively, UBSan reports the overflow instead.
  # With atomics, the same objects link into the module with threads and the one without.
  list(APPEND semantics ${abi} -matomics -mbulk-memory -fwrapv $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
  # Strength reduction hides that addresses do not wrap, and each load then pays for its offset.
  set(fast -O3 -mllvm -disable-lsr)
  add_compile_options(-Wall -Wextra ${semantics})
  add_link_options(${abi} -fno-rtti -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sABORTING_MALLOC=0)
  add_compile_definitions(NDEBUG)
  # The package is an ES module, and Node must read Emscripten's output as CommonJS.
  set(CMAKE_EXECUTABLE_SUFFIX .cjs)
  return()
endif()

add_compile_options(-Wall -Wextra ${semantics})

find_program(OPLANE_CCACHE ccache)
if(OPLANE_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${OPLANE_CCACHE})
endif()

if(OPLANE_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  if(OPLANE_SANITIZE STREQUAL "thread")
    set(sanitizers -fsanitize=thread)
  endif()
  add_compile_options(${sanitizers} -O1 -g1 -fno-omit-frame-pointer)
  add_link_options(${sanitizers})
  if(OPLANE_SANITIZE STREQUAL "fuzzer")
    # An input is a list of choices, so the operands of comparisons tell the fuzzer nothing.
    add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
    # The first finds overruns within an object. Only GCC defines the second unasked.
    add_compile_definitions(_GLIBCXX_ASSERTIONS __SANITIZE_ADDRESS__)
  endif()
elseif(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O2)
endif()
