// Owns tensors, plans and workspaces for a host that knows them only by handle.
#pragma once

#include <algorithm>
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

  // `heap_limit` decides how much the cached calls may take.
  Runtime(const Platform& platform, size_t heap_limit)
      : platform_(platform),
        eager_(platform_, launcher_, reply_, tracer_, std::min(heap_limit / 8, kLargestBudget)) {}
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
  // All that is kept only to make later calls quicker.
  size_t cached_bytes() const;
  // Frees that, but for what a call is using. It may be called from within any allocation that the
  // runtime's own thread makes.
  void free_caches() noexcept;

  // An uninitialised tensor for the host to fill, even while a plan is recorded.
  Handles allocate(DType dtype, Words shape);
  Handle allocate_workspace(int64_t bytes);

  // Runs the operator, or records it if a plan has begun.
  Handles call(const Operator& op, Words arguments);

  // Returns a placeholder for each input. The host releases all placeholders when the plan ends,
  // and until then neither begins nor runs another.
  Handles begin_plan(Words inputs);
  Handle finish_plan(Words results);
  void end_plan() noexcept { recording_.reset(); }

  // 53 bits that tell tensors from those of other dtypes, shapes or strides.
  uint64_t hash_layouts(Words tensors) const;

  // `workspace` is 0 to borrow one.
  Handles run(Handle plan, Handle workspace, Words inputs_and_outs);
  // The same, but it only joins the backlog.
  Handles enqueue(Handle plan, Handle workspace, Words inputs_and_outs);

 private:
  static constexpr size_t kLargestBudget = 64 << 20;

  void read_request(Words words);
  void free_lists();
  // Null if there is no such plan, or if it is running or queued.
  Executor* idle_plan(Handle handle) const;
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
  Eager eager_;
  Plan* current_plan_ = nullptr;
  std::unique_ptr<Recording> recording_;
  Backlog backlog_{tensors_, tracer_};
};

}  // namespace oplane
