#pragma once

#include <vector>

#include "runtime/launcher.h"
#include "runtime/request.h"

namespace oplane {

// An executor, with the tensors that it runs on unless it is given others.
class Plan {
 public:
  // `externals` are the first `inputs` tensors, which a run may replace, and then those captured.
  Plan(Executor executor, std::vector<Tensor> externals, size_t inputs)
      : executor_(std::move(executor)), externals_(std::move(externals)), inputs_(inputs) {}

  Executor& executor() { return executor_; }

  // Lets go of the planned inputs. Every run must then bring its own.
  void forget_inputs() {
    for (size_t i = 0; i < inputs_; ++i) externals_[i].storage = {};
  }

  // Checks and binds the memory of one run, and adds its results to `reply`. The request has all
  // the inputs or none, and then all the outs or none.
  void bind(const Request& request, Launcher& launcher, Reply& reply) const;

 private:
  void check_input(size_t index, const Tensor& input) const;
  void bind_out(size_t index, const Request::NamedTensor& out, Launcher& launcher,
                Reply& reply) const;

  Executor executor_;
  std::vector<Tensor> externals_;
  size_t inputs_;
};

}  // namespace oplane
