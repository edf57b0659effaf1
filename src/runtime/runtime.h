// Owns tensors, plans and workspaces for a host that knows them only by handle.
#pragma once

#include <memory>
#include <span>

#include "runtime/eager/eager.h"
#include "runtime/plans/backlog.h"
#include "runtime/plans/recording.h"

namespace oplane {

// A call that throws leaves no new handle behind. The handles it returns last until the next one.
class Runtime {
 public:
  using Handles = std::span<const Handle>;

  explicit Runtime(const Platform& platform) : platform_(platform) {}
  Runtime(const Runtime&) = delete;

  const Platform& platform() const { return platform_; }
  Tracer& tracer() { return tracer_; }
  Backlog& backlog() { return backlog_; }
  void use_workers(Workers& workers) { launcher_.workers = &workers; }
  Tensors& tensors() { return tensors_; }
  HandleTable<Plan>& plans() { return plans_; }
  HandleTable<Storage>& workspaces() { return workspaces_; }
  // Held by tensors and workspaces, and by plans on their behalf.
  uint64_t bytes() const { return storages_.bytes(); }

  // An uninitialised tensor for the host to fill, even while a plan is recorded.
  Handles allocate(DType dtype, Words shape);
  Handle allocate_workspace(int64_t bytes) { return workspaces_.add(storages_.allocate(bytes)); }

  // Runs the operator, or records it if a plan has begun.
  Handles call(const Operator& op, Words arguments);

  // Returns a placeholder for each input. The host releases all placeholders when the plan ends,
  // and until then neither begins nor runs another.
  Handles begin_plan(Words inputs);
  Handle finish_plan(Words results);
  void end_plan() noexcept { recording_.reset(); }

  // `workspace` is 0 to borrow one.
  Handles run(Handle plan, Handle workspace, Words inputs_and_outs);
  // The same, but it only joins the backlog.
  Handles enqueue(Handle plan, Handle workspace, Words inputs_and_outs);

 private:
  template <class Action>
  Handles answer(Words words, const Action& action);
  template <class Start>
  Handles launch(Handle plan, Handle workspace, Words inputs_and_outs, const Start& start);

  const Platform& platform_;
  // Before all that holds a storage, which returns to it when it is released.
  StoragePool storages_;
  Tensors tensors_;
  HandleTable<Plan> plans_;
  HandleTable<Storage> workspaces_;

  Tracer tracer_;
  Request request_;
  Reply reply_{tensors_, storages_};
  Launcher launcher_{reply_, tracer_};
  Eager eager_{platform_, launcher_, reply_, tracer_};
  std::unique_ptr<Recording> recording_;
  Backlog backlog_{tensors_, tracer_};
};

}  // namespace oplane
