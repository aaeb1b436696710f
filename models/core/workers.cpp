#include "models/core/workers.hpp"

#include <algorithm>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace kindred::models {

Workers::Workers(std::size_t threads)
    : idle_(static_cast<int>(threads > 0 ? threads : std::max(1U, std::thread::hardware_concurrency())) - 1) {}

bool Workers::borrow() {
  int idle = idle_;
  while (idle > 0 && !idle_.compare_exchange_weak(idle, idle - 1)) {
  }
  return idle > 0;
}

void Workers::for_each(std::size_t count, const std::function<void(std::size_t)>& task) {
  std::atomic<std::size_t> next = 0;
  std::mutex guard;
  std::exception_ptr error;
  std::size_t failed = count;
  const auto run_next = [&] {
    const std::size_t index = next++;
    if (index >= count) return false;
    try {
      task(index);
    } catch (...) {
      next = count;
      const std::scoped_lock lock(guard);
      if (index < failed) error = std::current_exception();
      failed = std::min(failed, index);
    }
    return true;
  };

  std::vector<std::jthread> helpers;
  do {
    while (next + helpers.size() + 1 < count && borrow()) {
      helpers.emplace_back([&] {
        while (run_next()) {
        }
        ++idle_;
      });
    }
  } while (run_next());
  if (!helpers.empty()) {
    ++idle_;  // this thread only waits now
    helpers.clear();
    --idle_;
  }
  if (error) std::rethrow_exception(error);
}

}  // namespace kindred::models
