// Operators whose work the host does: those of op.define.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "lowering/operator.h"

namespace oplane {

// Their records. The host infers a call's results itself, and passes three arguments:
//   ticket    comes back in phase 2, to say which of the host's calls is meant
//   results   for each result, its dtype, its rank and its sizes
//   inputs    the tensors, if there are any
class HostOperators {
 public:
  // Does the work of a call, and returns whether it succeeded. The addresses are those of the
  // inputs and then the results. All are row-major, and the results hold zeros.
  using Callback = bool (*)(uint32_t ticket, std::byte* const* addresses);

  explicit HostOperators(Callback initial);
  HostOperators(const HostOperators&) = delete;
  ~HostOperators();

  // The index of the record with this name, which is made if it is new. A name is only a label, so
  // operators that share one share the record.
  size_t intern(const std::string& name);
  const Operator& operator[](size_t index) const;

  // It is called on whichever thread drives the run.
  Callback callback;

 private:
  struct Record;

  static Results lower(Builder& builder, const Arguments& arguments);

  std::vector<std::unique_ptr<Record>> records_;
};

}  // namespace oplane
