#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/session/records.hpp"

namespace kindred {

// The arithmetic of one display's frames.
class Frames {
 public:
  explicit Frames(Refresh refresh)
      : period_(refresh.period > 0 ? refresh.period : usual_period),
        locked_(refresh.synchronised && refresh.period > 0) {}

  [[nodiscard]] Seconds period() const { return period_; }

  // The nearest duration that the display can show, and at least one frame. Without synchronisation, any will do.
  [[nodiscard]] Seconds whole(Seconds duration) const {
    return locked_ && duration > 0 ? std::max(1.0, std::round(duration / period_)) * period_ : duration;
  }

  // How long before its time a flip is asked for: half a frame, or else as long as a flip has lately taken.
  [[nodiscard]] Seconds lead() const {
    if (locked_) return period_ / 2;
    auto costs = costs_;
    std::ranges::sort(costs);
    return std::min(costs[costs.size() / 2], 2 * period_);
  }

  void note_flip(Seconds cost) { costs_[flips_++ % costs_.size()] = cost; }

  // A time between two frames is met by the nearer, so up to half a frame is no delay; a quarter more allows for noise.
  [[nodiscard]] int late(Seconds flip, Seconds due) const {
    return static_cast<int>(std::max(0.0, (flip - due) / period_ + 0.25));
  }

 private:
  static constexpr Seconds usual_period = 1.0 / 60;

  Seconds period_;
  bool locked_;
  std::array<Seconds, 3> costs_{};
  std::size_t flips_ = 0;
};

}  // namespace kindred
