#pragma once

#include "capi/arguments.h"
#include "capi/fixture.h"

namespace oplane::capi_test {

// Owns a chain and its intermediates.
class Chain {
 public:
  Chain() { EXPECT_EQ(oplaneCreateChain(&handle_), OPLANE_OK); }
  Chain(const Chain&) = delete;
  ~Chain() {
    oplaneDestroyChain(handle_);
    for (OplaneTensor* intermediate : intermediates_) oplaneDestroyTensor(intermediate);
  }

  OplaneChain* handle() const { return handle_; }

  OplaneStatus try_add(const char* name, const ArgumentList& arguments, size_t results = 1) {
    const OplaneCall call = {name, arguments.data(), arguments.size()};
    latest_.assign(results, nullptr);
    const OplaneStatus status = oplaneAddCall(handle_, &call, latest_.data(), results);
    intermediates_.insert(intermediates_.end(), latest_.begin(), latest_.end());
    if (status != OPLANE_OK) {
      EXPECT_THAT(latest_, testing::Each(nullptr));
    }
    return status;
  }
  Outs add(const char* name, const ArgumentList& arguments, size_t results) {
    EXPECT_EQ(try_add(name, arguments, results), OPLANE_OK) << oplaneGetLastError();
    return latest_;
  }
  OplaneTensor* add(const char* name, const ArgumentList& arguments) {
    return add(name, arguments, 1).front();
  }

  Plan plan(const Outs& results, const Outs& outs) const {
    return Plan(oplaneChainGetWorkspaceSize, handle_, results.data(), outs.data(), outs.size());
  }

 private:
  OplaneChain* handle_ = nullptr;
  Outs intermediates_;
  Outs latest_;
};

}  // namespace oplane::capi_test
