#pragma once

#include "runtime/tasks/task_kind.hpp"

namespace kindred::tasks {

// How typical an item is of its category, or how alike two items are.
struct Rate {
  Scale scale;
  bool operator==(const Rate&) const = default;

  static constexpr std::array<std::string_view, 1> keys{"scale"};

  static std::optional<Rate> from_config(const Json& phase, Role role, const TaskSetting& study) {
    if (!rates_items(role)) return std::nullopt;
    config::refuse_key(phase, "prompt",
                       R"(This phase is answered on a scale. Make this the "question" of its "scale".)");
    const Scale typicality{
        "How typical is this of the category “{category}”?", 1, 7, 7, {"Very atypical", "Very typical"}};
    const Scale similarity{"How similar are these two?", 1, 9, 9, {"Very different", "Very similar"}};
    const ScaleUse use{.key = "scale",
                       .usual = role == Role::typicality ? typicality : similarity,
                       .blanks = config::answer_blanks(study.categories, {}),
                       .names_category = true};
    return Rate{read_scale(phase, use, study)};
  }

  static std::optional<Rate> from_journal(const Json& phase, Role role,
                                          const std::vector<std::string>& /*categories*/) {
    return rates_items(role) ? std::optional(Rate{scale_in_journal(phase)}) : std::nullopt;
  }

  void to_journal(Json& phase) const { write_scale(phase, scale); }
  std::vector<std::string*> texts() { return scale.texts(); }
  [[nodiscard]] Controls controls() const { return {.reply = Controls::Reply::scale, .scale = &scale}; }
  [[nodiscard]] screen::Part prompt(const Asked& trial) const {
    return scale.on_screen(trial.label_of(trial.step.category));
  }
  static std::string right_response(const Asked& /*trial*/) { return ""; }
  static Answer answer(const Asked& trial, const Given& given) { return Rated{trial.step.names(), given.value}; }
  static Intent simulate(const Asked& trial, Mind& mind) { return {.share = mind.rating(trial.step)}; }
};

}  // namespace kindred::tasks
