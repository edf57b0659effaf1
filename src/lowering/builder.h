// The primitive (L0) operators. Each records nodes and returns a row-major temporary or a view.
// The planner fuses and elides them, so lower logically and never optimise a copy away by hand.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "executor/graph.h"
#include "lowering/operator.h"
#include "lowering/platform.h"
#include "lowering/term.h"

namespace oplane {

// What a routine reads and writes; see Node.
struct Wiring {
  List<View> feeds = {};
  List<View> inputs = {};
  List<View> outputs = {};
  bool updates_outputs = false;
};

// Lowers one call of one operator.
class Builder {
 public:
  Builder(Graph& graph, const Platform& platform, const Operator& op);

  // Lets messages name the call's arguments, which must outlive the builder's use.
  void name_after(const Arguments& arguments) { arguments_ = &arguments; }

  const Operator& op() const { return op_; }
  const Buffer& buffer_of(const View& view) const { return graph_.buffer_of(view); }
  // Whether it views a constant or an iota made for this call.
  bool is_literal(const View& view) const {
    return view.buffer >= first_buffer_ && buffer_of(view).kind != Buffer::Kind::kTemporary;
  }

  // Refuses a dtype that the operator or the platform does not take, and picks the engine for it.
  // `result` is the dtype that the caller asked for, where platforms route by it.
  void accept(std::string_view name, DType dtype, std::optional<DType> result = {});
  // The engine that the operator's own kernels must use.
  Engine engine() const { return route_.engine; }
  // For options or shapes that have no vector kernel. `reason` is static.
  void use_ai_cpu(const char* reason);
  // The same for a dtype that has none.
  void use_ai_cpu_unless(bool has_vector_kernel) {
    route_ = vector_route(route_, has_vector_kernel);
  }

  // Uninitialised.
  View temporary(DType dtype, const Dims& shape, Late late = {});
  // One whose size along `dim` is at most capacity[dim], and is set by the routine that writes it.
  View late_temporary(DType dtype, const Dims& capacity, size_t dim = 0);
  // Rank 0. Refuses a value that an integer dtype cannot hold, or that is complex for a real one.
  View constant(const Term& scalar, DType dtype);
  // A copy of row-major `elements`, such as a table made in phase 1.
  View constant(DType dtype, const Dims& shape, const void* elements);
  // uint32 row-major positions, at no cost in memory. Not for a routine's `inputs`.
  View iota(const Dims& shape) { return graph_.iota(shape); }
  // `value` is a scalar, or a tensor that broadcasts to the shape.
  View full(const Dims& shape, const Term& value, DType dtype, Late late = {});

  // These four return their argument, or a view of it, when they can. A scalar casts to a constant.
  View cast(const Term& value, DType dtype);
  // To the dtype that arithmetic is done in.
  View widen(const View& value) { return cast(value, compute_type_of(value.dtype)); }
  View contiguous(const View& value);
  // To a shape of the same size.
  View reshape(const View& value, const Dims& shape);
  View clone(const View& value);
  // `value` if it is all of a row-major temporary made for this call, and otherwise a clone.
  View owned(const View& value);

  // To one shape and one late dimension.
  std::vector<View> broadcast(List<View> values);
  // Gives the late views among `values` one length, to which they broadcast when the plan runs.
  void unify_lengths(std::vector<View>& values);
  // A copy of the late `value`, which broadcasts to a fixed `size` when the plan runs.
  View with_fixed_length(const View& value, int64_t size);

  // Broadcasts the operands, casts them to `dtype` and applies the primitive. Halves go through the
  // single-precision kernel and are rounded back. A condition becomes bool.
  View map(const Primitive& primitive, DType dtype, List<Term> operands);
  // The same, in the operands' common dtype.
  View map(const Primitive& primitive, List<Term> operands);

  // Records a routine, and returns its first output. Feeds are broadcast together.
  View routine(std::unique_ptr<const Routine> routine, const Wiring& wiring);

  // Broadcasts and casts `value` into a part of a temporary that this operator is assembling.
  void copy_into(const View& part, const Term& value);
  // The same into a tensor of the caller's, which `value` may overlap. `name` is for messages.
  void write(const char* name, const View& target, const View& value);

 private:
  View apply(const Primitive& primitive, const MapKernel& kernel, Label label,
             std::vector<View> feeds);
  void copy(const char* name, const View& target, const View& value);
  Label label(const char* name, bool is_mover) const;
  // As `unify_lengths` for one value, which takes the length of `target`.
  View stretched_to(const View& target, const View& value);
  // A temporary like the late `value`, but for its length.
  View with_length(const View& value, LengthId length, int64_t capacity);
  // The name of the first argument with that shape, in quotes, or "an operand".
  std::string operand_shaped(const Dims& shape) const;

  Graph& graph_;
  const Platform& platform_;
  const Operator& op_;
  const Arguments* arguments_ = nullptr;
  Route route_;
  // Buffers from this one on were made for this call.
  size_t first_buffer_;
  // Of late temporaries whose routine is still to come.
  std::vector<LengthId> unset_lengths_;
};

}  // namespace oplane
