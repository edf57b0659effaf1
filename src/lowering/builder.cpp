#include "lowering/builder.h"

#include <algorithm>

#include "core/error.h"
#include "core/overlap.h"
#include "kernels/elementwise/cast.h"
#include "lowering/kernel_lookup.h"

namespace oplane {

Builder::Builder(Graph& graph, const Platform& platform, const Operator& op)
    : graph_(graph),
      platform_(platform),
      op_(op),
      route_(mover_route(platform)),
      first_buffer_(graph.buffers().size()) {}

void Builder::accept(std::string_view name, DType dtype, std::optional<DType> result) {
  if (const std::optional<Route> route = route_for(platform_, op_, dtype, result)) {
    route_ = *route;
    return;
  }
  DTypeSet accepted;
  for (const DType other : kEveryDType) {
    if (route_for(platform_, op_, other, result)) accepted = accepted | DTypeSet{other};
  }
  if (accepted.empty() && result) {
    fail(Status::kUnsupportedDType, "the result is {}; expected another dtype on {}", *result,
         name_of(platform_));
  }
  fail(Status::kUnsupportedDType,
       op_.dtypes.contains(dtype) ? "'{}' is {}; expected {} on {}" : "'{}' is {}; expected {}",
       name, dtype, accepted, name_of(platform_));
}

void Builder::use_ai_cpu(const char* reason) {
  if (route_.engine == Engine::kAiCore) route_ = {Engine::kAiCpu, reason};
}

Label Builder::label(const char* name, bool is_mover) const {
  const Route route = is_mover ? mover_route(platform_) : route_;
  return {name, op_.name, route.engine, route.reason, is_mover, first_buffer_};
}

View Builder::temporary(DType dtype, const Dims& shape, Late late) {
  return graph_.temporary(dtype, shape, late);
}

View Builder::late_temporary(DType dtype, const Dims& capacity, size_t dim) {
  unset_lengths_.push_back(graph_.new_length());
  return temporary(dtype, capacity, {dim, unset_lengths_.back()});
}

View Builder::constant(const Term& scalar, DType dtype) {
  return scalar.to_constant(graph_, dtype, dtype);
}

View Builder::constant(DType dtype, const Dims& shape, const void* elements) {
  return graph_.constant(dtype, shape, static_cast<const std::byte*>(elements));
}

View Builder::full(const Dims& shape, const Term& value, DType dtype, Late late) {
  const View element = cast(value, dtype);
  const View result = temporary(dtype, shape, late);
  copy("fill", result, element);
  return result;
}

View Builder::apply(const Primitive& primitive, const MapKernel& kernel, Label label,
                    std::vector<View> feeds) {
  const Route route = vector_route({label.engine, label.reason}, kernel.ai_core != nullptr);
  const View result = temporary(kernel.result, feeds[0].shape, feeds[0].late);
  Node node;
  node.label = label;
  node.label.engine = route.engine;
  node.label.reason = route.reason;
  node.primitive = &primitive;
  node.feeds = std::move(feeds);
  node.outputs.push_back(result);
  graph_.add(std::move(node));
  return result;
}

View Builder::cast(const Term& value, DType dtype) {
  if (value.view == nullptr) return constant(value, dtype);
  View result = *value.view;
  while (result.dtype != dtype) {
    const kernels::Hop hop = kernels::cast_towards(result.dtype, dtype);
    result = apply(*hop.primitive, *hop.kernel, label("cast", true), {result});
  }
  return result;
}

void Builder::copy(const char* name, const View& target, const View& value) {
  const std::vector<View> both = broadcast({target, stretched_to(target, value)});
  if (both[0].shape != target.shape || both[0].late != target.late) {
    fail(Status::kShapeMismatch, "{} has shape {}; expected one that broadcasts to {}",
         operand_shaped(value.shape), value.shape, target.shape);
  }
  Node node;
  node.label = label(name, true);
  node.feeds.push_back(cast(both[1], target.dtype));
  node.outputs.push_back(both[0]);
  graph_.add(std::move(node));
}

View Builder::clone(const View& value) {
  const View result = temporary(value.dtype, value.shape, value.late);
  copy("contiguous", result, value);
  return result;
}

View Builder::contiguous(const View& value) {
  const bool is_in_memory = buffer_of(value).kind != Buffer::Kind::kIota;
  return is_in_memory && value.is_contiguous() ? value : clone(value);
}

View Builder::reshape(const View& value, const Dims& shape) {
  const std::optional<View> view = value.reshape(shape);
  return view ? *view : *clone(value).reshape(shape);
}

View Builder::owned(const View& value) {
  const Buffer& buffer = buffer_of(value);
  const bool is_own = value.buffer >= first_buffer_ && buffer.kind == Buffer::Kind::kTemporary;
  if (!is_own || !value.is_contiguous() || value.bytes() != buffer.extent.end) return clone(value);
  return View::dense(value.dtype, value.shape, value.buffer, value.late);
}

View Builder::map(const Primitive& primitive, DType dtype, List<Term> operands) {
  const MapKernel* kernel = find_kernel(primitive, dtype);
  if (kernel == nullptr) {
    fail(Status::kUnsupportedDType, "the operands are {}; expected another dtype", dtype);
  }
  if (operands.size() != kernel->arity) {
    fail(Status::kInvalidArgument, "the primitive {} got {} operands; expected {}", primitive.name,
         operands.size(), kernel->arity);
  }
  const auto is_condition = [&](size_t i) { return i == 0 && kernel->first_is_condition; };
  const DType scalar_precision = op_.has(kWideScalars) ? kernel->compute : dtype;

  std::vector<View> feeds;
  for (size_t i = 0; i < operands.size(); ++i) {
    const Term& term = operands[i];
    if (term.view != nullptr) {
      feeds.push_back(*term.view);
    } else if (is_condition(i)) {
      feeds.push_back(constant(term, DType::kBool));
    } else {
      feeds.push_back(term.to_constant(graph_, scalar_precision, kernel->compute));
    }
  }
  // Casting after broadcasting gives every node one shape, so that they all fuse.
  feeds = broadcast(feeds);
  for (size_t i = 0; i < operands.size(); ++i) {
    if (operands[i].view == nullptr) continue;
    const DType precision = operands[i].view->rank() == 0 ? scalar_precision : dtype;
    feeds[i] = is_condition(i) ? cast(feeds[i], DType::kBool)
                               : cast(cast(feeds[i], precision), kernel->compute);
  }
  return cast(apply(primitive, *kernel, label(op_.name, false), std::move(feeds)),
              result_of(*kernel, dtype));
}

View Builder::map(const Primitive& primitive, List<Term> operands) {
  return map(primitive, result_type(operands), operands);
}

View Builder::routine(std::unique_ptr<const Routine> routine, const Wiring& wiring) {
  Node node;
  node.label = label(op_.name, false);
  node.routine = std::move(routine);
  node.feeds = broadcast(wiring.feeds);
  for (const View& feed : node.feeds) {
    if (feed.late && feed.shape.product(0, feed.late.dim) != 1) {
      feed.require_known_size(feed.late.dim);
    }
  }
  for (const View& input : wiring.inputs) {
    node.inputs.push_back(buffer_of(input).kind == Buffer::Kind::kIota ? clone(input) : input);
  }
  for (const View& output : wiring.outputs) {
    node.outputs.push_back(output);
    if (output.late && std::erase(unset_lengths_, output.late.length) != 0) {
      node.sets_length = output.late.length;
    }
  }
  node.updates_outputs = wiring.updates_outputs;
  graph_.add(std::move(node));
  return wiring.outputs.front();
}

void Builder::copy_into(const View& part, const Term& value) {
  const View source = value.view != nullptr ? *value.view : constant(value, part.dtype);
  copy(op_.name, part, may_overlap(part, source) ? clone(source) : source);
}

void Builder::write(const char* name, const View& target, const View& value) {
  if (!op_.has(kWritesOneValue) && overlaps_itself(target)) {
    fail(Status::kOverlap,
         "'{}' has shape {} and strides {}, so its elements share memory; expected distinct ones",
         name, target.shape, target.strides);
  }
  const View source = cast(value, target.dtype);
  const bool may_alias =
      source.buffer == target.buffer || buffer_of(source).kind == Buffer::Kind::kExternal;
  copy("viewCopy", target, may_alias ? clone(source) : source);
}

}  // namespace oplane
