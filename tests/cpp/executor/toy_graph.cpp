#include "executor/toy_graph.h"

#include <algorithm>
#include <cstring>

#include "core/storage.h"

namespace oplane::test {
namespace {

constexpr size_t kWord = sizeof(uint32_t);

uint32_t word_at(const std::byte* address) {
  uint32_t word = 0;
  std::memcpy(&word, address, kWord);
  return word;
}

void set_word(std::byte* address, uint32_t word) { std::memcpy(address, &word, kWord); }

void step_kernel(size_t n, const Source* in, std::byte* out) noexcept {
  for (size_t at = 0; at < n * kWord; at += kWord)
    set_word(out + at, 3 * word_at(in[0].at(at)) + 1);
}

void mix_kernel(size_t n, const Source* in, std::byte* out) noexcept {
  // A repeated source must hold its value in every lane, so this reads them all.
  for (size_t i = 0; i < n; ++i) {
    const size_t batch = i / kBatch * kBatch * kWord;
    const size_t lane = i % kBatch * kWord;
    set_word(out + i * kWord,
             31 * word_at(in[0].at(batch) + lane) + word_at(in[1].at(batch) + lane));
  }
}

constexpr MapKernel kStepKernels[] = {
    {DType::kUInt32, DType::kUInt32, 1, false, nullptr, step_kernel}};
constexpr MapKernel kMixKernels[] = {
    {DType::kUInt32, DType::kUInt32, 2, false, nullptr, mix_kernel}};
constexpr Primitive kStep = {"step", kStepKernels};
constexpr Primitive kMix = {"mix", kMixKernels};

class Scan final : public Routine {
 public:
  explicit Scan(bool selects) : selects_(selects) {}

  const char* name() const override { return "scan"; }

  void run(Frame& frame, size_t /*first*/, size_t /*last*/) const noexcept override {
    auto* const out = frame.outputs[0].as<uint32_t>();
    size_t written = 0;
    uint32_t total = 0;
    for (size_t start = 0; start < frame.feed_size;) {
      const size_t count = std::min({frame.feed_size - start, frame.read_limit, 7 + start});
      const std::byte* const values = frame.read(start, count)[0];
      for (size_t i = 0; i < count; ++i) {
        const uint32_t value = word_at(values + i * kWord);
        total += value;
        if (!selects_ || value % 2 == 1) out[written++] = selects_ ? value : total;
      }
      start += count;
    }
    if (selects_) frame.set_length(written);
  }

 private:
  bool selects_;
};

class Interpreter {
 public:
  Interpreter(const Graph& graph, const std::vector<std::byte*>& addresses)
      : lengths_(graph.lengths()) {
    for (const Buffer& buffer : graph.buffers()) {
      Words& words = memory_.emplace_back(static_cast<size_t>(buffer.extent.end) / kWord + 1);
      for (size_t i = 0; i < words.size(); ++i) words[i] = static_cast<uint32_t>(i);
      auto* const own = reinterpret_cast<std::byte*>(words.data());
      std::ranges::copy(buffer.contents, own);
      bases_.push_back(buffer.kind == Buffer::Kind::kExternal ? addresses[buffer.slot] : own);
    }
  }

  Words read(const View& view) const {
    Words words;
    for (const std::byte* element : elements(view)) words.push_back(word_at(element));
    return words;
  }

  void run(const Node& node) {
    Words words = read(node.feeds[0]);
    if (node.sets_length) {
      std::erase_if(words, [](uint32_t word) { return word % 2 == 0; });
      lengths_[*node.sets_length] = static_cast<int64_t>(words.size());
    }
    const Words other = read(node.feeds.back());
    const std::vector<std::byte*> targets = elements(node.outputs[0]);
    for (size_t i = 0; i < targets.size(); ++i) {
      if (node.primitive == &kStep) words[i] = 3 * words[i] + 1;
      if (node.primitive == &kMix) words[i] = 31 * words[i] + other[i];
      if (node.routine && !node.sets_length && i > 0) words[i] += words[i - 1];
      set_word(targets[i], words[i]);
    }
  }

 private:
  std::vector<std::byte*> elements(View view) const {
    if (view.late) view.shape[view.late.dim] = lengths_[view.late.length];
    std::vector<std::byte*> found = {bases_[view.buffer] + view.offset};
    for (size_t dim = 0; dim < view.rank(); ++dim) {
      std::vector<std::byte*> finer;
      const int64_t stride = view.strides[dim] * view.width();
      for (std::byte* first : found) {
        for (int64_t i = 0; i < view.shape[dim]; ++i) finer.push_back(first + i * stride);
      }
      found = std::move(finer);
    }
    return found;
  }

  std::vector<Words> memory_;
  std::vector<std::byte*> bases_;
  std::vector<int64_t> lengths_;
};

Node node_named(const char* name, std::vector<View> feeds, const View& output) {
  Node node;
  node.label.name = name;
  node.feeds = std::move(feeds);
  node.outputs = {output};
  return node;
}

}  // namespace

View ToyGraph::input(const Dims& shape) {
  const View layout = View::dense(DType::kUInt32, shape);
  return graph.external(layout, layout.bytes());
}

View ToyGraph::scalar(uint32_t value) {
  return graph.constant(DType::kUInt32, {}, reinterpret_cast<const std::byte*>(&value));
}

View ToyGraph::map(const Primitive* primitive, std::vector<View> feeds) {
  const Dims shape = broadcast_shapes(feeds.front().shape, feeds.back().shape);
  for (View& feed : feeds) feed = feed.expand(shape);
  const Late late = feeds.front().late;
  feeds.back().late = late;
  const View result = graph.temporary(DType::kUInt32, shape, late);
  Node node = node_named(primitive != nullptr ? primitive->name : "copy", std::move(feeds), result);
  node.primitive = primitive;
  node.label.is_mover = primitive == nullptr;
  graph.add(std::move(node));
  return result;
}

View ToyGraph::step(const View& a) { return map(&kStep, {a}); }
View ToyGraph::mix(const View& a, const View& b) { return map(&kMix, {a, b}); }
View ToyGraph::copy(const View& a) { return map(nullptr, {a}); }

void ToyGraph::write(const View& target, const View& value) {
  Node node = node_named("write", {copy(value).expand(target.shape)}, target);
  node.label.is_mover = true;
  graph.add(std::move(node));
}

View ToyGraph::running_total(const View& a) {
  const View result = graph.temporary(DType::kUInt32, a.shape, a.late);
  Node node = node_named("runningTotal", {a}, result);
  node.routine = std::make_shared<Scan>(false);
  graph.add(std::move(node));
  return result;
}

View ToyGraph::odd_values(const View& a) {
  const LengthId length = graph.new_length();
  const View result = graph.temporary(DType::kUInt32, {a.size()}, {0, length});
  Node node = node_named("oddValues", {a}, result);
  node.routine = std::make_shared<Scan>(true);
  node.sets_length = length;
  graph.add(std::move(node));
  return result;
}

std::vector<Words> interpret(const Graph& graph, const std::vector<View>& results,
                             const std::vector<std::byte*>& addresses) {
  Interpreter interpreter(graph, addresses);
  for (const Node& node : graph.nodes()) interpreter.run(node);
  std::vector<Words> found;
  found.reserve(results.size());
  for (const View& result : results) found.push_back(interpreter.read(result));
  return found;
}

std::vector<Words> execute(Executor& executor, std::vector<std::byte*> addresses, Workers* workers,
                           int64_t slice) {
  std::vector<Words> results(executor.result_count());
  for (size_t i = 0; i < results.size(); ++i) {
    results[i].resize(static_cast<size_t>(executor.result(i).size()));
    addresses.push_back(reinterpret_cast<std::byte*>(results[i].data()));
  }
  const Storage workspace(executor.workspace_size());
  Launch launch;
  launch.addresses = addresses;
  launch.workspace = workspace.data();
  launch.workspace_bytes = workspace.size();
  launch.workers = workers;
  executor.begin(launch);
  while (!executor.advance(slice)) {
  }
  for (size_t i = 0; i < results.size(); ++i) {
    results[i].resize(static_cast<size_t>(executor.actual(executor.result(i)).size()));
  }
  return results;
}

}  // namespace oplane::test
