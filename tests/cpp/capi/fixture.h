#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <oplane.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace oplane::capi_test {

using Shape = std::vector<int64_t>;

struct Layout {
  Shape shape;
  Shape strides = {};  // Row-major if empty.
  int64_t offset = 0;
};

inline OplaneTensorInfo info_of(OplaneDType dtype, const Shape& shape) {
  OplaneTensorInfo info{dtype, shape.size(), {}};
  std::ranges::copy(shape, info.shape);
  return info;
}

inline Shape shape_of(const OplaneTensorInfo& info) { return {info.shape, info.shape + info.rank}; }

// Owns a tensor handle over a vector, whose exact allocation lets ASan see any overrun.
class Tensor {
 public:
  template <class T>
  Tensor(std::vector<T>& data, OplaneDType dtype, const Layout& layout) {
    const OplaneTensorInfo info = info_of(dtype, layout.shape);
    const int64_t* strides = layout.strides.empty() ? nullptr : layout.strides.data();
    OplaneTensor* tensor = nullptr;
    EXPECT_EQ(oplaneCreateTensor(data.data(), data.size() * sizeof(T), &info, strides,
                                 layout.offset, &tensor),
              OPLANE_OK)
        << oplaneGetLastError();
    handle_.reset(tensor);
  }

  // The whole vector, as rank 1.
  template <class T>
  Tensor(std::vector<T>& data, OplaneDType dtype)
      : Tensor(data, dtype,
               {{static_cast<int64_t>(data.size() * sizeof(T) / oplaneGetDTypeSize(dtype))}}) {}

  operator OplaneTensor*() const { return handle_.get(); }  // NOLINT(google-explicit-constructor)

  Shape shape() const {
    OplaneTensorInfo info{};
    EXPECT_EQ(oplaneGetTensorInfo(*this, &info), OPLANE_OK);
    return shape_of(info);
  }

 private:
  std::unique_ptr<OplaneTensor, void (*)(OplaneTensor*)> handle_{nullptr, oplaneDestroyTensor};
};

using ScalarHandle = std::unique_ptr<OplaneScalar, void (*)(OplaneScalar*)>;

template <class T>
ScalarHandle scalar(T value, OplaneDType dtype) {
  OplaneScalar* handle = nullptr;
  EXPECT_EQ(oplaneCreateScalar(&value, dtype, &handle), OPLANE_OK);
  return {handle, oplaneDestroyScalar};
}

struct alignas(OPLANE_WORKSPACE_ALIGNMENT) Block {
  std::byte bytes[OPLANE_WORKSPACE_ALIGNMENT];
};

// The outcome of a phase 1 call.
struct Plan {
  template <class Phase1, class... Arguments>
  explicit Plan(Phase1 phase1, const Arguments&... arguments)
      : status(phase1(arguments..., &workspace_size, &executor)) {}
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  ~Plan() { oplaneDestroyExecutor(executor); }

  // Phase 2 in a workspace of exactly the size asked for, or the failure of phase 1.
  OplaneStatus run(decltype(&oplaneRun) phase2, OplaneStream* stream = nullptr) const {
    if (status != OPLANE_OK) return status;
    std::vector<Block> workspace(workspace_size / sizeof(Block));
    const OplaneStatus queued =
        phase2(workspace.data(), workspace.size() * sizeof(Block), executor, stream);
    return queued == OPLANE_OK ? oplaneSynchronizeStream(stream) : queued;
  }

  std::string explain() const {
    const char* text = "";
    EXPECT_EQ(oplaneExplainExecutor(executor, &text), OPLANE_OK);
    return text;
  }

  uint64_t workspace_size = 0;
  OplaneExecutor* executor = nullptr;
  OplaneStatus status;
};

// Both phases of a named operator.
#define OPLANE_CALL(Name, ...) Plan(oplane##Name##GetWorkspaceSize, __VA_ARGS__).run(oplane##Name)

#define ASSERT_OK(call) ASSERT_EQ(call, OPLANE_OK) << oplaneGetLastError()

// Returns the thread to the default platform.
class CApi : public testing::Test {
 protected:
  void TearDown() override { oplaneSetPlatform("simd128"); }
};

}  // namespace oplane::capi_test
