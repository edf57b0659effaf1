// The three exports that every call passes through. They are plain ones, since Embind's invoker
// would be a fifth of a small call's time, and this file alone is compiled for speed.
#include <emscripten/em_macros.h>

#include "instance.h"

namespace oplane::bindings {
namespace {

enum HandleKind : int { kTensorHandle, kPlanHandle, kWorkspaceHandle };

int call(int index, int length) { return reply(runtime->call(*operators[index], words(length))); }

int run(int plan, int workspace, int length) {
  return reply(runtime->run(plan, workspace, words(length)));
}

void release(int kind, int handle) {
  if (kind == kTensorHandle) runtime->tensors().release(handle);
  if (kind == kPlanHandle) runtime->plans().release(handle);
  if (kind == kWorkspaceHandle) runtime->workspaces().release(handle);
}

}  // namespace

extern "C" {
EMSCRIPTEN_KEEPALIVE int oplane_call(int index, int length) {
  return Guarded<call>::call(index, length);
}
EMSCRIPTEN_KEEPALIVE int oplane_run(int plan, int workspace, int length) {
  return Guarded<run>::call(plan, workspace, length);
}
EMSCRIPTEN_KEEPALIVE void oplane_release(int kind, int handle) { release(kind, handle); }
}

}  // namespace oplane::bindings
