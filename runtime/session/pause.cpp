#include "runtime/session/pause.hpp"

#include <fmt/core.h>

#include "runtime/session/keys.hpp"

namespace kindred {
namespace {

std::optional<std::string> saving_failure(const Stage& stage) {
  for (;;) {
    const SaveStatus status = stage.devices().journal.wait_until_synced(stage.logged(), 1);
    if (status.synced) return std::nullopt;
    if (!status.failure.empty()) return status.failure;
  }
}

// Returns the time of the key that ended it. Escape does nothing here, so pressing it twice is harmless.
Seconds hold_pause_screen(Stage& stage, const std::string& cause, bool participant_may_continue) {
  const Language& language = stage.schedule().language;
  const screen::Screen shown{screen::Pause{
      language.paused, fmt::format("{}Enter: {}\nCtrl+Shift+Q: {}", cause, language.resume, language.stop)}};
  stage.prepare(shown);
  const Seconds onset = stage.flip(shown);
  for (;;) {
    const std::optional<InputEvent> event = stage.devices().input.wait_until(never);
    if (event == InputEvent(Command::quit)) throw QuitWanted{};
    const KeyPress* const press = event ? std::get_if<KeyPress>(&*event) : nullptr;
    if (press == nullptr || press->time < onset) continue;
    if (press->device == Device::keyboard && press->key == "return") return press->time;
    if (participant_may_continue && continues(stage.schedule(), *press)) return press->time;
  }
}

std::string disk_advice(const std::string& failure) {
  return fmt::format(
      "The data cannot be saved ({}). Nothing is lost while Kindred stays open: make room on the disk, or reconnect "
      "it, and continue. Stopping before that loses the last trial.\n\n",
      failure);
}

}  // namespace

void pause_session(Stage& stage, PauseRecord::Reason reason) {
  const std::size_t step = stage.state().next_step;
  stage.log(PauseRecord{step, stage.now(), reason});
  const std::string known = stage.devices().journal.wait_until_synced(stage.logged(), 0).failure;
  std::string cause = reason == PauseRecord::Reason::focus ? "The window lost the keyboard. Click it first.\n\n" : "";
  if (!known.empty()) cause = disk_advice(known);
  Seconds continued = hold_pause_screen(stage, cause, false);
  while (const std::optional<std::string> failure = save_all(stage)) {
    continued = hold_pause_screen(stage, disk_advice(*failure), false);
  }
  stage.log(ContinueRecord{step, continued});
}

void await_readiness(Stage& stage, const std::string& id) {
  hold_pause_screen(stage, id.empty() ? "" : "ID: " + id + "\n\n", true);
}

std::optional<std::string> save_all(const Stage& stage) {
  if (!saving_failure(stage)) return std::nullopt;
  stage.devices().journal.retry();
  return saving_failure(stage);
}

}  // namespace kindred
