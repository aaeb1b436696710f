#pragma once

#include "runtime/common/blanks.hpp"
#include "runtime/tasks/task_kind.hpp"

namespace kindred::tasks {

// The probability that the item is in one of two categories.
struct Judge {
  Scale scale;
  std::string category;  // that the scale's high end stands for
  bool operator==(const Judge&) const = default;

  static constexpr std::array<std::string_view, 1> keys{"probability"};

  static std::optional<Judge> from_config(const Json& phase, Role role, const TaskSetting& study) {
    const Json* const given = phase.find("probability");
    if (given == nullptr || role != Role::categorization) return std::nullopt;
    config::refuse_key(phase, "prompt",
                       R"(This phase is answered on a scale. Make this the "question" of its "probability".)");
    config::refuse_key(phase, "confidence",
                       R"(Confidence follows a choice, and this phase has none. Remove this or "probability".)");
    if (study.categories.size() != 2)
      given->fail(R"(A probability's two ends stand for two categories. With more, ask for choices and "confidence".)");
    const Json* const named = given->is_object() ? given->find("category") : nullptr;
    const std::size_t high = named != nullptr ? named->one_of(study.categories) : 1;
    const auto label = [&](std::size_t place) { return "{label:" + study.categories[place] + "}"; };

    ScaleUse use{.key = "probability",
                 .usual = {.question = "How likely is it that this belongs to {category}?",
                           .anchors = {"Certainly " + label(1 - high), "Equally likely", "Certainly {category}"}},
                 .blanks = config::answer_blanks(study.categories, {}),
                 .is_probability = true};
    use.blanks.emplace_back("category");
    Judge task{read_scale(phase, use, study), study.categories[high]};
    for (std::string* const text : task.texts()) *text = filled_in(*text, "category", label(high));
    return task;
  }

  static std::optional<Judge> from_journal(const Json& phase, Role /*role*/,
                                           const std::vector<std::string>& categories) {
    const Json* const rated = phase.find("rated_category");
    if (rated == nullptr || rated->text().empty()) return std::nullopt;
    return Judge{scale_in_journal(phase), categories[rated->one_of(categories)]};
  }

  void to_journal(Json& phase) const { write_scale(phase, scale, category); }
  std::vector<std::string*> texts() { return scale.texts(); }
  [[nodiscard]] Controls controls() const { return {.reply = Controls::Reply::scale, .scale = &scale}; }
  [[nodiscard]] screen::Part prompt(const Asked& trial) const { return scale.on_screen(trial.label_of(category)); }
  static std::string right_response(const Asked& /*trial*/) { return ""; }

  [[nodiscard]] Answer answer(const Asked& trial, const Given& given) const {
    const std::string first = std::ranges::min(trial.categories);
    if (!given.value) return Judged{first};
    const double value = category == first ? *given.value : scale.low + scale.high - *given.value;
    return Judged{first, std::clamp(scale.share_of(value), 0.0, 1.0)};
  }

  Intent simulate(const Asked& trial, Mind& mind) const {
    return {.share = mind.category_probabilities(trial.item())[trial.place_of(category)]};
  }
};

}  // namespace kindred::tasks
