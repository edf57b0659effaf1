#include "capi/logger.h"

#include <oplane.h>

#include <vector>

namespace oplane::capi {
namespace {

thread_local OplaneLogger logger = nullptr;
thread_local void* logger_data = nullptr;
thread_local bool is_in_logger = false;

// Made on first use, so that a thread without a logger has none.
Tracer& tracer() {
  thread_local Tracer tracer;
  tracer.enabled = true;
  return tracer;
}

bool is_logging() { return logger != nullptr && !is_in_logger; }

}  // namespace

Tracer* active_tracer() { return is_logging() ? &tracer() : nullptr; }

void log_collected(Tracer& of_run) {
  if (logger != nullptr) tracer().append(of_run);
}

LogOnReturn::~LogOnReturn() {
  if (!is_logging()) return;
  is_in_logger = true;
  // The logger may unset itself, or leave more lines by synchronising a stream.
  for (auto events = tracer().take(); !events.empty(); events = tracer().take()) {
    for (const Tracer::Event& event : events) {
      if (logger != nullptr) logger(event.line.c_str(), logger_data);
    }
  }
  is_in_logger = false;
}

}  // namespace oplane::capi

void oplaneSetLogger(OplaneLogger logger, void* userData) {
  oplane::capi::logger = logger;
  oplane::capi::logger_data = userData;
}
