// The named pairs. Each is the generic pair with its arguments filled in.
#include <oplane.h>

#include <initializer_list>

#include "capi/executor.h"
#include "capi/status.h"

namespace oplane::capi {
namespace {

OplaneArgument argument(const OplaneTensor* tensor) {
  return {nullptr, OPLANE_ARGUMENT_TENSOR, {.tensor = tensor}, 0};
}

OplaneArgument argument(const OplaneScalar* scalar) {
  return {nullptr, OPLANE_ARGUMENT_SCALAR, {.scalar = scalar}, 0};
}

OplaneArgument dtype_argument(OplaneDType dtype) {
  return {"dtype", OPLANE_ARGUMENT_DTYPE, {.dtype = dtype}, 0};
}

OplaneStatus plan(const char* name, std::initializer_list<OplaneArgument> arguments,
                  std::initializer_list<OplaneTensor*> outs, uint64_t* workspace_size,
                  OplaneExecutor** executor) {
  const OplaneCall call = {name, arguments.begin(), arguments.size()};
  return oplaneRunGetWorkspaceSize(&call, outs.begin(), outs.size(), workspace_size, executor);
}

}  // namespace
}  // namespace oplane::capi

using namespace oplane;
using namespace oplane::capi;

OplaneStatus oplaneLog1pGetWorkspaceSize(const OplaneTensor* self, OplaneTensor* out,
                                         uint64_t* workspaceSize, OplaneExecutor** executor) {
  return plan("log1p", {argument(self)}, {out}, workspaceSize, executor);
}

OplaneStatus oplaneBitwiseOrGetWorkspaceSize(const OplaneTensor* self, const OplaneTensor* other,
                                             OplaneTensor* out, uint64_t* workspaceSize,
                                             OplaneExecutor** executor) {
  return plan("bitwiseOr", {argument(self), argument(other)}, {out}, workspaceSize, executor);
}

OplaneStatus oplaneBitwiseOrScalarGetWorkspaceSize(const OplaneTensor* self,
                                                   const OplaneScalar* other, OplaneTensor* out,
                                                   uint64_t* workspaceSize,
                                                   OplaneExecutor** executor) {
  return plan("bitwiseOr", {argument(self), argument(other)}, {out}, workspaceSize, executor);
}

OplaneStatus oplaneComplexGetWorkspaceSize(const OplaneTensor* real, const OplaneTensor* imag,
                                           OplaneTensor* out, uint64_t* workspaceSize,
                                           OplaneExecutor** executor) {
  // Any other `out` is refused under its own name, rather than as a 'dtype' the caller never gave.
  if (out == nullptr || !kComplexes.contains(out->shared->capacity.dtype)) {
    return plan("complex", {argument(real), argument(imag)}, {out}, workspaceSize, executor);
  }
  const auto dtype = static_cast<OplaneDType>(out->shared->capacity.dtype);
  return plan("complex", {argument(real), argument(imag), dtype_argument(dtype)}, {out},
              workspaceSize, executor);
}

OplaneStatus oplaneMaskedSelectGetWorkspaceSize(const OplaneTensor* self, const OplaneTensor* mask,
                                                OplaneTensor* out, uint64_t* workspaceSize,
                                                OplaneExecutor** executor) {
  return plan("maskedSelect", {argument(self), argument(mask)}, {out}, workspaceSize, executor);
}

OplaneStatus oplaneInplaceFillTensorGetWorkspaceSize(OplaneTensor* self, const OplaneTensor* value,
                                                     uint64_t* workspaceSize,
                                                     OplaneExecutor** executor) {
  return plan("fill_", {argument(self), argument(value)}, {}, workspaceSize, executor);
}

OplaneStatus oplaneInplaceFillScalarGetWorkspaceSize(OplaneTensor* self, const OplaneScalar* value,
                                                     uint64_t* workspaceSize,
                                                     OplaneExecutor** executor) {
  return plan("fill_", {argument(self), argument(value)}, {}, workspaceSize, executor);
}

OplaneStatus oplaneCastGetWorkspaceSize(const OplaneTensor* self, OplaneDType dtype,
                                        OplaneTensor* out, uint64_t* workspaceSize,
                                        OplaneExecutor** executor) {
  const OplaneStatus status = guarded("cast", [&] {
    refuse_null(self, "input");
    const DType given = required(out, "out").shared->capacity.dtype;
    refuse_null(workspaceSize, "workspaceSize");
    refuse_null(executor, "executor");
    const DType wanted = checked_dtype(dtype);
    if (given != wanted) fail(Status::kUnsupportedDType, "'out' is {}; expected {}", given, wanted);
  });
  if (status != OPLANE_OK) return status;
  return plan("cast", {argument(self), dtype_argument(dtype)}, {out}, workspaceSize, executor);
}

OplaneStatus oplaneInplaceCopyGetWorkspaceSize(OplaneTensor* self, const OplaneTensor* src,
                                               uint64_t* workspaceSize, OplaneExecutor** executor) {
  return plan("copy_", {argument(self), argument(src)}, {}, workspaceSize, executor);
}

#define OPLANE_PHASE_2(function, name)                                                     \
  OplaneStatus function(void* workspace, uint64_t workspaceSize, OplaneExecutor* executor, \
                        OplaneStream* stream) {                                            \
    return run_named(name, workspace, workspaceSize, executor, stream);                    \
  }

OPLANE_PHASE_2(oplaneLog1p, "log1p")
OPLANE_PHASE_2(oplaneBitwiseOr, "bitwiseOr")
OPLANE_PHASE_2(oplaneBitwiseOrScalar, "bitwiseOr")
OPLANE_PHASE_2(oplaneComplex, "complex")
OPLANE_PHASE_2(oplaneMaskedSelect, "maskedSelect")
OPLANE_PHASE_2(oplaneInplaceFillTensor, "fill")
OPLANE_PHASE_2(oplaneInplaceFillScalar, "fill")
OPLANE_PHASE_2(oplaneCast, "cast")
OPLANE_PHASE_2(oplaneInplaceCopy, "copy")
