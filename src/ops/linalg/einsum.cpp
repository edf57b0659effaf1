// Sums of products over labelled dimensions, as a series of matrix products.
#include <bit>

#include "kernels/linalg/matmul.h"
#include "lowering/delivery.h"
#include "lowering/text.h"
#include "ops/linalg/dense.h"
#include "ops/linalg/lowerings.h"
#include "ops/linalg/matmul.h"
#include "ops/reduce/reduce.h"

namespace oplane::ops {
namespace {

// The letters are labels 0 to 51 in the order of their codes, and an ellipsis has those after them.
constexpr int64_t kLetters = 52;
// Choosing an order takes time with the cube of this.
constexpr size_t kMostOperands = 64;
// Every order is tried for so many operands.
constexpr size_t kMostSearched = 6;

using LabelSet = uint64_t;

LabelSet set_of(const Dims& labels) {
  LabelSet set = 0;
  for (const int64_t label : labels) set |= LabelSet{1} << label;
  return set;
}

bool has(LabelSet set, int64_t label) { return (set >> label & 1) != 0; }

using Groups = std::array<LabelSet, 3>;

// The labels of each group in turn, ascending.
Dims in_order(const Groups& groups) {
  Dims labels;
  for (LabelSet group : groups) {
    for (; group != 0; group &= group - 1) labels.push_back(std::countr_zero(group));
  }
  return labels;
}

struct Labelled {
  // With its dimensions in the order of `wanted`, which may have other labels too.
  View arranged(const Dims& wanted) const {
    Dims order;
    for (const int64_t label : wanted) {
      if (labels.contains(label))
        order.push_back(std::ranges::find(labels, label) - labels.begin());
    }
    return view.permute(order);
  }

  View view;
  Dims labels;
};

class Contraction {
 public:
  Contraction(Builder& b, const Arguments& args, DType dtype)
      : b_(b), dtype_(delivered_dtype(args, dtype)), wide_(accumulator_for(dtype, dtype_)) {
    sizes_.fill(1);
    b.use_ai_cpu_unless(kernels::has_vector_matmul(wide_));
  }

  // Takes the diagonal of a repeated label. A size of 1 broadcasts, and so is dropped.
  void add(View view, Dims labels) {
    for (size_t dim = labels.size(); dim-- > 0;) {
      const int64_t label = labels[dim];
      const auto first = static_cast<size_t>(std::ranges::find(labels, label) - labels.begin());
      const int64_t size = view.shape[dim];
      int64_t& known = sizes_[static_cast<size_t>(label)];
      if (size != view.shape[first] || (size != 1 && known != 1 && size != known)) {
        fail(Status::kShapeMismatch,
             "'operands[{}]' has size {} in dimension {}; expected {}, as its label has elsewhere",
             operands_.size(), size, dim, size != view.shape[first] ? view.shape[first] : known);
      }
      if (size != 1) known = size;
      if (size != 1 && first == dim) continue;
      view.strides[first] += first == dim ? 0 : view.strides[dim];
      view.shape.erase(dim);
      view.strides.erase(dim);
      labels.erase(dim);
    }
    operands_.push_back({view, labels});
  }

  Results result(const Dims& labels) {
    wanted_ = set_of(labels);
    while (operands_.size() > 1) multiply_best_pair();
    const View last = summed(operands_[0], wanted_).arranged(labels);
    return {b_.cast(b_.reshape(last, shape_of(labels)), dtype_)};
  }

 private:
  Dims shape_of(Dims labels) const {
    for (int64_t& label : labels) label = sizes_[static_cast<size_t>(label)];
    return labels;
  }

  double size_of(LabelSet set) const {
    double size = 1;
    for (; set != 0; set &= set - 1)
      size *= static_cast<double>(sizes_[static_cast<size_t>(std::countr_zero(set))]);
    return size;
  }

  Labelled summed(Labelled x, LabelSet kept) const {
    Dims dims;
    for (size_t dim = x.labels.size(); dim-- > 0;) {
      if (has(kept, x.labels[dim])) continue;
      dims.push_back(static_cast<int64_t>(dim));
      x.labels.erase(dim);
    }
    if (!dims.empty())
      x.view = b_.cast(without_dims(sum(b_, b_.cast(x.view, wide_), dims), dims), wide_);
    return x;
  }

  // As a tensor with one dimension for each group of labels.
  View grouped(const Labelled& x, const Groups& groups) const {
    Dims shape;
    for (const LabelSet group : groups) shape.push_back(static_cast<int64_t>(size_of(group)));
    return b_.reshape(x.arranged(in_order(groups)), shape);
  }

  struct Choice {
    size_t first;
    size_t second;
    // The labels that are still needed once the two have been multiplied.
    LabelSet needed;
    double cost;
  };

  // The pair of these operands that starts the order with the fewest multiplications. Among too
  // many to search, it is the cheapest pair whose product does not grow.
  Choice best_pair(std::span<const LabelSet> sets) const {
    constexpr double kLastResort = 0x1p200;
    Choice best = {};
    for (size_t j = 1; j < sets.size(); ++j) {
      for (size_t i = 0; i < j; ++i) {
        std::array<LabelSet, kMostOperands> rest;
        size_t count = 0;
        LabelSet needed = wanted_;
        for (size_t k = 0; k < sets.size(); ++k) {
          if (k != i && k != j) needed |= rest[count++] = sets[k];
        }
        const LabelSet product = rest[count++] = (sets[i] | sets[j]) & needed;
        double cost = size_of(product | (sets[i] & sets[j]));
        if (std::popcount(product) > int{kMaxRank}) cost *= kLastResort * kLastResort;
        if (sets.size() <= kMostSearched) {
          cost += best_pair({rest.data(), count}).cost;
        } else if (size_of(product) > std::max(size_of(sets[i]), size_of(sets[j]))) {
          cost *= kLastResort;
        }
        if (j == 1 || cost < best.cost) best = {i, j, needed, cost};
      }
    }
    return best;
  }

  void multiply_best_pair() {
    std::array<LabelSet, kMostOperands> sets;
    for (size_t k = 0; k < operands_.size(); ++k) sets[k] = set_of(operands_[k].labels);
    const auto [i, j, needed, cost] = best_pair({sets.data(), operands_.size()});
    const Labelled x = summed(operands_[i], needed | sets[j]);
    const Labelled y = summed(operands_[j], needed | sets[i]);
    operands_[i] = multiplied(x, y, needed);
    operands_.erase(operands_.begin() + static_cast<ptrdiff_t>(j));
  }

  Labelled multiplied(const Labelled& x, const Labelled& y, LabelSet needed) const {
    const LabelSet shared = set_of(x.labels) & set_of(y.labels);
    const LabelSet batch = shared & needed;
    const LabelSet inner = shared & ~needed;
    const LabelSet rows = set_of(x.labels) & ~shared;
    const LabelSet columns = set_of(y.labels) & ~shared;
    const Value left(b_, grouped(x, {batch, rows, inner}));
    const Value right(b_, grouped(y, {batch, inner, columns}));
    View result;
    if (inner == 0) {
      result = left.to(wide_) * right.to(wide_);
    } else if (rows == 0 && columns == 0) {
      result = b_.cast(dot_rows(b_, left.to(wide_), transposed(right.to(wide_))), wide_);
    } else {
      result = multiply_matrices(b_, left, right, wide_);
    }
    const Dims labels = in_order({batch, rows, columns});
    return {b_.reshape(result, shape_of(labels)), labels};
  }

  Builder& b_;
  DType dtype_;
  DType wide_;
  std::array<int64_t, 64> sizes_;
  std::vector<Labelled> operands_;
  LabelSet wanted_ = 0;
};

// The labels of one term of an equation, in which an ellipsis stands for `rank` less the letters.
Dims labels_of(std::string_view term, size_t rank, bool rank_is_of_ellipsis = false) {
  Dims labels;
  std::optional<size_t> ellipsis;
  for (; !term.empty(); term.remove_prefix(1)) {
    const char letter = term[0];
    if (term.starts_with("...") && !ellipsis) {
      ellipsis = labels.size();
      term.remove_prefix(2);
    } else if ((letter | 32) >= 'a' && (letter | 32) <= 'z') {
      labels.push_back(letter >= 'a' ? letter - 'a' + 26 : letter - 'A');
    } else if (letter != ' ') {
      fail(Status::kInvalidArgument,
           "'equation' has '{}'; expected letters and at most one '...' in a term", abridged(term));
    }
  }
  if (rank_is_of_ellipsis) rank += labels.size();
  // Ellipses line up at their ends.
  for (int64_t label = 63; ellipsis && labels.size() < rank; --label)
    labels.insert(*ellipsis, label);
  return labels;
}

// Sums over pairs of dimensions, and keeps the others of `left` and then those of `right`.
Results contracted(Builder& b, const Arguments& args, const View& left, const View& right,
                   const Dims& of_left, const Dims& of_right) {
  Dims labels;
  Dims kept;
  for (int64_t dim = 0; dim < static_cast<int64_t>(left.rank()); ++dim) {
    if (!of_left.contains(dim)) kept.push_back(dim);
  }
  for (int64_t dim = 0; dim < static_cast<int64_t>(right.rank()); ++dim) {
    const auto pair = static_cast<size_t>(std::ranges::find(of_right, dim) - of_right.begin());
    labels.push_back(pair < of_right.size() ? of_left[pair] : dim + int64_t{kMaxRank});
    if (pair == of_right.size()) kept.push_back(labels.back());
  }
  Contraction contraction(b, args, left.dtype);
  contraction.add(left, Dims::ascending(left.rank()));
  contraction.add(right, labels);
  return contraction.result(kept);
}

}  // namespace

Results einsum(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  const std::vector<View>& operands = args.tensors("operands");
  const std::string_view equation = args.text("equation");
  const size_t arrow = std::min(equation.find("->"), equation.size());
  std::string_view terms = equation.substr(0, arrow);
  const auto count = static_cast<size_t>(std::ranges::count(terms, ',') + 1);
  if (count != operands.size() || count > kMostOperands) {
    fail(Status::kInvalidArgument,
         "'equation' has {} terms for {} operands; expected one each, and at most {}", count,
         operands.size(), kMostOperands);
  }
  Contraction contraction(b, args, dtype);
  LabelSet seen = 0;
  LabelSet repeated = 0;
  for (const View& each : operands) {
    const std::string_view term = take_until(terms, ',');
    const Dims labels = labels_of(term, each.rank());
    if (labels.size() != each.rank()) {
      fail(Status::kShapeMismatch,
           "'equation' has the term '{}' for shape {}; expected a label for each dimension",
           abridged(term), each.shape);
    }
    for (const int64_t label : labels) {
      repeated |= seen & set_of({label});
      seen |= set_of({label});
    }
    contraction.add(b.cast(each, dtype), labels);
  }

  const LabelSet letters = (LabelSet{1} << kLetters) - 1;
  if (arrow == equation.size())
    return contraction.result(in_order({seen & ~letters, seen & ~repeated & letters, 0}));
  const std::string_view output(equation.data() + arrow + 2, equation.size() - arrow - 2);
  const Dims labels = labels_of(output, static_cast<size_t>(std::popcount(seen & ~letters)), true);
  if ((set_of(labels) & ~seen) != 0 ||
      static_cast<size_t>(std::popcount(set_of(labels))) != labels.size()) {
    fail(Status::kInvalidArgument,
         "'equation' has the output '{}'; expected labels of the operands, once each",
         abridged(output));
  }
  return contraction.result(labels);
}

Results tensordot(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  const View left = b.cast(args.operand("a"), dtype);
  const View right = b.cast(args.operand("b"), dtype);
  const std::vector<Scalar>& dims = args.scalars("dims");
  const bool is_listed = args.is_list("dims");
  const auto ranks =
      std::array{static_cast<int64_t>(left.rank()), static_cast<int64_t>(right.rank())};
  const int64_t count =
      is_listed ? std::ssize(dims) / 2 : args.integer("dims", 0, std::min(ranks[0], ranks[1]));
  if (is_listed && dims.size() % 2 != 0) {
    fail(Status::kInvalidArgument, "'dims' has {} values; expected two lists of one length",
         dims.size());
  }
  Dims of_left;
  Dims of_right;
  for (int64_t i = 0; i < count; ++i) {
    of_left.push_back(is_listed
                          ? wrap_position("dims", dims[static_cast<size_t>(i)].integer(), ranks[0])
                          : i - count);
    of_right.push_back(
        is_listed ? wrap_position("dims", dims[static_cast<size_t>(count + i)].integer(), ranks[1])
                  : i);
  }
  of_left = wrap_dims(of_left, left.rank());
  of_right = wrap_dims(of_right, right.rank());
  for (size_t i = 0; i < of_left.size(); ++i) {
    if (!can_broadcast({left.shape[static_cast<size_t>(of_left[i])]},
                       {right.shape[static_cast<size_t>(of_right[i])]})) {
      refuse_shapes(args, "a", "b", "equal sizes along 'dims'");
    }
  }
  return contracted(b, args, left, right, of_left, of_right);
}

Results inner(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  const View left = b.cast(args.operand("input"), dtype);
  const View right = b.cast(args.operand("other"), dtype);
  if (left.rank() == 0 || right.rank() == 0) return contracted(b, args, left, right, {}, {});
  if (left.shape.back() != right.shape.back())
    refuse_shapes(args, "input", "other", "equal last sizes");
  return contracted(b, args, left, right, wrap_dims({-1}, left.rank()),
                    wrap_dims({-1}, right.rank()));
}

}  // namespace oplane::ops
