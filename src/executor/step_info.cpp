#include "executor/step_info.h"

#include "core/format.h"

namespace oplane {

std::string StepInfo::to_string() const {
  std::string names;
  for (const char* name : ops) append_item(names, name, " + ");
  if (primitives.size() > ops.size()) {
    std::string parts;
    for (const char* name : primitives) append_item(parts, name);
    names += format(" as {}", parts);
  }
  return format("{} -> {} {} on the {} ({}){}", names, dtype, shape,
                engine == Engine::kAiCore ? "AI Core" : "AI CPU", reason,
                is_emitted ? ", emitted" : "");
}

std::string describe_plan(const std::vector<StepInfo>& steps, const std::vector<Region>& regions,
                          int64_t workspace_bytes) {
  std::string text = format("{} step{}", steps.size(), steps.size() == 1 ? "" : "s");
  for (size_t i = 0; i < steps.size(); ++i) {
    text +=
        format("\n  {}: {}{}", i, steps[i].ops.size() > 1 ? "fused " : "", steps[i].to_string());
  }
  text += format("\nworkspace: {} bytes", workspace_bytes);
  for (const Region& region : regions) {
    text += format("\n  [{}, {}): ", region.offset, region.offset + region.bytes);
    text += region.is_scratch
                ? format("scratch of step {}", region.first_step)
                : format("intermediate, steps {} to {}", region.first_step, region.last_step);
  }
  return text;
}

}  // namespace oplane
