#pragma once

#include <algorithm>

#include "runtime/design/schedule/schedule.hpp"
#include "runtime/session/records.hpp"

// What a press means in a schedule.
namespace kindred {

// Null if the press gives no answer.
inline const Choice* choice_for(const Schedule& schedule, const Phase& phase, const KeyPress& press) {
  if (press.device == Device::mouse && !schedule.equipment.mouse) return nullptr;
  const auto name = press.device == Device::gamepad ? &Choice::button : &Choice::key;
  const std::span<const Choice> choices = phase.task.controls().choices;
  const auto found = std::ranges::find(choices, press.key, name);
  return found == choices.end() ? nullptr : &*found;
}

inline bool continues(const Schedule& schedule, const KeyPress& press) {
  if (press.device == Device::mouse) return schedule.equipment.mouse;
  return press.key == (press.device == Device::gamepad ? schedule.continue_button : schedule.continue_key);
}

inline bool is_pulse(const Schedule& schedule, const KeyPress& press) {
  return press.device == Device::keyboard && !schedule.pulse_key.empty() && press.key == schedule.pulse_key;
}

}  // namespace kindred
