/* Takes log1p of one column of an integer table and keeps the flagged rows: plans once, then runs
 * on two tables. */
#include <inttypes.h>
#include <math.h>
#include <oplane.h>
#include <stdio.h>
#include <stdlib.h>

enum { kTables = 2, kRows = 4, kColumns = 3, kColumn = 1 };

static void check(OplaneStatus status) {
  if (status == OPLANE_OK) return;
  fprintf(stderr, "%s\n", oplaneGetLastError());
  exit(EXIT_FAILURE);
}

static OplaneTensor* vector(void* data, size_t bytes, OplaneDType dtype, int64_t stride,
                            int64_t offset) {
  const OplaneTensorInfo info = {.dtype = dtype, .rank = 1, .shape = {kRows}};
  OplaneTensor* tensor = NULL;
  check(oplaneCreateTensor(data, bytes, &info, &stride, offset, &tensor));
  return tensor;
}

int main(void) {
  int32_t tables[kTables][kRows][kColumns] = {
      {{7, 0, 7}, {7, 1, 7}, {7, 9, 7}, {7, 99, 7}},
      {{7, 2, 7}, {7, 3, 7}, {7, 4, 7}, {7, 5, 7}},
  };
  bool flags[kRows] = {false, true, false, true};
  float logs[kRows];
  float kept[kRows];

  OplaneTensor* column = vector(NULL, sizeof tables[0], OPLANE_INT32, kColumns, kColumn);
  OplaneTensor* mask = vector(flags, sizeof flags, OPLANE_BOOL, 1, 0);
  OplaneTensor* scaled = vector(logs, sizeof logs, OPLANE_FLOAT32, 1, 0);
  OplaneTensor* selected = vector(kept, sizeof kept, OPLANE_FLOAT32, 1, 0);

  /* Phase 1. The two operators run one after the other, so they can share a workspace. */
  uint64_t scale_size = 0;
  uint64_t select_size = 0;
  OplaneExecutor* scale = NULL;
  OplaneExecutor* select = NULL;
  check(oplaneLog1pGetWorkspaceSize(column, scaled, &scale_size, &scale));
  check(oplaneMaskedSelectGetWorkspaceSize(scaled, mask, selected, &select_size, &select));
  const uint64_t size = scale_size > select_size ? scale_size : select_size;
  void* workspace = size > 0 ? aligned_alloc(OPLANE_WORKSPACE_ALIGNMENT, (size_t)size) : NULL;

  /* Phase 2. */
  bool agrees = true;
  for (int table = 0; table < kTables; ++table) {
    check(oplaneSetTensorData(column, tables[table], sizeof tables[table]));
    check(oplaneLog1p(workspace, size, scale, NULL));
    check(oplaneMaskedSelect(workspace, size, select, NULL));

    OplaneTensorInfo result;
    check(oplaneGetTensorInfo(selected, &result));
    printf("table %d keeps %" PRId64 " rows:", table, result.shape[0]);
    for (int64_t i = 0; i < result.shape[0]; ++i) printf(" %g", kept[i]);
    printf("\n");
    agrees &= result.shape[0] == 2 && fabs(kept[1] - log1p(tables[table][3][kColumn])) < 1e-6;
  }

  free(workspace);
  oplaneDestroyExecutor(select);
  oplaneDestroyExecutor(scale);
  oplaneDestroyTensor(selected);
  oplaneDestroyTensor(scaled);
  oplaneDestroyTensor(mask);
  oplaneDestroyTensor(column);
  return agrees ? EXIT_SUCCESS : EXIT_FAILURE;
}
