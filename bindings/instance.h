// What the exports share: the state of one instance of the module, and how they answer.
#pragma once

#include <exception>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/host_operators.h"
#include "runtime/runtime.h"

// See call_host.js. Only the main thread may call it.
extern "C" bool oplane_call_host(uint32_t ticket, std::byte* const* addresses);

namespace oplane::bindings {

inline Runtime* runtime = nullptr;
inline HostOperators* host_operators = nullptr;
// By the index that the wrapper calls them with.
inline std::span<const Operator* const> operators;

// Nothing is destroyed, since the module never exits.
[[clang::no_destroy]] constinit inline std::vector<uint32_t> request;
inline Runtime::Handles results;
// Empty after a lack of memory.
[[clang::no_destroy]] constinit inline std::optional<Error> last_error;
// The last answer in JSON.
[[clang::no_destroy]] constinit inline std::string text;

// The wrapper reads an error or an answer before it calls again, so those can go too.
inline void free_caches() {
  runtime->free_caches();
  last_error.reset();
  std::string().swap(text);
}

inline Words words(int length) { return {request.data(), static_cast<size_t>(length)}; }

// Returns what `Function` does, or a negated status.
template <auto Function>
struct Guarded;

template <class... Parameters, int (*Function)(Parameters...)>
struct Guarded<Function> {
  static int call(Parameters... parameters) noexcept {
    try {
      return Function(parameters...);
    } catch (Error& error) {
      last_error = std::move(error);
      return -static_cast<int>(last_error->status());
    } catch (const std::exception&) {
      // std::bad_alloc, or a container's std::length_error.
      last_error.reset();
      return -static_cast<int>(Status::kOutOfMemory);
    }
  }
};

inline int reply(Runtime::Handles handles) {
  results = handles;
  return handles.empty() ? 0 : static_cast<int>(handles[0]);
}

}  // namespace oplane::bindings
