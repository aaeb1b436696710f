#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "models/core/stimulus.hpp"
#include "runtime/common/json.hpp"
#include "runtime/data/role.hpp"

namespace kindred {

// One answer that a trial offers.
struct Choice {
  std::string response;  // as the data name it: a category, "old" or "new"
  std::string label;     // as the participant reads it
  std::string key;       // "a" to "z", "0" to "9", "space", "return", "left", "right", "up" or "down"
  // Also gives this answer, unless empty. A gamepad's button as SDL names it ("a", "leftshoulder", "dpleft"), or the
  // number of a button box's, from "1".
  std::string button;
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

inline constexpr std::size_t max_scale_points = 1001;

// A graded answer: one of `points` equally spaced values from `low` to `high`.
struct Scale {
  std::string question;  // "{category}" stands for the label of the trial's category
  double low = 0;
  double high = 100;
  std::size_t points = 101;
  std::vector<std::string> anchors;  // two or more, spread evenly from the low end to the high one
  // One for each point, named as in Choice::key. If there are none, the answer is given on a slider: by a click, or by
  // the left and right arrows and then the continue key.
  std::vector<std::string> keys;
  std::string hint;  // says how to answer; complete, as it names the keys itself

  [[nodiscard]] double value_at(std::size_t point) const { return low + (high - low) * point / (points - 1); }
  [[nodiscard]] double share_of(double value) const { return (value - low) / (high - low); }
  bool operator==(const Scale&) const = default;
};

// What the trials of one phase share.
struct Phase {
  std::string name;
  Role role = Role::training;
  std::string prompt;  // the question above the choices
  std::vector<Choice> choices;
  Timing timing;
  std::optional<Feedback> feedback;
  bool practice = false;  // logged, but never analysed
  // Set in observational training, which has no choices, feedback or response window: observation_text() is shown with
  // the item, from `prompt_delay` on. The item stays for `timing.stimulus` or, if that is unset, until the continue
  // key.
  std::optional<std::string> observation;
  std::string segment;  // tells apart the tests of one role; empty if there is only one
  // In a phase with choices, it asks for confidence after each choice, before any feedback. In one without, it takes
  // the trial's only answer, under the phase's timing.
  std::optional<Scale> scale;
  std::string rated_category;  // in probability judgments, the one that the scale's high end stands for
  bool operator==(const Phase&) const = default;
};

struct ShownStimulus {
  models::Stimulus features;   // the study's features, which the models see
  models::Stimulus displayed;  // one value for each feature of the stimulus set, in its manifest's order
  std::string name;            // of an item that is rated for typicality or similarity
  bool operator==(const ShownStimulus&) const = default;
};

struct PagePicture {
  std::variant<std::string, ShownStimulus> content;  // the name of one of Study::files, or an item
  std::string caption;
  bool operator==(const PagePicture&) const = default;
};

// Stays until the continue key is pressed or, if its kind is `pulse`, until Schedule::pulse_key is. The text is
// complete: it names the key itself, and '\n' ends a line.
struct TextStep {
  enum class Kind { instructions, rest, pulse };
  Kind kind = Kind::instructions;
  std::string text;
  std::vector<PagePicture> pictures;  // in a row, from left to right
  double minimum = 0;                 // seconds for which the continue key does nothing
  std::string waiting_text;           // stands in for `text` during those seconds
  bool operator==(const TextStep&) const = default;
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
  std::string category;                // empty where the item has none
  bool old = false;                    // a training item
  std::optional<Timing> timing;        // this trial's own, where the phase's is jittered: read it with timing_of()
  // In a scanner's block: seconds from the pulse that ended the last `pulse` step until this stimulus is due. Such a
  // trial has a fixed length, whenever the answer comes.
  std::optional<double> onset;
  std::optional<Criterion> criterion;
  bool operator==(const TrialStep&) const = default;
};

using Step = std::variant<TextStep, TrialStep>;

// What the screens say outside the steps, and how they say it.
struct Language {
  std::string paused = "Paused. Please call the experimenter.";
  std::string resume = "continue";  // these two stand beside the experimenter's keys on the pause screen
  std::string stop = "stop and keep the data";
  std::string pilot = "PILOT";
  std::map<std::string, std::string> key_names;  // by Choice::key; where there is none, the keyboard's own
  std::string font;                              // the name of one of Study::files; empty for the shipped font
  bool right_to_left = false;                    // if false, each paragraph takes the direction of its first letter
  bool operator==(const Language&) const = default;
};

// The byte sent to the serial port at each event.
struct EventCodes {
  std::uint8_t onset = 1;
  std::uint8_t response = 2;
  std::uint8_t feedback = 3;
  bool operator==(const EventCodes&) const = default;
};

// What a study asks of the lab's equipment.
struct Equipment {
  bool mouse = false;  // a click on a choice gives that answer, and a click on a page continues
  bool photodiode = false;
  std::optional<double> stimulus_degrees;  // the stimulus's width; needs a monitor profile
  std::optional<EventCodes> event_codes;   // needs a serial port
  bool operator==(const Equipment&) const = default;
};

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
  std::string thanks;                        // shown after the last step
  std::size_t number_in_cell = 0;            // Place::number
  std::string continue_button;               // as Choice::button
  std::string pulse_key;                     // as Choice::key; empty in a study without a scanner
  std::vector<std::string> category_labels;  // what this participant reads for each of `categories`
  // What this participant was given of each counterbalanced thing: {"keys", "Hill=j; Lake=f"}. The names are "keys",
  // "answer_keys", "labels", "features" and "values".
  std::map<std::string, std::string> counterbalancing;
  Language language;
  Equipment equipment;
  bool operator==(const Schedule&) const = default;
};

inline const Timing& timing_of(const Phase& phase, const TrialStep& trial) {
  return trial.timing ? *trial.timing : phase.timing;
}

// The Choice::response that is right; empty where none is.
std::string correct_response(const Phase& phase, const TrialStep& trial);
// For a phase with feedback. `response` is empty for a missed trial.
std::string feedback_text(const Phase& phase, const TrialStep& trial, const std::string& response);
// For a phase of observational training.
std::string observation_text(const Schedule& schedule, const TrialStep& trial);

Json to_json(const Schedule& schedule);
Schedule schedule_from_json(const Json& json);

}  // namespace kindred
