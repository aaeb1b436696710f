#pragma once

#include "runtime/tasks/choices.hpp"
#include "runtime/tasks/screen.hpp"

namespace kindred {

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
  // Those that give or move an answer on it.
  [[nodiscard]] std::vector<std::string> keys_used() const;
  [[nodiscard]] std::vector<std::string*> texts();
  [[nodiscard]] screen::RatingScale on_screen(const std::string& category_label = "") const;
  bool operator==(const Scale&) const = default;
};

// How a task uses its scale.
struct ScaleUse {
  std::string_view key;  // of the phase, under which the config may change it
  Scale usual;
  std::vector<std::string> blanks;  // that its texts may hold
  bool names_category = false;      // whether its question may hold "{category}" too
  bool is_probability = false;      // it keeps its ends, is a slider unless keys are asked for, and has a "category"
};
Scale read_scale(const Json& phase, const ScaleUse& use, const TaskSetting& study);

// As a phase in a journal holds it. `rated_category` is for a probability.
void write_scale(Json& phase, const Scale& scale, const std::string& rated_category = "");
Scale scale_in_journal(const Json& phase);

}  // namespace kindred
