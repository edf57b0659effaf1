// What operators lower to: nodes that read and write views of buffers, with the meaning of running
// them one after another. The planner then fuses, drops and places them.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/view.h"
#include "executor/routine.h"
#include "kernels/kernel.h"

namespace oplane {

struct Buffer {
  enum class Kind : uint8_t {
    kExternal,   // The caller's memory. Offsets count from the address bound to `slot`.
    kTemporary,  // In the workspace, or nowhere once it is fused away.
    kConstant,   // Filled in phase 1, and owned by the graph.
    kIota,       // The uint32 values 0, 1, 2, ..., made on demand. Only feeds read it.
  };

  Kind kind;
  // The bytes that views of it may reach.
  ByteRange extent;
  size_t slot = 0;
  std::vector<std::byte> contents;
};

// How a node shows in a plan. The strings are static.
struct Label {
  // The public operator, or for a mover its kind, such as "cast".
  const char* name = "";
  // The public operator that was called; errors in phase 2 carry this name.
  const char* caller = "";
  Engine engine = Engine::kAiCore;
  const char* reason = "";
  // Casts and copies are movers. They decide a step's engine only when it has nothing else.
  bool is_mover = false;
  // Tells the nodes of one call from those of another.
  size_t call = 0;
};

// A routine, or else an elementwise node: one output with the shape of its feeds, computed by
// `primitive`, or copied from its one feed if that is null. No output overlaps what its node reads.
struct Node {
  Label label;
  const Primitive* primitive = nullptr;
  std::shared_ptr<const Routine> routine;
  // Read element by element in logical order, so that what computes them can be fused in. All have
  // one shape and one late dimension, which for a routine follows only dimensions of size 1.
  std::vector<View> feeds;
  // Read by a routine in any order, from memory.
  std::vector<View> inputs;
  // A routine's outputs are whole, row-major temporaries, until the planner moves them.
  std::vector<View> outputs;
  // The routine changes its outputs, which earlier nodes have filled.
  bool updates_outputs = false;
  // The late length that the routine finds. Without one it may be dropped if its outputs are empty.
  std::optional<LengthId> sets_length;

  // Of what it computes.
  const char* name() const {
    if (routine) return routine->name();
    return primitive != nullptr ? primitive->name : "copy";
  }
  // Of an elementwise node with a primitive: the one for its dtypes. Only a first feed may be a
  // condition, so the last has the compute type.
  const MapKernel& kernel() const { return *primitive->find(feeds.back().dtype, outputs[0].dtype); }
  bool can_fail_after_writing() const { return routine && routine->can_fail_after_writing(); }
};

template <class AnyNode, class Visit>
void for_each_view(AnyNode& node, Visit visit) {
  for (auto* views : {&node.feeds, &node.inputs, &node.outputs}) {
    for (auto& view : *views) visit(view);
  }
}

class Graph {
 public:
  // A tensor in the next slot, whose address will be that of its first element. `layout` is
  // relative to a storage of `storage_bytes`; the view returned is relative to the slot.
  View external(const View& layout, int64_t storage_bytes);
  // Row-major. Nodes must write each element before it is read.
  View temporary(DType dtype, const Dims& shape, Late late = {});
  // A row-major copy of `elements`.
  View constant(DType dtype, const Dims& shape, const std::byte* elements);
  // uint32, where each element is its own row-major position.
  View iota(const Dims& shape);
  LengthId new_length() { return lengths_++; }

  void add(Node node);

  // For undoing an operator whose lowering failed half way.
  size_t mark() const { return nodes_.size(); }
  void roll_back(size_t mark) { nodes_.resize(mark); }

  const std::vector<Node>& nodes() const { return nodes_; }
  const std::vector<Buffer>& buffers() const { return buffers_; }
  const Buffer& buffer_of(const View& view) const { return buffers_[view.buffer]; }
  std::byte* contents_of(const View& constant) { return buffers_[constant.buffer].contents.data(); }
  size_t slots() const { return slots_; }
  size_t lengths() const { return lengths_; }

 private:
  View allocate(Buffer::Kind kind, View view);

  std::vector<Buffer> buffers_;
  std::vector<Node> nodes_;
  size_t slots_ = 0;
  LengthId lengths_ = 0;
};

}  // namespace oplane
