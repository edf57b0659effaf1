// Stand-ins for library functions that would add 8 KB to the download, most of it printf. The
// linker calls `__wrap_<name>` in place of each name that cmake/link_module.cmake lists.
#include <emscripten/em_js.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <new>

#include "core/format.h"

// NOLINTBEGIN(readability-identifier-naming)

// clang-format off
EM_JS_DEPS(stand_ins, "$stringToUTF8");
EM_JS(void, write_number, (double value, char* text, int room), {
  stringToUTF8(String(value), text >>> 0, room);
});
// clang-format on

// Being here, it keeps core/real_text.cpp from being linked.
std::string oplane::text_of(double value) {
  std::array<char, 32> text{};
  write_number(value, text.data(), text.size());
  return text.data();
}

extern "C" {

// std::__throw_system_error. Here a lock or a thread can fail only for lack of memory.
[[noreturn]] void __wrap__ZNSt3__220__throw_system_errorEiPKc(int, const char*) {
  throw std::bad_alloc();
}

// Being here, these keep out the usual handlers, whose messages a release build never prints.
[[gnu::weak]] constinit std::terminate_handler __cxa_terminate_handler = std::abort;
[[gnu::weak]] constinit std::terminate_handler __cxa_unexpected_handler = std::abort;
[[gnu::weak]] constinit std::new_handler __cxa_new_handler = nullptr;
[[gnu::weak, noreturn]] void __cxa_pure_virtual() { __builtin_trap(); }

// The lock on a local static's first use, for the module that has only one thread.
int __wrap___cxa_guard_acquire(const bool* is_made) { return *is_made ? 0 : 1; }
void __wrap___cxa_guard_release(bool* is_made) { *is_made = true; }
void __wrap___cxa_guard_abort(bool* /*is_made*/) {}

// sprintf, with which Embind would name a type that is not bound. All of ours are.
int __wrap_siprintf(char*, const char*, ...) { __builtin_trap(); }

// Embind registers these types whether or not a binding has them. None does.
void __wrap__embind_register_bigint(const void*, const char*, size_t, int64_t, uint64_t) {}
void __wrap__embind_register_emval(const void*) {}
void __wrap__embind_register_memory_view(const void*, unsigned, const char*) {}
void __wrap__embind_register_std_wstring(const void*, size_t, const char*) {}
}

// NOLINTEND(readability-identifier-naming)
