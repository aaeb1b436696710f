#include "runtime/display/window/timing_check.hpp"

#include <fmt/format.h>

#include <array>
#include <stdexcept>

#include "runtime/display/input/input_devices.hpp"
#include "runtime/display/window/experimenter_screens.hpp"
#include "runtime/display/window/sdl_window.hpp"
#include "runtime/platform/serial_port.hpp"

namespace kindred {
namespace {

constexpr std::size_t flips_checked = 300;
constexpr std::size_t waits_checked = 100;
constexpr std::size_t keys_checked = 10;
constexpr Seconds patience_for_a_key = 15;

[[noreturn]] void stop_timing_check() { throw std::runtime_error("The timing check was stopped."); }

bool is_command(const std::optional<InputEvent>& event, Command command) {
  if (event == InputEvent(Command::quit)) stop_timing_check();
  return event == InputEvent(command);
}

// The patch is where a session has it, and has a frame so that it can be found while it is dark.
std::vector<Sprite> paint_photodiode_screen(Layout& layout, bool lit, const std::string& text,
                                            const std::string& keys) {
  std::vector<Sprite> sprites = paint_notice(layout, "Photodiode test", text, keys);
  const int side = layout.pixels(patch_size);
  const Uint8 level = lit ? 0xFF : 0;
  sprites.push_back(plain_sprite(faded_chalk, {0, 0, side + 2, side + 2}));
  sprites.push_back(plain_sprite({level, level, level, SDL_ALPHA_OPAQUE}, {0, 0, side, side}));
  return sprites;
}

// False if the experimenter skips the test.
bool await_photodiode(SdlWindow& window, Layout& layout, const std::string& port) {
  const std::string text = fmt::format(
      "Fix the photodiode over the black square in the top left corner. The square will flash twice a second, for 20 "
      "seconds.\n\nKindred listens for {}. Touch nothing during the test.",
      port.empty() ? "a key or a button, since this PC's profile has no \"photodiode-port\"" : "any byte from " + port);
  const auto repaint = [&] {
    window.show(paint_photodiode_screen(layout, false, text, "Enter: start      Escape: skip"));
  };
  InputDevices input(window.clock(), repaint);
  for (repaint();;) {
    const std::optional<InputEvent> event = input.wait_until(never);
    if (is_command(event, Command::pause)) return false;
    if (const auto* key = std::get_if<KeyPress>(&event.value()); key != nullptr && key->key == "return") return true;
  }
}

// The sensor is heard on `serial` or, without it, as any key or button.
PhotodiodeResult measure_photodiode(SdlWindow& window, Layout& layout, const ReceiveByte& serial) {
  const SteadyClock& clock = window.clock();
  const auto screen = [&](bool lit) {
    return window.upload(paint_photodiode_screen(layout, lit, "Measuring. Please wait.", "Escape: stop"));
  };
  const std::array screens{screen(false), screen(true)};
  InputDevices input(clock, [] {});
  if (!serial) InputDevices::use_gamepads();
  const auto await_signal = [&](Seconds deadline) -> std::optional<Seconds> {
    for (;;) {
      const Seconds now = clock.now();
      if (serial && now < deadline && serial()) return clock.now();
      const std::optional<InputEvent> event = input.wait_until(serial ? now : deadline);
      if (is_command(event, Command::pause)) stop_timing_check();
      if (const KeyPress* const key = event ? std::get_if<KeyPress>(&*event) : nullptr; key != nullptr && !serial)
        return key->time;
      if (!event && now >= deadline) return std::nullopt;
    }
  };
  return test_photodiode({[&](bool lit) { return window.flip(std::array{&screens.at(lit ? 1 : 0)}); }, await_signal});
}

}  // namespace

TimingCheck measure_timing(const PcProfile& profile, bool with_photodiode) {
  ReceiveByte serial;
  if (with_photodiode && !profile.photodiode_port.empty())
    serial = open_serial_input(profile.photodiode_port, profile.photodiode_baud);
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

  check.photodiode_port = profile.photodiode_port.string();
  if (with_photodiode && await_photodiode(window, layout, check.photodiode_port))
    check.photodiode = measure_photodiode(window, layout, serial);
  return check;
}

}  // namespace kindred
