#pragma once

#include "runtime/common/blanks.hpp"
#include "runtime/tasks/task_kind.hpp"

namespace kindred::tasks {

// The item is only watched, with its category's name from Timing::prompt_delay on.
struct Observe {
  std::string text;  // "{category}" stands for the label
  bool operator==(const Observe&) const = default;

  static constexpr std::array<std::string_view, 1> keys{"observation"};

  static std::optional<Observe> from_config(const Json& phase, Role role, const TaskSetting& study) {
    const Json* const given = phase.find("observation");
    if (given == nullptr || role != Role::training) return std::nullopt;
    for (const std::string_view key : {"feedback", "prompt", "confidence"})
      config::refuse_key(phase, key,
                         R"(Observational training asks for no answer. Remove this, or remove "observation".)");
    Observe task{config::read_wording(*given, {"category"})};
    if (task.text.find("{category}") == std::string::npos)
      given->fail("This text does not name the item's category. Put {category} in it.");
    if (config::section_of(phase, "timing").find("stimulus") == nullptr) task.text += '\n' + study.continue_text;
    return task;
  }

  static std::optional<Observe> from_journal(const Json& phase, Role /*role*/,
                                             const std::vector<std::string>& /*categories*/) {
    const Json* const given = phase.find("observation");
    return given != nullptr ? std::optional(Observe{given->text()}) : std::nullopt;
  }

  void to_journal(Json& phase) const { phase.set("observation", text); }
  std::vector<std::string*> texts() { return {&text}; }
  static Controls controls() { return {Controls::Reply::none}; }

  [[nodiscard]] screen::Part prompt(const Asked& trial) const {
    return screen::Feedback{screen::Verdict::label, filled_in(text, "category", trial.label_of(trial.step.category))};
  }

  static std::string right_response(const Asked& /*trial*/) { return ""; }
  static Answer answer(const Asked& /*trial*/, const Given& /*given*/) { return Watched{}; }
  static Intent simulate(const Asked& /*trial*/, Mind& /*mind*/) { return {}; }
};

}  // namespace kindred::tasks
