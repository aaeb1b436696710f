#include "runtime/session/stage.hpp"

#include <algorithm>
#include <utility>

namespace kindred {
namespace {

// Feedback darkens the patch, so that the next onset is an edge even with no gap between trials.
bool lights_patch(const screen::Screen& shown) {
  if (shown.empty() || !std::holds_alternative<screen::Picture>(shown.front())) return false;
  const auto* const feedback = std::get_if<screen::Feedback>(&shown.back());
  return feedback == nullptr || feedback->verdict == screen::Verdict::label;
}

std::uint8_t code_for(const Schedule& schedule, CodedEvent event, std::size_t step, const std::string& response) {
  const EventCodes& codes = schedule.equipment.event_codes.value();
  const auto& trial = std::get<TrialStep>(schedule.steps[step]);
  if (event == CodedEvent::onset) return onset_code(codes, trial);
  const std::string right = correct_response(schedule, trial);
  return event == CodedEvent::response ? code_after_answer(codes.response, codes.response_by_answer, response, right)
                                       : code_after_answer(codes.feedback, codes.feedback_by_answer, response, right);
}

}  // namespace

Stage::Stage(const Schedule& schedule, SessionState& state, const Devices& devices, bool pilot)
    : schedule_(schedule), state_(state), devices_(devices), frames_(devices.display.refresh()) {
  if (pilot)
    pilot_ = {schedule.language.pilot + "  \u00B7  Page Down skips a wait, End a phase  \u00B7  Ctrl+Shift+Q leaves"};
}

void Stage::prepare(std::vector<screen::Part> parts) {
  const auto ready = [this](const screen::Part& part) { return std::ranges::find(prepared_, part) != prepared_.end(); };
  if (std::ranges::all_of(parts, ready)) return;
  if (schedule_.equipment.photodiode) parts.insert(parts.end(), {screen::Patch{false}, screen::Patch{true}});
  if (pilot_) parts.emplace_back(*pilot_);
  prepared_ = std::move(parts);
  devices_.display.prepare(prepared_);
}

Seconds Stage::flip(const screen::Screen& screen) {
  shown_ = screen;
  screen::Screen marked = screen;
  if (schedule_.equipment.photodiode) marked.emplace_back(screen::Patch{lights_patch(screen)});
  if (pilot_) marked.emplace_back(*pilot_);
  const Seconds asked = now();
  const Seconds time = devices_.display.show(marked);
  frames_.note_flip(time - asked);
  return time;
}

void Stage::mark(CodedEvent event, std::size_t step, Seconds time, const std::string& response) {
  if (!schedule_.equipment.event_codes || devices_.triggers == nullptr) return;
  devices_.triggers->send({step, event, code_for(schedule_, event, step, response), time});
  log_codes(false);
}

void Stage::log_codes(bool all) {
  if (devices_.triggers == nullptr) return;
  for (const CodeRecord& code : devices_.triggers->take_settled(all)) log(code);
}

Heard Stage::listen(Seconds deadline, bool is_open) {
  log_codes(false);
  while (const std::optional<InputEvent> event = devices_.input.wait_until(deadline)) {
    if (const auto* press = std::get_if<KeyPress>(&*event)) return {.press = *press};
    if (!std::holds_alternative<Command>(*event)) {
      if (!is_open) continue;
      if (const auto* touch = std::get_if<SliderTouch>(&*event)) return {.touch = *touch};
      if (const auto* typed = std::get_if<TypedText>(&*event)) return {.typed = *typed};
      return {.release = std::get<KeyRelease>(*event)};
    }
    const Command command = std::get<Command>(*event);
    if (command == Command::quit) throw QuitWanted{};
    if (command == Command::pause) throw PauseWanted{PauseRecord::Reason::experimenter};
    if (command == Command::focus_lost) throw PauseWanted{PauseRecord::Reason::focus};
    if (pilot_ && command == Command::skip_phase) throw PhaseSkipWanted{};
    if (pilot_ && command == Command::skip_wait) return {.hurry = true};
  }
  return {};
}

void Stage::log(const Record& record) {
  logged_ = devices_.journal.append(record);
  state_.apply(record);
}

}  // namespace kindred
