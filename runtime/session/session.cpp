#include "runtime/session/session.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace kindred {
namespace {

using screen::Screen;

// Unwinds from whichever wait the experimenter's quit arrives in.
struct Quit {};

const Choice* choice_for(const Phase& phase, const std::string& key) {
  const auto found = std::ranges::find(phase.choices, key, &Choice::key);
  return found == phase.choices.end() ? nullptr : &*found;
}

screen::Prompt prompt_of(const Phase& phase) {
  screen::Prompt prompt{.question = phase.prompt};
  for (const Choice& choice : phase.choices) prompt.options.push_back({choice.key, choice.label});
  return prompt;
}

screen::Feedback feedback_of(const Phase& phase, const TrialStep& step, const std::string& response) {
  using screen::Verdict;
  const Verdict answered = response == correct_response(phase, step) ? Verdict::correct : Verdict::wrong;
  return {response.empty() ? Verdict::missed : answered, feedback_text(phase, step, response)};
}

struct RunningTrial {
  const Phase& phase;
  TrialRecord record;
  Seconds window_end = never;
  bool had_late_key = false;
};

class Session {
 public:
  Session(const Schedule& schedule, SessionState& state, const Devices& devices)
      : schedule_(schedule), state_(state), devices_(devices) {}

  bool run() {
    try {
      while (state_.next_step < schedule_.steps.size()) {
        std::visit([this](const auto& step) { present(step); }, schedule_.steps[state_.next_step]);
      }
      begin_page(schedule_.thanks);
      sync(appended_);
      return true;
    } catch (const Quit&) {
      // An answer that was given is kept, though its feedback was cut short.
      if (trial_ && trial_->record.step == state_.next_step && trial_->record.answer) log(trial_->record);
      if (state_.next_step < schedule_.steps.size()) log(StopRecord{devices_.clock.now()});
      sync(appended_);
      return false;
    }
  }

 private:
  void present(const TextStep& step) {
    const Seconds onset = begin_page(step.text);
    for (;;) {
      const KeyPress press = *next_key(never);
      if (press.time < onset) {
        take(press);
      } else if (press.key == schedule_.continue_key) {
        trial_.reset();
        log(TextRecord{state_.next_step, onset, press.time});
        return;
      }
    }
  }

  void present(const TrialStep& step) {
    const Phase& phase = schedule_.phases[step.phase];
    const Timing& timing = phase.timing;
    const screen::Picture picture{step.stimuli.front().displayed};
    const screen::Prompt prompt = prompt_of(phase);
    const Screen rest = timing.fixation > 0 ? Screen{screen::Fixation{}} : Screen{};

    // The first trial after a page has no trial before it to end in a cross.
    if (!trial_) next_step_due_ = show(rest) + timing.fixation;
    std::vector<screen::Part> parts{picture, prompt, screen::Fixation{}};
    if (phase.feedback) {
      parts.emplace_back(feedback_of(phase, step, ""));
      for (const Choice& choice : phase.choices) parts.emplace_back(feedback_of(phase, step, choice.response));
    }
    const Seconds onset = begin_step(parts, timing.prompt_delay > 0 ? Screen{picture} : Screen{picture, prompt});
    if (trial_) previous_trial_.emplace(*trial_);
    trial_.emplace(RunningTrial{phase, {.step = state_.next_step, .onset = onset}});
    trial_->window_end = onset + timing.response_window.value_or(never);

    collect_answer(picture, prompt);
    if (phase.feedback) {
      Screen shown = timing.stimulus ? Screen{} : Screen{picture};
      if (timing.feedback_delay > 0) hold_until(show_in_trial(shown) + timing.feedback_delay);
      shown.emplace_back(feedback_of(phase, step, trial_->record.response));
      trial_->record.feedback_onset = show_in_trial(shown);
      hold_until(*trial_->record.feedback_onset + timing.feedback);
    }
    trial_->record.fixation_onset = show_in_trial(rest);
    next_step_due_ = *trial_->record.fixation_onset + timing.fixation;
    log(trial_->record);
  }

  // Runs until the trial is answered or its window has closed, and any fixed stimulus time is over.
  void collect_answer(const screen::Picture& picture, const screen::Prompt& prompt) {
    TrialRecord& record = trial_->record;
    const Timing& timing = trial_->phase.timing;
    const Seconds lead = this->lead();
    const Seconds prompt_start = record.onset + timing.prompt_delay - lead;
    const Seconds picture_end = record.onset + timing.stimulus.value_or(never) - lead;

    // `now` steps from one planned moment to the next, so a stall delays a screen but never skips it.
    for (Seconds now = record.onset;;) {
      const bool open = !record.answer && now < trial_->window_end;
      const bool picture_due = now < picture_end;
      if (!open && !(timing.stimulus && picture_due)) return;
      const bool prompt_due = open && now >= prompt_start;

      Screen shown;
      if (picture_due) shown.emplace_back(picture);
      if (prompt_due) shown.emplace_back(prompt);
      const Seconds flip = show_in_trial(shown);
      if (prompt_due && !record.prompt_onset) record.prompt_onset = flip;

      Seconds next = never;
      for (const Seconds moment : {prompt_start, picture_end, trial_->window_end}) {
        if (moment > now) next = std::min(next, moment);
      }
      if (const std::optional<KeyPress> press = next_key(next)) {
        take(*press);
      } else {
        now = next;
      }
    }
  }

  // A key is judged by its own time, however long it waited to be read.
  void take(const KeyPress& press) {
    std::optional<RunningTrial>& owner = trial_ && press.time < trial_->record.onset ? previous_trial_ : trial_;
    if (!owner) return;
    const Choice* const choice = choice_for(owner->phase, press.key);
    if (choice == nullptr) return;
    TrialRecord& record = owner->record;
    const bool in_window = press.time >= record.prompt_onset.value_or(never) && press.time < owner->window_end;
    const bool unsettled = !record.answer && !record.feedback_onset && !record.fixation_onset;
    if (in_window && unsettled) {
      record.answer = press;
      record.response = choice->response;
      return;
    }
    const bool after_miss = !record.answer && (in_window || press.time >= owner->window_end);
    log(UnscoredKey{record.step, press, after_miss && !std::exchange(owner->had_late_key, true)});
  }

  Seconds begin_page(const std::string& text) {
    const Screen page{screen::Page{text}};
    const Seconds onset = begin_step(page, page);
    previous_trial_.reset();
    return onset;
  }

  // Painting and syncing both happen while the last step's closing screen is still up.
  Seconds begin_step(std::span<const screen::Part> parts, const Screen& first) {
    const std::size_t must_be_synced = appended_;
    devices_.display.prepare(parts);
    hold_until(next_step_due_);
    sync(must_be_synced);
    shown_.reset();  // two pages in a row may read the same
    return show(first);
  }

  Seconds show_in_trial(const Screen& shown) {
    const Seconds flip = show(shown);
    const bool has_picture = !shown.empty() && std::holds_alternative<screen::Picture>(shown.front());
    if (!has_picture && !trial_->record.stimulus_offset) trial_->record.stimulus_offset = flip;
    return flip;
  }

  // Flips only if the picture changes. Returns the time since when it has been up.
  Seconds show(const Screen& shown) {
    if (shown_ != shown) {
      last_flip_ = devices_.display.show(shown);
      shown_ = shown;
    }
    return last_flip_;
  }

  void hold_until(Seconds next_flip) {
    while (const std::optional<KeyPress> press = next_key(next_flip - lead())) take(*press);
  }

  std::optional<KeyPress> next_key(Seconds deadline) {
    while (const std::optional<InputEvent> event = devices_.input.wait_until(deadline)) {
      if (const auto* press = std::get_if<KeyPress>(&*event)) return *press;
      if (std::get<Command>(*event) == Command::quit) throw Quit{};
    }
    return std::nullopt;
  }

  [[nodiscard]] Seconds lead() const {
    const Refresh refresh = devices_.display.refresh();
    return refresh.synchronised ? refresh.period / 2 : 0;
  }

  void sync(std::size_t count) const {
    for (SaveStatus status; !status.synced;) {
      status = devices_.journal.wait_until_synced(count, 1);
      if (!status.synced && !status.failure.empty()) throw std::runtime_error(status.failure);
    }
  }

  void log(const Record& record) {
    appended_ = devices_.journal.append(record);
    state_.apply(record);
  }

  const Schedule& schedule_;
  SessionState& state_;
  Devices devices_;
  std::optional<RunningTrial> trial_;  // owns the keys pressed from its onset until the next step's
  std::optional<RunningTrial> previous_trial_;
  std::optional<Screen> shown_;
  Seconds last_flip_ = 0;
  Seconds next_step_due_ = 0;
  std::size_t appended_ = 0;
};

}  // namespace

bool run_session(const Schedule& schedule, SessionState& state, const Devices& devices,
                 const SessionOptions& /*options*/) {
  return Session(schedule, state, devices).run();
}

}  // namespace kindred
