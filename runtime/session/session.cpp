#include "runtime/session/session.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "runtime/session/item_chooser.hpp"
#include "runtime/session/keys.hpp"
#include "runtime/session/open_question.hpp"
#include "runtime/session/pause.hpp"
#include "runtime/session/score.hpp"
#include "runtime/session/step_screens.hpp"
#include "runtime/session/trial_runner.hpp"

namespace kindred {
namespace {

// Where the session goes next, if its last trial has met a criterion. The state decides, so a resumed session agrees.
std::optional<std::size_t> criterion_skip(const Schedule& schedule, const SessionState& state) {
  if (state.trials.empty() || state.trials.back().step + 1 != state.next_step) return std::nullopt;
  const auto& last = std::get<TrialStep>(schedule.steps[state.trials.back().step]);
  const std::optional<Criterion>& criterion = last.criterion;
  if (!criterion || criterion->skip_to <= state.next_step) return std::nullopt;
  const auto correct = std::ranges::count_if(state.trials, [&](const TrialRecord& trial) {
    const auto& step = std::get<TrialStep>(schedule.steps[trial.step]);
    return trial.step >= criterion->first_step && step.phase == last.phase && !trial.response.empty() &&
           trial.response == correct_response(schedule, step);
  });
  return std::cmp_greater_equal(correct, criterion->correct) ? std::optional(criterion->skip_to) : std::nullopt;
}

// The step after the last trial of the phase, or the last question of the form, that `from` belongs to or introduces.
std::size_t end_of_phase(const Schedule& schedule, std::size_t from) {
  std::size_t index = from;
  while (step_as<TextStep>(schedule, index) != nullptr) ++index;
  const auto* const first = step_as<TrialStep>(schedule, index);
  if (first == nullptr) {
    while (step_as<QuestionStep>(schedule, index) != nullptr) ++index;
    return index;
  }
  std::size_t end = index;
  for (; index < schedule.steps.size(); ++index) {
    const auto* const trial = step_as<TrialStep>(schedule, index);
    if (trial == nullptr) continue;
    if (trial->phase != first->phase) break;
    end = index + 1;
  }
  return end;
}

class NoJournal final : public Journal {
 public:
  std::size_t append(const Record& /*record*/) override { return 0; }
  SaveStatus wait_until_synced(std::size_t /*count*/, Seconds /*patience*/) override { return {.synced = true}; }
  void retry() override {}
};

class Session {
 public:
  Session(const Schedule& schedule, SessionState& state, const Devices& devices, const SessionOptions& options)
      : schedule_(schedule),
        state_(state),
        options_(options),
        stage_(schedule, state, devices, options.pilot),
        trials_(stage_) {}

  bool run() {
    try {
      if (options_.resumed) resume(*options_.resumed);
      while (!run_until_interrupted()) {
      }
      return true;
    } catch (const QuitWanted&) {
      stop();
      return false;
    }
  }

 private:
  void resume(const std::string& date) {
    stage_.log(ResumeRecord{state_.next_step, date, stage_.devices().display.refresh()});
    if (options_.visit) stage_.log(*options_.visit);
    if (options_.chooser != nullptr) options_.chooser->get_ready();
    if (step_as<TrialStep>(schedule_, state_.next_step) != nullptr) await_readiness(stage_, options_.id);
  }

  [[nodiscard]] const VisitStep* end_of_visit() const { return step_as<VisitStep>(schedule_, state_.next_step); }
  [[nodiscard]] bool sitting_is_over() const {
    return state_.next_step == schedule_.steps.size() || end_of_visit() != nullptr;
  }

  void log_end_of_visit() {
    if (end_of_visit() != nullptr && state_.end_of_visit() == nullptr)
      stage_.log(VisitEnd{state_.next_step, options_.date ? options_.date() : ""});
  }

  // True once the thanks are up.
  bool run_until_interrupted() {
    try {
      for (skip_if_criterion_met(); !sitting_is_over(); skip_if_criterion_met()) {
        std::visit([this](const auto& step) { this->present(step); }, schedule_.steps[state_.next_step]);
      }
      log_end_of_visit();
      std::string text =
          with_score(end_of_visit() != nullptr ? end_of_visit()->text : schedule_.thanks, schedule_, state_.trials);
      if (options_.pilot)
        text += end_of_visit() != nullptr ? "\n\nCtrl+Shift+Q quits."
                                          : "\n\nCtrl+Shift+R opens the report. Ctrl+Shift+Q quits.";
      const screen::Screen thanks{screen::Page{std::move(text)}};
      stage_.prepare(thanks);
      trials_.begin_page(thanks);
      stage_.log_codes(true);
      // The thanks may have ended a trial, whose last line is not saved yet.
      if (save_all(stage_)) throw PauseWanted{PauseRecord::Reason::disk};
      return true;
    } catch (const PauseWanted& pause) {
      trials_.interrupt();
      pause_session(stage_, pause.reason);
    } catch (const PhaseSkipWanted&) {
      const std::size_t next = end_of_phase(schedule_, trials_.step_on_screen().value_or(state_.next_step));
      trials_.interrupt();
      if (next > state_.next_step) stage_.log(SkipRecord{state_.next_step, next, SkipRecord::Reason::pilot});
    }
    return false;
  }

  void stop() {
    trials_.interrupt();
    log_end_of_visit();
    if (!sitting_is_over()) stage_.log(StopRecord{stage_.now()});
    if (const std::optional<std::string> failure = save_all(stage_)) {
      throw std::runtime_error(
          fmt::format("The session was stopped while its data could not be saved ({}). The journal lacks at most the "
                      "last trial. Make room on the disk, and continue with --resume.",
                      *failure));
    }
  }

  void skip_if_criterion_met() {
    if (const auto next = criterion_skip(schedule_, state_)) stage_.log(SkipRecord{state_.next_step, *next});
  }

  void present(const TextStep& step) {
    if (options_.chooser != nullptr) options_.chooser->get_ready();
    const TextRecord record = show_page(step, state_.next_step + 1);
    if (step.kind == TextStep::Kind::pulse) start_scanner_block(record.continued, 0);
    stage_.log(record);
  }

  void present(const TrialStep& step) {
    const bool adaptive = schedule_.phases[step.phase].adaptive.has_value();
    if (adaptive) chooser().catch_up();
    if (step.awaits_choice && !choose_item()) return;
    if (step.onset && !trials_.follows_scanner()) rejoin_scanner(*step.onset);
    const bool looks_ahead = options_.looks_ahead && adaptive;
    trials_.run(state_.next_step,
                looks_ahead ? TrialRunner::LookAhead([this] { return chooser().look_ahead(); }) : nullptr);
  }

  [[nodiscard]] ItemChooser& chooser() const {
    if (options_.chooser == nullptr) throw std::logic_error("An adaptive test was given no chooser.");
    return *options_.chooser;
  }

  // False if the test has ended instead.
  bool choose_item() {
    const std::size_t step = state_.next_step;
    const std::optional<ChoiceRecord> choice = chooser().choose();
    stage_.log(choice ? Record(*choice) : SkipRecord{step, end_of_phase(schedule_, step), SkipRecord::Reason::verdict});
    return choice.has_value();
  }

  void present(const QuestionStep& step) {
    OpenQuestion question(stage_, step);
    stage_.prepare(question.shown());
    stage_.log(question.await_answer(trials_.begin_page(question.shown())));
  }

  static void present(const VisitStep& /*step*/) {}  // the sitting ends before it

  // After a pause or a restart the block's clock is lost. The rest of the block starts from a pulse of its own, as long
  // after it as the first trial did.
  void rejoin_scanner(Seconds onset) {
    Seconds first_onset = onset;
    for (std::size_t index = state_.next_step; index-- > 0;) {
      if (const auto* trial = std::get_if<TrialStep>(&schedule_.steps[index])) {
        first_onset = trial->onset.value_or(first_onset);
      } else if (const auto& page = std::get<TextStep>(schedule_.steps[index]); page.kind == TextStep::Kind::pulse) {
        start_scanner_block(show_page(page, state_.next_step).continued, onset - first_onset);
        return;
      }
    }
  }

  void start_scanner_block(Seconds pulse, Seconds already_run) {
    stage_.log(PulseRecord{state_.next_step, pulse, true});
    trials_.follow_scanner(pulse - already_run);
  }

  // Paints the step that follows as well, so that it can start the moment the page is left.
  TextRecord show_page(const TextStep& step, std::size_t following) {
    const auto page = [&](const std::string& text) {
      return page_of(step, with_score(text, schedule_, state_.trials, step.scored_from));
    };
    const screen::Screen ready{page(step.text)};
    const screen::Screen first = step.minimum > 0 ? screen::Screen{page(step.waiting_text)} : ready;
    std::vector<screen::Part> parts{ready.front(), first.front()};
    add_trial_parts(parts, schedule_, following, state_.trials);
    stage_.prepare(parts);

    const Seconds onset = trials_.begin_page(first);
    Seconds open = onset;
    if (step.minimum > 0) {
      while (const std::optional<KeyPress> press = stage_.listen(onset + step.minimum).press) trials_.take(*press);
      open = stage_.flip(ready);
    }
    const auto ends_page = step.kind == TextStep::Kind::pulse ? is_pulse : continues;
    for (;;) {
      const Heard heard = stage_.listen(never);
      if (heard.hurry) return {state_.next_step, onset, stage_.now()};
      if (!heard.press) continue;
      if (heard.press->time >= open && ends_page(schedule_, *heard.press))
        return {state_.next_step, onset, heard.press->time};
      trials_.take(*heard.press);
    }
  }

  const Schedule& schedule_;
  const SessionState& state_;
  const SessionOptions& options_;
  Stage stage_;
  TrialRunner trials_;
};

}  // namespace

bool run_session(const Schedule& schedule, SessionState& state, const Devices& devices, const SessionOptions& options) {
  return Session(schedule, state, devices, options).run();
}

std::optional<bool> ask_for_consent(const Schedule& schedule, Clock& clock, Display& display, Input& input,
                                    bool pilot) {
  SessionState state;
  NoJournal journal;
  if (!run_session(schedule, state, {clock, display, input, journal}, {.pilot = pilot})) return std::nullopt;
  if (state.answers.empty() || state.answers.back().value.empty()) return true;  // only a pilot can skip the question
  return state.answers.back().value == std::get<QuestionStep>(schedule.steps.back()).choices.front().label;
}

}  // namespace kindred
