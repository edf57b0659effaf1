#include "runtime/host_operators.h"

#include <cstring>

#include "core/error.h"
#include "lowering/arguments.h"
#include "lowering/builder.h"

namespace oplane {
namespace {

class HostRoutine final : public Routine {
 public:
  HostRoutine(const HostOperators& host, uint32_t ticket, size_t tensors)
      : host_(host), ticket_(ticket), tensors_(tensors) {}

  const char* name() const override { return "callback"; }
  bool can_fail_after_writing() const override { return true; }
  int64_t shared_bytes() const override {
    return static_cast<int64_t>(tensors_) * int64_t{sizeof(std::byte*)};
  }
  // Unknown, so taken to be high: a stream without threads may then yield after each call.
  int64_t cost_per_element() const override { return INT32_MAX; }

  void run(Frame& frame, size_t /*first*/, size_t /*last*/) const noexcept override {
    for (const BoundView& output : frame.outputs) {
      if (output.view->empty()) continue;
      std::memset(output.data, 0, static_cast<size_t>(output.view->bytes()));
    }
  }

  // Here rather than in a task, which could not fail and might go to any thread.
  void finish(Frame& frame) const override {
    auto* const addresses = reinterpret_cast<std::byte**>(frame.shared);
    std::byte** next = addresses;
    for (const BoundView& input : frame.inputs) *next++ = input.data;
    for (const BoundView& output : frame.outputs) *next++ = output.data;
    if (!host_.callback(ticket_, addresses)) fail(Status::kInvalidArgument, "its callback failed");
  }

 private:
  const HostOperators& host_;
  uint32_t ticket_;
  size_t tensors_;
};

Results make_results(Builder& builder, const std::vector<Scalar>& descriptions) {
  Results results;
  for (auto next = descriptions.begin(); next != descriptions.end();) {
    const auto dtype = static_cast<DType>(next++->integer());
    Dims shape = Dims::filled(static_cast<size_t>(next++->integer()), 0);
    for (int64_t& size : shape) size = next++->integer();
    results.push_back(builder.temporary(dtype, shape));
  }
  return results;
}

}  // namespace

struct HostOperators::Record : Operator {
  std::string label;
  const HostOperators* host;
};

HostOperators::HostOperators(Callback initial) : callback(initial) {}
HostOperators::~HostOperators() = default;

size_t HostOperators::intern(const std::string& name) {
  for (size_t index = 0; index < records_.size(); ++index) {
    if (records_[index]->label == name) return index;
  }
  auto record = std::make_unique<Record>();
  record->label = name;
  record->host = this;
  record->name = record->label.c_str();
  record->signature = "ticket: Int, results: Ints, inputs?: Tensor[] -> Tensor[]";
  record->lower = lower;
  records_.push_back(std::move(record));
  return records_.size() - 1;
}

const Operator& HostOperators::operator[](size_t index) const { return *records_[index]; }

// It never calls `accept`, so a platform's table cannot take it for a built-in of the same name.
Results HostOperators::lower(Builder& builder, const Arguments& arguments) {
  std::vector<View> inputs;
  if (arguments.has("inputs")) inputs = arguments.tensors("inputs");
  for (View& input : inputs) input = builder.contiguous(input);
  Results results = make_results(builder, arguments.scalars("results"));

  const HostOperators& host = *static_cast<const Record&>(builder.op()).host;
  const auto ticket = static_cast<uint32_t>(arguments.integer("ticket"));
  builder.use_ai_cpu("it is written in JavaScript");
  builder.routine(std::make_unique<HostRoutine>(host, ticket, inputs.size() + results.size()),
                  {.inputs = inputs, .outputs = results});
  return results;
}

}  // namespace oplane
