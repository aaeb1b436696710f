#include "runtime/display/window/timing_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "runtime/display/input/input_devices.hpp"
#include "runtime/display/window/experimenter_screens.hpp"
#include "runtime/display/window/sdl_window.hpp"

namespace kindred {
namespace {

constexpr std::size_t flips_checked = 300;
constexpr std::size_t waits_checked = 100;
constexpr std::size_t keys_checked = 10;
constexpr Seconds patience_for_a_key = 15;
constexpr Seconds tolerable_wait_error = 0.002;

bool is_command(const std::optional<InputEvent>& event, Command command) {
  if (event == InputEvent(Command::quit)) throw std::runtime_error("The timing check was stopped.");
  return event == InputEvent(command);
}

// Empty if all is well.
std::vector<std::string> timing_faults(const TimingCheck& check) {
  std::vector<std::string> faults;
  if (!check.display.synchronised) {
    faults.push_back(
        fmt::format("Pictures are not locked to the display: {}. Onsets can be wrong by a frame or more. Install the "
                    "graphics card's driver, turn on vertical sync, turn off variable refresh, and use no remote "
                    "desktop or virtual machine.",
                    check.sync.fault));
  } else if (check.sync.dropped * 100 > check.sync.flips) {
    faults.emplace_back("More than 1 frame in 100 came late. Close other programs, and turn off desktop effects.");
  }
  const std::size_t late =
      std::ranges::count_if(check.wait_errors, [](Seconds error) { return error > tolerable_wait_error; });
  if (late * 100 > check.wait_errors.size()) {
    faults.push_back(
        fmt::format("{} of {} waits ended over 2 ms late. Close other programs, and turn off power saving.", late,
                    check.wait_errors.size()));
  }
  if (check.unstamped_keys > 0) {
    faults.emplace_back(
        "Keys come without a time of their own, so a busy moment lengthens a response. Log in to an X11 (Xorg) session "
        "on this PC itself.");
  }
  return faults;
}

double largest_ms(const std::vector<Seconds>& times) { return times.empty() ? 0 : 1000 * std::ranges::max(times); }

}  // namespace

TimingCheck measure_timing(const PcProfile& profile) {
  SdlWindow window({.profile = profile});
  const SteadyClock& clock = window.clock();
  TimingCheck check{.displays = display_names(), .sync = window.measure_sync(flips_checked)};
  check.display = window.description(check.sync);

  Layout layout(window.size());
  std::string message = "Measuring the clock. Please wait.";
  std::string keys;
  const auto repaint = [&] { window.show(paint_notice(layout, "Timing check", message, keys)); };
  InputDevices input(clock, repaint);
  repaint();
  while (check.wait_errors.size() < waits_checked) {
    const Seconds due = clock.now() + 0.01;
    const std::optional<InputEvent> event = input.wait_until(due);
    if (!is_command(event, Command::quit) && !event) check.wait_errors.push_back(clock.now() - due);
  }

  keys = "Escape: skip the keyboard";
  for (std::size_t pressed = 0; pressed < keys_checked;) {
    message = fmt::format("Press the space bar, about once a second. Presses left: {}", keys_checked - pressed);
    repaint();
    const std::optional<InputEvent> event = input.wait_until(clock.now() + patience_for_a_key);
    if (!event || is_command(event, Command::pause)) break;
    const auto* const key = std::get_if<KeyPress>(&*event);
    if (key == nullptr) continue;
    ++pressed;
    if (input.last_was_stamped()) check.key_delays.push_back(clock.now() - key->time);
    check.unstamped_keys = pressed - check.key_delays.size();
  }
  return check;
}

std::string timing_verdict(const TimingCheck& check) {
  const DisplayDescription& display = check.display;
  std::string text = fmt::format("Displays  {}\nMeasured  {}, {} by {} ({}, {})\n", fmt::join(check.displays, "; "),
                                 display.name, display.width, display.height, display.driver, display.renderer);
  text += display.synchronised
              ? fmt::format("Frames    synchronised at {:.2f} Hz, SD {:.2f} ms; {} of {} late\n", display.refresh_rate,
                            1000 * display.flip_sd, check.sync.dropped, check.sync.flips)
              : "Frames    not synchronised\n";
  text +=
      fmt::format("Waits     at most {:.2f} ms late, in {}\n", largest_ms(check.wait_errors), check.wait_errors.size());
  const bool keys_tried = !check.key_delays.empty() || check.unstamped_keys > 0;
  if (!keys_tried) {
    text += "Keys      none was pressed\n";
  } else if (check.unstamped_keys > 0) {
    text += "Keys      timed only when they reach Kindred\n";
  } else {
    text += fmt::format("Keys      timed by the system; {} reached Kindred within {:.2f} ms, which is not counted\n",
                        check.key_delays.size(), largest_ms(check.key_delays));
  }

  if (const std::vector<std::string> faults = timing_faults(check); !faults.empty()) {
    text += fmt::format(
        "\nThis PC is not fit for studies that need exact timing. Choices are still recorded correctly.\n- {}\n",
        fmt::join(faults, "\n- "));
  } else {
    text += keys_tried ? "\nThis PC is fit for use.\n"
                       : "\nThe display is fit for use. Run this again and press the keys to check the keyboard.\n";
  }
  return text +
         "\nOnly the software's share can be measured here. The monitor and the keyboard add delays of their "
         "own,\nwhich need a photodiode and a response box to measure.\n";
}

}  // namespace kindred
