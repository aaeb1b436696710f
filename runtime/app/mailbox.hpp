#pragma once

#include <mutex>
#include <optional>
#include <utility>

namespace kindred {

// Takes news from a thread at work to the one that draws.
template <class News>
class Mailbox {
 public:
  // Replaces any that has not been taken.
  void post(News news) {
    const std::scoped_lock lock(guard_);
    news_ = std::move(news);
  }
  std::optional<News> take() {
    const std::scoped_lock lock(guard_);
    return std::exchange(news_, std::nullopt);
  }

 private:
  std::mutex guard_;
  std::optional<News> news_;
};

}  // namespace kindred
