#pragma once

#include <atomic>
#include <cstddef>
#include <functional>

namespace kindred::models {

// A budget of threads. Loops may nest: an inner one takes up whatever threads the outer one has no more use for.
class Workers {
 public:
  explicit Workers(std::size_t threads);  // 0 for all cores

  // Runs task(0) ... task(count - 1). After a failure no more are started, and the earliest task's error is thrown.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& task);

 private:
  bool borrow();

  std::atomic<int> idle_;
};

}  // namespace kindred::models
