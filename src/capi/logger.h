#pragma once

#include "executor/tracer.h"

namespace oplane::capi {

// Where this thread's calls leave lines for its logger. Null if it has none, and also inside the
// logger, which would otherwise log itself without end.
Tracer* active_tracer();

// Leaves the lines of a queued run, which is over, for this thread's logger.
void log_collected(Tracer& of_run);

// Calls the logger with the lines that were left, at the end of the scope. By then a function must
// be done with its handles, which the logger may use or destroy.
class LogOnReturn {
 public:
  LogOnReturn() = default;
  LogOnReturn(const LogOnReturn&) = delete;
  ~LogOnReturn();
};

}  // namespace oplane::capi
