#pragma once

#include <functional>
#include <mutex>
#include <utility>

namespace kindred {

// Told the finished share of long work, from 0 to 1, on one thread at a time. Throwing from it stops the work.
using Progress = std::function<void(double)>;

// Adds up the work that several threads have done.
class ProgressCounter {
 public:
  ProgressCounter(Progress progress, double total) : progress_(std::move(progress)), total_(total) {}

  void advance(double amount = 1) {
    const std::scoped_lock lock(mutex_);
    done_ += amount;
    if (progress_) progress_(done_ / total_);
  }

 private:
  Progress progress_;
  double total_;
  double done_ = 0;
  std::mutex mutex_;
};

}  // namespace kindred
