#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "models/core/stimulus.hpp"
#include "runtime/common/json.hpp"
#include "runtime/common/role.hpp"

namespace kindred {

// One answer that a trial offers.
struct Choice {
  std::string response;  // as the data name it: a category, "old" or "new"
  std::string label;     // as the participant reads it
  std::string key;       // "a" to "z", "0" to "9", "space", "return", "left", "right", "up" or "down"
  bool operator==(const Choice&) const = default;
};

// In seconds. A trial runs through these in order. Its first part ends once the answer is given (or the window has
// closed) and any fixed `stimulus` time is over.
struct Timing {
  double prompt_delay = 0;                // from stimulus onset until the choices appear and keys count
  std::optional<double> stimulus;         // shown for just this long; if unset, until the answer and any feedback end
  std::optional<double> response_window;  // from stimulus onset; if unset, the trial waits for an answer
  double feedback_delay = 0;              // both are 0 in a phase without feedback
  double feedback = 0;
  double fixation = 0;  // a cross, which ends the trial
  bool operator==(const Timing&) const = default;
};

// "{category}" stands for the label of the right answer.
struct Feedback {
  std::string correct;
  std::string wrong;
  std::string missed;
  bool operator==(const Feedback&) const = default;
};

// What the trials of one phase share.
struct Phase {
  std::string name;
  Role role = Role::training;
  std::string prompt;  // the question above the choices
  std::vector<Choice> choices;
  Timing timing;
  std::optional<Feedback> feedback;
  bool operator==(const Phase&) const = default;
};

// Stays until the continue key is pressed. The text is complete: it names that key itself, and '\n' ends a line.
struct TextStep {
  enum class Kind { instructions, rest };
  Kind kind = Kind::instructions;
  std::string text;
  bool operator==(const TextStep&) const = default;
};

struct ShownStimulus {
  models::Stimulus features;   // the study's features, which the models see
  models::Stimulus displayed;  // one value for each feature of the stimulus set, in its manifest's order
  bool operator==(const ShownStimulus&) const = default;
};

struct TrialStep {
  std::size_t phase = 0;  // an index into Schedule::phases
  int block = 1;          // from 1 within the phase
  std::vector<ShownStimulus> stimuli;
  std::string category;  // empty where the item has none
  bool old = false;      // a training item
  bool operator==(const TrialStep&) const = default;
};

using Step = std::variant<TextStep, TrialStep>;

// Everything that one participant will be shown. It needs no config to be run or understood.
struct Schedule {
  std::string study;
  std::string condition;  // empty in a study without conditions
  std::string version;    // which of the condition's versions; empty if it has only one
  std::uint64_t seed = 0;
  std::vector<std::string> feature_names;
  std::vector<std::string> categories;       // in the config's order
  std::vector<models::Stimulus> prototypes;  // one for each category, or none
  std::string continue_key;
  std::vector<Phase> phases;
  std::vector<Step> steps;
  std::string thanks;  // shown after the last step
  bool operator==(const Schedule&) const = default;
};

// The Choice::response that is right; empty where none is.
std::string correct_response(const Phase& phase, const TrialStep& trial);
// For a phase with feedback. `response` is empty for a missed trial.
std::string feedback_text(const Phase& phase, const TrialStep& trial, const std::string& response);

Json to_json(const Schedule& schedule);
Schedule schedule_from_json(const Json& json);

}  // namespace kindred
