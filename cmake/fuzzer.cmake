# `fuzzer`: the trials of tests/cpp/fuzz under libFuzzer.

file(GLOB sources CONFIGURE_DEPENDS tests/cpp/fuzz/*.cpp)
list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")

add_executable(fuzzer ${sources})
target_include_directories(fuzzer PRIVATE tests/cpp)
target_link_libraries(fuzzer PRIVATE oplane::oplane)
# Only the library's coverage is of interest.
target_compile_options(fuzzer PRIVATE -fno-sanitize=fuzzer-no-link)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
