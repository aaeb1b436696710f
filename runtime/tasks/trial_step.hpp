#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "models/core/stimulus.hpp"
#include "runtime/data/details.hpp"
#include "runtime/data/role.hpp"

namespace kindred {

// In seconds. A trial runs through these in order. Its first part ends once the answer is given (or the window has
// closed) and any fixed `stimulus` time is over.
struct Timing {
  double prompt_delay = 0;                // from stimulus onset until the choices appear and keys count
  std::optional<double> stimulus;         // shown for just this long; if unset, until the answer and any feedback end
  std::optional<double> response_window;  // from stimulus onset; if unset, the trial waits for an answer
  double feedback_delay = 0;              // both are 0 in a phase without feedback
  double feedback = 0;
  double fixation = 0;  // a cross, which ends the trial
  double mask = 0;      // in the stimulus's place, from the moment that it goes

  // From the onset until the feedback's delay begins, if the answering is over after `answered`.
  [[nodiscard]] double first_part(double answered) const {
    return stimulus ? std::max(answered, *stimulus + mask) : answered + mask;
  }
  bool operator==(const Timing&) const = default;
};

struct ShownStimulus {
  models::Stimulus features;   // the study's features, which the models see
  models::Stimulus displayed;  // one value for each feature of the stimulus set, in its manifest's order
  std::string name;            // of an item that has one, or that is rated for typicality or similarity
  std::size_t set = 0;         // which of the study's stimulus sets draws it
  bool operator==(const ShownStimulus&) const = default;
};

// Judged after the trial that carries it, over the trials of its phase from `first_step` on. A miss is wrong.
struct Criterion {
  std::size_t first_step = 0;
  std::size_t correct = 0;  // this many right answers, or more, meet it
  std::size_t skip_to = 0;  // the step that then comes next; may be Schedule::steps.size()
  bool operator==(const Criterion&) const = default;
};

struct TrialStep {
  std::size_t phase = 0;               // an index into Schedule::phases
  int block = 1;                       // from 1 within the phase
  std::vector<ShownStimulus> stimuli;  // one, or a pair from left to right
  std::string category;                // the right answer on this trial; empty where there is none
  bool old = false;                    // in training, or trained earlier
  std::optional<Timing> timing;        // this trial's own, where the phase's is jittered: read it with timing_of()
  // In a scanner's block: seconds from the pulse that ended the last `pulse` step until this stimulus is due. Such a
  // trial has a fixed length, whenever the answer comes.
  std::optional<double> onset;
  std::optional<Criterion> criterion;
  Details details;                     // for the export: from the researcher's tables, and from the task
  std::vector<ShownStimulus> offered;  // one for each choice, where the task has drawn items to choose among
  bool awaits_choice = false;          // in an adaptive test, until then its item is only a stand-in

  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> all(stimuli.size());
    std::ranges::transform(stimuli, all.begin(), &ShownStimulus::name);
    return all;
  }
  bool operator==(const TrialStep&) const = default;
};

// A trial with what its task needs to know of the session.
struct Asked {
  const TrialStep& step;
  Role role;
  std::span<const std::string> categories;       // in the config's order
  std::span<const std::string> labels;           // what this participant reads for each
  std::span<const models::Stimulus> prototypes;  // one for each, or none

  [[nodiscard]] const models::Stimulus& item() const { return step.stimuli.front().features; }
  [[nodiscard]] std::size_t place_of(const std::string& category) const {
    return std::ranges::find(categories, category) - categories.begin();
  }
  [[nodiscard]] std::string label_of(const std::string& category) const {
    return place_of(category) < labels.size() ? labels[place_of(category)] : category;
  }
};

}  // namespace kindred
