/* oplane's C API: tensor operators in two phases, over the caller's memory.
 *
 * Phase 1, `oplane<Operator>GetWorkspaceSize`, checks its arguments in the order null, dtype,
 * shape, and plans. It touches no tensor data. Phase 2, `oplane<Operator>`, runs the plan, any
 * number of times. A function that fails writes nothing, and leaves a message for
 * `oplaneGetLastError`. Handles may move between threads, but only one may use a handle at a time.
 */
#ifndef OPLANE_H
#define OPLANE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define OPLANE_MAX_RANK 8
#define OPLANE_WORKSPACE_ALIGNMENT 16

/* ---- Status ---- */

typedef int32_t OplaneStatus;
enum {
  OPLANE_OK,
  OPLANE_INVALID_ARGUMENT,
  OPLANE_UNSUPPORTED_DTYPE,
  OPLANE_SHAPE_MISMATCH,
  OPLANE_INDEX_OUT_OF_RANGE,
  OPLANE_OVERLAP,
  OPLANE_WORKSPACE_TOO_SMALL,
  OPLANE_OUT_OF_MEMORY,
  OPLANE_SINGULAR_MATRIX = 11,
  OPLANE_NOT_POSITIVE_DEFINITE,
  OPLANE_NO_CONVERGENCE
};

/* The message of this thread's latest failure, valid until its next one; "" before the first. */
const char* oplaneGetLastError(void);

/* ---- Logging ---- */

/* `line` is UTF-8 without a newline, and is valid until the logger returns. */
typedef void (*OplaneLogger)(const char* line, void* userData);

/* Gives `logger`, or nobody if it is null, a line for each plan and each step of this thread's
 * later calls. It is called on this thread, as such a call returns. A queued run's lines come when
 * its stream is synchronised or destroyed, or earlier, when it is given another run. The logger may
 * call this API, and those calls are not logged. */
void oplaneSetLogger(OplaneLogger logger, void* userData);

/* ---- Platforms ---- */

/* Chooses the platform for this thread's later phase 1 calls: "simd128" (the default), "scalar",
 * "ascend910", "ascend910b" or "ascend950". */
OplaneStatus oplaneSetPlatform(const char* name);

/* ---- Tensors ---- */

/* A bool is one byte, true unless 0. A complex number is its real part, then its imaginary. */
typedef int32_t OplaneDType;
enum {
  OPLANE_BOOL,
  OPLANE_INT8,
  OPLANE_INT16,
  OPLANE_INT32,
  OPLANE_INT64,
  OPLANE_UINT8,
  OPLANE_UINT16,
  OPLANE_UINT32,
  OPLANE_UINT64,
  OPLANE_FLOAT16,
  OPLANE_BFLOAT16,
  OPLANE_FLOAT32,
  OPLANE_FLOAT64,
  OPLANE_COMPLEX32,
  OPLANE_COMPLEX64,
  OPLANE_COMPLEX128
};

/* Bytes per element, or 0 for a number that is no dtype. */
size_t oplaneGetDTypeSize(OplaneDType dtype);

typedef struct OplaneTensorInfo {
  OplaneDType dtype;
  size_t rank;
  int64_t shape[OPLANE_MAX_RANK];
} OplaneTensorInfo;

typedef struct OplaneTensor OplaneTensor;

/* Describes elements within the `bytes` bytes at `data`, which stay the caller's and must be
 * aligned for the dtype. `strides` and `offset` count elements; strides may be negative or 0, and
 * null means row-major. `data` may be null until phase 2. */
OplaneStatus oplaneCreateTensor(void* data, uint64_t bytes, const OplaneTensorInfo* info,
                                const int64_t* strides, int64_t offset, OplaneTensor** tensor);

/* Moves a tensor to other memory, for later runs of every executor that was planned with it. */
OplaneStatus oplaneSetTensorData(OplaneTensor* tensor, void* data, uint64_t bytes);

/* A run that writes a result of late length to a tensor changes its shape. Later phase 1 calls
 * read the tensor at that shape, but as an `out` it always has the shape it was created with. */
OplaneStatus oplaneGetTensorInfo(const OplaneTensor* tensor, OplaneTensorInfo* info);

/* Executors planned with the tensor stay valid, as long as its memory does. Like every destroy
 * function, this accepts null. */
void oplaneDestroyTensor(OplaneTensor* tensor);

/* ---- Scalars ---- */

typedef struct OplaneScalar OplaneScalar;

/* Copies one element of `dtype`. In promotion only its kind counts: bool, integer, float or
 * complex. Phase 1 copies the value again, so the scalar need not outlive it. */
OplaneStatus oplaneCreateScalar(const void* value, OplaneDType dtype, OplaneScalar** scalar);
void oplaneDestroyScalar(OplaneScalar* scalar);

/* ---- Threads and streams ---- */

/* Chooses how many threads, from 1 (the default) to 64, share this thread's later phase 2 calls.
 * Results have the same bits for any number. Under Emscripten without pthreads it stays 1. */
OplaneStatus oplaneSetThreads(size_t threads);
size_t oplaneGetThreads(void);

typedef struct OplaneStream OplaneStream;

/* Phase 2 with a stream queues the run and returns. Runs happen in the order they were queued, and
 * one with a null stream waits for them all. Leave a run's memory and workspace alone until its
 * stream is synchronised, which gives the first error of its runs and refreshes their late shapes.
 * Handles may be destroyed meanwhile; destroying the stream waits for it. */
OplaneStatus oplaneCreateStream(OplaneStream** stream);
OplaneStatus oplaneSynchronizeStream(OplaneStream* stream);
void oplaneDestroyStream(OplaneStream* stream);

/* ---- Executors ---- */

typedef struct OplaneExecutor OplaneExecutor;

/* The steps, their engines and the workspace layout as text, valid as long as the executor. */
OplaneStatus oplaneExplainExecutor(OplaneExecutor* executor, const char** text);
void oplaneDestroyExecutor(OplaneExecutor* executor);

/* ---- Named operators ----
 *
 * `out` must have the result's shape, and a dtype of the result's kind or a later one. It may
 * overlap an input. In phase 2, `workspace` is aligned to OPLANE_WORKSPACE_ALIGNMENT and lies
 * apart from the tensors. It may be null if phase 1 asked for none.
 */

/* out = log(1 + self) */
OplaneStatus oplaneLog1pGetWorkspaceSize(const OplaneTensor* self, OplaneTensor* out,
                                         uint64_t* workspaceSize, OplaneExecutor** executor);
OplaneStatus oplaneLog1p(void* workspace, uint64_t workspaceSize, OplaneExecutor* executor,
                         OplaneStream* stream);

/* out = self | other */
OplaneStatus oplaneBitwiseOrGetWorkspaceSize(const OplaneTensor* self, const OplaneTensor* other,
                                             OplaneTensor* out, uint64_t* workspaceSize,
                                             OplaneExecutor** executor);
OplaneStatus oplaneBitwiseOr(void* workspace, uint64_t workspaceSize, OplaneExecutor* executor,
                             OplaneStream* stream);

OplaneStatus oplaneBitwiseOrScalarGetWorkspaceSize(const OplaneTensor* self,
                                                   const OplaneScalar* other, OplaneTensor* out,
                                                   uint64_t* workspaceSize,
                                                   OplaneExecutor** executor);
OplaneStatus oplaneBitwiseOrScalar(void* workspace, uint64_t workspaceSize,
                                   OplaneExecutor* executor, OplaneStream* stream);

/* out = real + i imag, in the complex dtype of `out` */
OplaneStatus oplaneComplexGetWorkspaceSize(const OplaneTensor* real, const OplaneTensor* imag,
                                           OplaneTensor* out, uint64_t* workspaceSize,
                                           OplaneExecutor** executor);
OplaneStatus oplaneComplex(void* workspace, uint64_t workspaceSize, OplaneExecutor* executor,
                           OplaneStream* stream);

/* out = self[mask]. `out` is a vector with room for every broadcast element. Phase 2 refreshes its
 * shape; its capacity stays as planned. */
OplaneStatus oplaneMaskedSelectGetWorkspaceSize(const OplaneTensor* self, const OplaneTensor* mask,
                                                OplaneTensor* out, uint64_t* workspaceSize,
                                                OplaneExecutor** executor);
OplaneStatus oplaneMaskedSelect(void* workspace, uint64_t workspaceSize, OplaneExecutor* executor,
                                OplaneStream* stream);

/* self[...] = value, which has shape [] or [1] and any dtype, and is read in phase 2 */
OplaneStatus oplaneInplaceFillTensorGetWorkspaceSize(OplaneTensor* self, const OplaneTensor* value,
                                                     uint64_t* workspaceSize,
                                                     OplaneExecutor** executor);
OplaneStatus oplaneInplaceFillTensor(void* workspace, uint64_t workspaceSize,
                                     OplaneExecutor* executor, OplaneStream* stream);

OplaneStatus oplaneInplaceFillScalarGetWorkspaceSize(OplaneTensor* self, const OplaneScalar* value,
                                                     uint64_t* workspaceSize,
                                                     OplaneExecutor** executor);
OplaneStatus oplaneInplaceFillScalar(void* workspace, uint64_t workspaceSize,
                                     OplaneExecutor* executor, OplaneStream* stream);

/* out = self converted to `dtype`, which must be the dtype of `out` */
OplaneStatus oplaneCastGetWorkspaceSize(const OplaneTensor* self, OplaneDType dtype,
                                        OplaneTensor* out, uint64_t* workspaceSize,
                                        OplaneExecutor** executor);
OplaneStatus oplaneCast(void* workspace, uint64_t workspaceSize, OplaneExecutor* executor,
                        OplaneStream* stream);

/* self[...] = src, broadcast and converted */
OplaneStatus oplaneInplaceCopyGetWorkspaceSize(OplaneTensor* self, const OplaneTensor* src,
                                               uint64_t* workspaceSize, OplaneExecutor** executor);
OplaneStatus oplaneInplaceCopy(void* workspace, uint64_t workspaceSize, OplaneExecutor* executor,
                               OplaneStream* stream);

/* ---- Any operator, by name ---- */

typedef int32_t OplaneArgumentKind;
enum {
  OPLANE_ARGUMENT_TENSOR,
  OPLANE_ARGUMENT_TENSORS,
  OPLANE_ARGUMENT_SCALAR,
  OPLANE_ARGUMENT_BOOL,
  OPLANE_ARGUMENT_INT,
  OPLANE_ARGUMENT_INTS,
  OPLANE_ARGUMENT_FLOAT,
  OPLANE_ARGUMENT_FLOATS,
  OPLANE_ARGUMENT_DTYPE,
  OPLANE_ARGUMENT_STRING
};

typedef struct OplaneArgument {
  /* The parameter's name. Null stands for the next positional parameter. */
  const char* name;
  OplaneArgumentKind kind;
  union {
    const OplaneTensor* tensor;
    const OplaneTensor* const* tensors;
    const OplaneScalar* scalar;
    bool boolean;
    int64_t integer;
    const int64_t* integers;
    double real;
    const double* reals;
    OplaneDType dtype;
    const char* string;
  } value;
  /* The length of `tensors`, `integers` or `reals`. */
  size_t count;
} OplaneArgument;

/* An operator and its parameters go by their JavaScript names: "log1p", or "log1p_" in place. */
typedef struct OplaneCall {
  const char* name;
  const OplaneArgument* arguments;
  size_t argumentCount;
} OplaneCall;

/* Sets `resultCount`, and describes the first `capacity` results so that the caller can allocate
 * them. A late length is given as the room it needs. */
OplaneStatus oplaneInferResults(const OplaneCall* call, OplaneTensorInfo* results, size_t capacity,
                                size_t* resultCount);

/* `outs` has one tensor per result, or none for an in-place call. They may not overlap each other.
 * What would be a view in JavaScript is copied to an `out` of the same dtype. `oplaneRun` runs any
 * executor. */
OplaneStatus oplaneRunGetWorkspaceSize(const OplaneCall* call, OplaneTensor* const* outs,
                                       size_t outCount, uint64_t* workspaceSize,
                                       OplaneExecutor** executor);
OplaneStatus oplaneRun(void* workspace, uint64_t workspaceSize, OplaneExecutor* executor,
                       OplaneStream* stream);

/* ---- Chains ----
 *
 * A chain plans several calls into one executor, which `oplaneRun` runs. Elementwise calls are
 * fused, and what one call hands to another lies in the workspace, or nowhere.
 */

typedef struct OplaneChain OplaneChain;

/* The chain keeps the platform that this thread has now. */
OplaneStatus oplaneCreateChain(OplaneChain** chain);

/* Appends a call, and gives an intermediate for each of its `resultCount` results, which for an
 * in-place call is 0. An intermediate is a tensor without memory: only this chain and
 * `oplaneGetTensorInfo` take it, and you may destroy it at any time. A view stays a view, so an
 * in-place call writes through it. After a failure the chain is as it was. */
OplaneStatus oplaneAddCall(OplaneChain* chain, const OplaneCall* call, OplaneTensor** results,
                           size_t resultCount);

/* Phase 1. Each run ends by writing `results[i]` to `outs[i]`, for `count` of them. The outs follow
 * the rules of the named operators, and may not overlap each other. On success the chain is
 * finished, and all that is left is to destroy it; after a failure it is as it was. */
OplaneStatus oplaneChainGetWorkspaceSize(OplaneChain* chain, OplaneTensor* const* results,
                                         OplaneTensor* const* outs, size_t count,
                                         uint64_t* workspaceSize, OplaneExecutor** executor);
void oplaneDestroyChain(OplaneChain* chain);

/* ---- Operators of your own ---- */

/* A C++ file defines the family `oplane_family_<name>` with the macro OPLANE_FAMILY. C declares it
 * as `extern const OplaneFamily oplane_family_<name>;`. */
typedef struct OplaneFamily OplaneFamily;

/* Makes the family's operators callable by name, on every thread, for as long as the program runs.
 * If one of their names is taken, none is added. */
OplaneStatus oplaneAddFamily(const OplaneFamily* family);

#ifdef __cplusplus
}
#endif

#endif /* OPLANE_H */
