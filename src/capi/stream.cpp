#include <oplane.h>

#include "capi/status.h"

// Each run is complete when phase 2 returns, so a stream has nothing to hold or to wait for.
struct OplaneStream {};

using namespace oplane::capi;

OplaneStatus oplaneCreateStream(OplaneStream** stream) {
  return guarded(__func__, [&] {
    refuse_null(stream, "stream");
    *stream = new OplaneStream;
  });
}

OplaneStatus oplaneSynchronizeStream(OplaneStream* /*stream*/) { return OPLANE_OK; }

void oplaneDestroyStream(OplaneStream* stream) { delete stream; }
