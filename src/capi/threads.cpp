#include "capi/threads.h"

#include "capi/status.h"

namespace oplane::capi {
namespace {

thread_local std::shared_ptr<Pool> pool;

}  // namespace

const std::shared_ptr<Pool>& chosen_pool() { return pool; }

}  // namespace oplane::capi

using namespace oplane;
using namespace oplane::capi;

OplaneStatus oplaneSetThreads(size_t threads) {
  return guarded(__func__, [&] {
    if (threads < 1 || threads > Pool::kMostThreads) {
      fail(Status::kInvalidArgument, "'threads' is {}; expected 1 to {}", threads,
           Pool::kMostThreads);
    }
    pool = kHasThreads && threads > 1 ? std::make_shared<Pool>(threads) : nullptr;
  });
}

size_t oplaneGetThreads(void) { return pool ? pool->threads() : 1; }
