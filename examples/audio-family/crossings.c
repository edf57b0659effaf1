/* Runs the family from C: counts the zero crossings of two signals after clipping them. */
#include <oplane.h>
#include <stdio.h>
#include <stdlib.h>

extern const OplaneFamily oplane_family_audio;

static void check(OplaneStatus status) {
  if (status == OPLANE_OK) return;
  fprintf(stderr, "%s\n", oplaneGetLastError());
  exit(1);
}

/* Both phases of an operator with one input. */
static void call(const char* name, const OplaneTensor* input, OplaneTensor* out) {
  const OplaneArgument argument = {.kind = OPLANE_ARGUMENT_TENSOR, .value.tensor = input};
  const OplaneCall request = {name, &argument, 1};
  uint64_t size;
  OplaneExecutor* executor;
  check(oplaneRunGetWorkspaceSize(&request, &out, 1, &size, &executor));
  void* workspace = aligned_alloc(OPLANE_WORKSPACE_ALIGNMENT, size);
  check(oplaneRun(workspace, size, executor, NULL));
  free(workspace);
  oplaneDestroyExecutor(executor);
}

int main(void) {
  check(oplaneAddFamily(&oplane_family_audio));

  float samples[2][6] = {{0.5F, -2, -1, 3, -0.5F, 1}, {1, 2, 3, -4, -5, -6}};
  int64_t counts[2];
  const OplaneTensorInfo of_samples = {OPLANE_FLOAT32, 2, {2, 6}};
  const OplaneTensorInfo of_counts = {OPLANE_INT64, 1, {2}};
  OplaneTensor* signals;
  OplaneTensor* crossings;
  check(oplaneCreateTensor(samples, sizeof samples, &of_samples, NULL, 0, &signals));
  check(oplaneCreateTensor(counts, sizeof counts, &of_counts, NULL, 0, &crossings));

  const char* const platforms[] = {"simd128", "scalar"};
  for (size_t i = 0; i < 2; ++i) {
    check(oplaneSetPlatform(platforms[i]));
    call("softClip", signals, signals);
    call("zeroCrossings", signals, crossings);
    printf("%s: starts at %.4f, crosses %d and %d times\n", platforms[i], samples[0][0],
           (int)counts[0], (int)counts[1]);
  }

  oplaneDestroyTensor(signals);
  oplaneDestroyTensor(crossings);
  return 0;
}
