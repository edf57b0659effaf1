#include "descriptions.h"

#include "core/format.h"
#include "lowering/registry.h"
#include "lowering/signature.h"

namespace oplane::bindings {
namespace {

std::string quoted(std::string_view text) {
  std::string json = "\"";
  for (const char character : text) {
    if (character == '"' || character == '\\' || character == '\n') json += '\\';
    json += character == '\n' ? 'n' : character;
  }
  json += '"';
  return json;
}

const char* boolean(bool value) { return value ? "true" : "false"; }

const char* engine_name(Engine engine) { return engine == Engine::kAiCore ? "aicore" : "aicpu"; }

std::string describe(const Parameter& parameter) {
  return format(
      R"({"name":{},"type":{},"shorthand":{},"fallback":{},"positional":{},"optional":{}})",
      quoted(parameter.name), quoted(parameter.type), quoted(parameter.shorthand),
      quoted(parameter.fallback), boolean(parameter.is_positional), boolean(parameter.is_optional));
}

std::string describe(const StepInfo& step) {
  std::string ops;
  for (const char* name : step.ops) append_item(ops, quoted(name));
  std::string primitives;
  for (const char* name : step.primitives) append_item(primitives, quoted(name));
  return format(R"({"ops":[{}],"primitives":[{}],"engine":"{}","reason":{},"dtype":"{}",)"
                R"("shape":{},"bytes":{},"emitted":{}})",
                ops, primitives, engine_name(step.engine), quoted(step.reason), step.dtype,
                step.shape, step.bytes, boolean(step.is_emitted));
}

std::string describe(const Region& region) {
  return format(R"({"offset":{},"bytes":{},"firstStep":{},"lastStep":{},"scratch":{}})",
                region.offset, region.bytes, region.first_step, region.last_step,
                boolean(region.is_scratch));
}

std::string describe(const Tracer::Event& event) {
  return format(R"({"line":{},"step":{},"start":{},"duration":{}})", quoted(event.line),
                event.step ? describe(*event.step) : "null", event.start, event.duration);
}

template <class T>
std::string describe_all(const std::vector<T>& items) {
  std::string list;
  for (const T& item : items) append_item(list, describe(item));
  return format("[{}]", list);
}

}  // namespace

std::string describe_operator(const Platform& platform, const Operator& op) {
  const Signature signature = Signature::parse(op.signature);
  std::string parameters;
  for (const Parameter& each : signature.parameters) append_item(parameters, describe(each));

  std::string dtypes;
  std::string engines;
  for (const DType dtype : kEveryDType) {
    if (op.dtypes.contains(dtype)) append_item(dtypes, quoted(name_of(dtype)));
    if (const auto engine = engine_for(platform, op, dtype)) {
      append_item(engines, format(R"("{}":"{}")", dtype, engine_name(*engine)));
    }
  }
  return format(R"({"name":"{}","summary":{},"parameters":[{}],"returns":{},"dtypes":[{}],)"
                R"("engines":{{}},"maxUlp":{},"errorGrows":{},)"
                R"("function":{},"method":{},"inPlace":{},"view":{},"elementwise":{}})",
                op.name, quoted(op.summary), parameters, quoted(signature.returns), dtypes, engines,
                op.max_ulp, boolean(op.has(kErrorGrows)), boolean(op.has(kFunction)),
                boolean(op.has(kMethod)), boolean(op.has(kInPlace)), boolean(op.has(kView)),
                boolean(op.primitive != nullptr));
}

std::string declare_operators() {
  std::string list;
  for (const Operator* op : registry().operators()) {
    append_item(list, format(R"(["{}","{}{}{}"])", op->name, op->has(kFunction) ? "f" : "",
                             op->has(kMethod) ? "m" : "", op->has(kInPlace) ? "i" : ""));
  }
  return format("[{}]", list);
}

std::string describe_executor(const Executor& executor) {
  return format(R"({"steps":{},"regions":{},"explanation":{}})", describe_all(executor.steps()),
                describe_all(executor.regions()), quoted(executor.explain()));
}

std::string describe_events(const std::vector<Tracer::Event>& events) {
  return describe_all(events);
}

}  // namespace oplane::bindings
