#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <string>
#include <thread>

#include "models/core/progress.hpp"

namespace kindred::console {

// Work on a thread of its own. It touches no shared state: what it returns is run afterwards, on the drawing thread.
class Task {
 public:
  using Finish = std::function<void()>;
  using Work = std::function<Finish(const Progress&)>;
  struct Cancelled {};  // thrown from the work's Progress; no std::exception, so that nothing takes it for a failure

  Task(std::string title, const Work& work) : title_(std::move(title)) {
    std::packaged_task<Finish(std::stop_token)> job([this, work](const std::stop_token& stop) {
      return work([this, stop](double share) {
        if (stop.stop_requested()) throw Cancelled();
        share_ = share;
      });
    });
    result_ = job.get_future();
    thread_ = std::jthread(std::move(job));
  }

  [[nodiscard]] const std::string& title() const { return title_; }
  [[nodiscard]] double share() const { return share_; }
  [[nodiscard]] bool done() const { return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }
  void cancel() { thread_.request_stop(); }
  // Throws whatever the work threw.
  void finish() { result_.get()(); }

 private:
  std::string title_;
  std::atomic<double> share_ = 0;
  std::future<Finish> result_;
  std::jthread thread_;  // last, so that it ends before the rest goes
};

}  // namespace kindred::console
