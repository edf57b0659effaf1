#pragma once

namespace oplane {

// Calls `action` when its scope ends, whether by a return or by an exception.
template <class Action>
class Finally {
 public:
  explicit Finally(Action action) : action_(action) {}
  Finally(const Finally&) = delete;
  ~Finally() { action_(); }

 private:
  Action action_;
};

}  // namespace oplane
