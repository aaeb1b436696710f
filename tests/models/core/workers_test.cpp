#include "models/core/workers.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <semaphore>
#include <stdexcept>
#include <vector>

namespace kindred::models {
namespace {

// Whether the two tasks of a loop run at the same time.
bool tasks_meet(Workers& workers) {
  std::binary_semaphore arrived(0);
  bool met = false;
  workers.for_each(2, [&](std::size_t task) {
    if (task == 0) met = arrived.try_acquire_for(std::chrono::seconds(20));
    if (task == 1) arrived.release();
  });
  return met;
}

TEST_CASE("Nested loops run every task once") {
  for (const std::size_t threads : {0, 1, 2, 7}) {
    Workers workers(threads);
    std::vector<std::atomic<int>> runs(500);
    workers.for_each(10, [&](std::size_t outer) {
      workers.for_each(0, [&](std::size_t) { ++runs[0]; });
      workers.for_each(50, [&](std::size_t inner) { ++runs[outer * 50 + inner]; });
    });
    CHECK(std::ranges::all_of(runs, [](const auto& count) { return count == 1; }));
  }
}

TEST_CASE("An inner loop takes up the thread that the outer one leaves idle") {
  Workers workers(2);
  workers.for_each(1, [&](std::size_t) { CHECK(tasks_meet(workers)); });
}

TEST_CASE("The earliest failure is thrown, stops the loop and costs no thread") {
  for (const std::size_t threads : {1, 2, 7}) {
    Workers workers(threads);
    std::atomic<std::size_t> started = 0;
    const auto failing = [&](std::size_t task) {
      ++started;
      if (task >= 5) throw std::runtime_error(std::to_string(task));
    };
    CHECK_THROWS_WITH(workers.for_each(1, [&](std::size_t) { workers.for_each(1000, failing); }), "5");
    CHECK(started <= 5 + threads);
    if (threads > 1) CHECK(tasks_meet(workers));
  }
}

}  // namespace
}  // namespace kindred::models
