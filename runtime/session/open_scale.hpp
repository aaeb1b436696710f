#pragma once

#include <optional>

#include "runtime/design/schedule/schedule.hpp"
#include "runtime/session/devices.hpp"

namespace kindred {

// Whether a press would answer this scale, were it open and its marker placed.
bool answers_scale(const Schedule& schedule, const Scale& scale, const KeyPress& press);

// A scale while it is on the screen: what the participant does moves its marker, until something gives the rating.
class OpenScale {
 public:
  // Only what happens from `onset` until just before `end` counts.
  OpenScale(const Schedule& schedule, const Scale& scale, Seconds onset, Seconds end)
      : schedule_(schedule), scale_(scale), onset_(onset), end_(end) {}

  // A scale can open under the pointer, where the second half of a double click would answer it.
  void follow(const KeyPress& choice);
  std::optional<Rating> take(const KeyPress& press);
  std::optional<Rating> take(const SliderTouch& touch);
  void take(const KeyRelease& release);

  // When a held arrow moves the marker next; `never` if none is held.
  [[nodiscard]] Seconds next_move() const { return held_ ? held_->next_move : never; }
  void advance_to(Seconds time);

  // None until the participant acts, so that no starting point anchors them.
  [[nodiscard]] std::optional<screen::Marker> marker() const;

 private:
  struct HeldArrow {
    KeyPress press;
    int direction = 0;
    Seconds next_move = 0;
    Seconds interval = 0;
  };

  [[nodiscard]] bool is_open_at(Seconds time, Device device) const {
    return time >= onset_ && time < end_ && (device != Device::mouse || time >= clicks_from_);
  }
  [[nodiscard]] int direction_of(const KeyPress& press) const;
  bool move(int direction);

  const Schedule& schedule_;
  const Scale& scale_;
  Seconds onset_;
  Seconds end_;
  Seconds clicks_from_ = 0;
  std::optional<std::size_t> point_;
  std::optional<HeldArrow> held_;
  bool grabbed_ = false;  // the mouse's button went down on this slider, and not on an earlier one
};

}  // namespace kindred
