#include "capi/tensor.h"

#include <algorithm>

#include "capi/status.h"

namespace oplane::capi {
namespace {

static_assert(OPLANE_MAX_RANK == kMaxRank);

// Beyond any machine's memory, and small enough that no sum of offsets overflows.
constexpr uint64_t kMaxBytes = uint64_t{1} << 48;

int64_t checked_memory(const void* data, uint64_t bytes, DType dtype) {
  const auto address = reinterpret_cast<uintptr_t>(data);
  const size_t alignment = width_of(real_of(dtype));
  if (address % alignment != 0) {
    fail(Status::kInvalidArgument, "'data' is misaligned; expected a multiple of {} for {}",
         alignment, dtype);
  }
  const uint64_t room = std::min<uint64_t>(UINTPTR_MAX - address, kMaxBytes);
  if (bytes > room) {
    fail(Status::kInvalidArgument, "'bytes' is {}; expected at most {}", bytes, room);
  }
  return static_cast<int64_t>(bytes);
}

Dims dims_of(const int64_t* values, size_t rank) {
  Dims dims = Dims::filled(rank, 0);
  std::copy_n(values, rank, dims.begin());
  return dims;
}

Descriptor make_tensor(void* data, uint64_t bytes, const OplaneTensorInfo& info,
                       const int64_t* strides, int64_t offset) {
  const DType dtype = checked_dtype(info.dtype);
  if (info.rank > kMaxRank) {
    fail(Status::kInvalidArgument, "'rank' is {}; expected at most {}", info.rank, kMaxRank);
  }
  const int64_t size = checked_memory(data, bytes, dtype);
  const Dims shape = dims_of(info.shape, info.rank);
  const Dims steps =
      strides == nullptr ? View::dense(dtype, shape).strides : dims_of(strides, info.rank);
  return {static_cast<std::byte*>(data), size, View::strided(dtype, shape, steps, offset, size),
          shape};
}

void move_tensor(Descriptor& tensor, void* data, uint64_t bytes) {
  refuse_intermediate(tensor, "tensor");
  const int64_t size = checked_memory(data, bytes, tensor.capacity.dtype);
  const int64_t needed = tensor.capacity.span().end;
  if (size < needed) {
    fail(Status::kInvalidArgument, "'bytes' is {}; expected at least {}", size, needed);
  }
  tensor.data = static_cast<std::byte*>(data);
  tensor.bytes = size;
}

}  // namespace

View Descriptor::view() const {
  View view = capacity;
  view.shape = shape;
  return view;
}

void refuse_intermediate(const Descriptor& tensor, std::string_view name) {
  if (tensor.chain == kNoChain) return;
  fail(Status::kInvalidArgument,
       "'{}' is an intermediate of a chain, and has no memory; expected a tensor from "
       "oplaneCreateTensor",
       name);
}

OplaneTensorInfo info_of(const View& view) {
  OplaneTensorInfo info{static_cast<OplaneDType>(view.dtype), view.rank(), {}};
  std::ranges::copy(view.shape, info.shape);
  return info;
}

}  // namespace oplane::capi

using namespace oplane::capi;

size_t oplaneGetDTypeSize(OplaneDType dtype) {
  const auto index = static_cast<size_t>(dtype);
  return index < oplane::kDTypeCount ? oplane::kDTypeTraits[index].width : 0;
}

OplaneStatus oplaneCreateTensor(void* data, uint64_t bytes, const OplaneTensorInfo* info,
                                const int64_t* strides, int64_t offset, OplaneTensor** tensor) {
  return guarded(__func__, [&] {
    refuse_null(tensor, "tensor");
    const Descriptor made = make_tensor(data, bytes, required(info, "info"), strides, offset);
    *tensor = new OplaneTensor{std::make_shared<Descriptor>(made)};
  });
}

OplaneStatus oplaneSetTensorData(OplaneTensor* tensor, void* data, uint64_t bytes) {
  return guarded(__func__, [&] { move_tensor(*required(tensor, "tensor").shared, data, bytes); });
}

OplaneStatus oplaneGetTensorInfo(const OplaneTensor* tensor, OplaneTensorInfo* info) {
  return guarded(__func__, [&] {
    required(info, "info") = info_of(required(tensor, "tensor").shared->view());
  });
}

void oplaneDestroyTensor(OplaneTensor* tensor) { delete tensor; }
