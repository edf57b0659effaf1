/* Plans out = sqrt(x * x + y * y) as one fused step, and logs both phases. */
#include <oplane.h>
#include <stdio.h>
#include <stdlib.h>

enum { kPoints = 3 };

static void check(OplaneStatus status) {
  if (status == OPLANE_OK) return;
  fprintf(stderr, "%s\n", oplaneGetLastError());
  exit(EXIT_FAILURE);
}

static void print_line(const char* line, void* file) { fprintf(file, "%s\n", line); }

static OplaneTensor* vector(float data[kPoints]) {
  const OplaneTensorInfo info = {.dtype = OPLANE_FLOAT32, .rank = 1, .shape = {kPoints}};
  OplaneTensor* tensor = NULL;
  check(oplaneCreateTensor(data, kPoints * sizeof(float), &info, NULL, 0, &tensor));
  return tensor;
}

/* Adds an operator of one tensor or, if `other` is not null, of two. */
static OplaneTensor* apply(OplaneChain* chain, const char* name, const OplaneTensor* input,
                           const OplaneTensor* other) {
  const OplaneArgument arguments[] = {
      {.kind = OPLANE_ARGUMENT_TENSOR, .value.tensor = input},
      {.kind = OPLANE_ARGUMENT_TENSOR, .value.tensor = other},
  };
  const OplaneCall call = {name, arguments, other == NULL ? 1 : 2};
  OplaneTensor* result = NULL;
  check(oplaneAddCall(chain, &call, &result, 1));
  return result;
}

int main(void) {
  float xs[kPoints] = {3, 5, 8};
  float ys[kPoints] = {4, 12, 15};
  float lengths[kPoints];
  OplaneTensor* x = vector(xs);
  OplaneTensor* y = vector(ys);
  OplaneTensor* out = vector(lengths);
  oplaneSetLogger(print_line, stdout);

  /* Phase 1. The four intermediates never get any memory. */
  OplaneChain* chain = NULL;
  check(oplaneCreateChain(&chain));
  OplaneTensor* xx = apply(chain, "mul", x, x);
  OplaneTensor* yy = apply(chain, "mul", y, y);
  OplaneTensor* sum = apply(chain, "add", xx, yy);
  OplaneTensor* root = apply(chain, "sqrt", sum, NULL);
  uint64_t size = 0;
  OplaneExecutor* executor = NULL;
  check(oplaneChainGetWorkspaceSize(chain, &root, &out, 1, &size, &executor));
  oplaneDestroyChain(chain);

  /* Phase 2. */
  void* workspace = size > 0 ? aligned_alloc(OPLANE_WORKSPACE_ALIGNMENT, (size_t)size) : NULL;
  check(oplaneRun(workspace, size, executor, NULL));
  printf("lengths: %g %g %g\n", lengths[0], lengths[1], lengths[2]);

  free(workspace);
  oplaneDestroyExecutor(executor);
  OplaneTensor* tensors[] = {x, y, out, xx, yy, sum, root};
  for (size_t i = 0; i < sizeof tensors / sizeof tensors[0]; ++i) oplaneDestroyTensor(tensors[i]);
  return lengths[0] == 5 && lengths[1] == 13 && lengths[2] == 17 ? EXIT_SUCCESS : EXIT_FAILURE;
}
