#include "runtime/design/schedule/counterbalancing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace kindred {
namespace {

// One participant's level of each factor in turn. A factor with L levels shows all of them in every round of L
// participants, and all combinations of the factors have occurred once after the product of their levels.
class FactorLevels {
 public:
  explicit FactorLevels(std::size_t number) : number_(number) {}

  std::size_t next(std::size_t levels) {
    // The factor would keep in step with the earlier ones, so it slips by one whenever they come round together.
    const std::size_t together = std::lcm(combinations_, levels);
    combinations_ *= levels;
    return (number_ + number_ % combinations_ / together) % levels;
  }

 private:
  std::size_t number_;
  std::size_t combinations_ = 1;
};

void note_level(Schedule& schedule, const std::string& factor, std::string_view name, std::string_view given) {
  std::string& text = schedule.counterbalancing[factor];
  text += fmt::format("{}{}={}", text.empty() ? "" : "; ", name, given);
}

// Keys and buttons keep their places on the screen, and the answers move.
void move_answers(Schedule& schedule, bool recognition, std::size_t places) {
  const std::string factor = recognition ? "answer_keys" : "keys";
  for (Phase& phase : schedule.phases) {
    auto* const task = phase.task.as<tasks::Choose>();
    if (task == nullptr || (phase.role == Role::recognition) != recognition) continue;
    const std::vector<Choice> written = task->choices;
    const bool noted = schedule.counterbalancing.contains(factor);
    for (std::size_t i = 0; i < written.size(); ++i) {
      Choice& choice = task->choices[(i + places) % written.size()];
      choice.response = written[i].response;
      choice.label = written[i].label;
      if (!noted) note_level(schedule, factor, choice.response, choice.key);
    }
  }
}

void move_labels(Schedule& schedule, std::size_t places) {
  std::vector<std::string>& labels = schedule.category_labels;
  std::ranges::rotate(labels, labels.begin() + static_cast<std::ptrdiff_t>(places));
  for (std::size_t i = 0; i < labels.size(); ++i) {
    note_level(schedule, "labels", schedule.categories[i], labels[i]);
    for (Phase& phase : schedule.phases) {
      auto* const task = phase.task.as<tasks::Choose>();
      if (task != nullptr && phase.role != Role::recognition) task->choices[i].label = labels[i];
    }
  }
}

void move_features(Schedule& schedule, FeatureMapping& mapping, std::size_t places) {
  const std::size_t count = mapping.feature_names.size();
  for (FeatureMapping::Part& part : mapping.parts) {
    if (part.follows) part.follows = (*part.follows + count - places) % count;
  }
  for (std::size_t i = 0; i < count; ++i) {
    // A part's name would be true of this participant alone, and results are pooled by feature.
    schedule.feature_names[i] = fmt::format("f{}", i + 1);
    note_level(schedule, "features", schedule.feature_names[i], mapping.feature_names[(i + places) % count]);
  }
}

}  // namespace

FeatureMapping counterbalance(const Study& study, Schedule& schedule) {
  FeatureMapping mapping = study.appearance;
  schedule.feature_names = mapping.feature_names;
  schedule.category_labels = study.category_labels;
  schedule.phases.reserve(study.phases.size());
  for (const PhasePlan& plan : study.phases) schedule.phases.push_back(plan.phase);

  const Counterbalance& asked = study.counterbalance;
  FactorLevels levels(schedule.number_in_cell);
  const std::size_t key_places = levels.next(asked.keys ? study.categories.size() : 1);
  if (asked.labels) move_labels(schedule, levels.next(study.categories.size()));
  if (asked.keys) move_answers(schedule, false, key_places);
  if (asked.values) {
    mapping.reversed = levels.next(2) == 1;
    schedule.counterbalancing["values"] = mapping.reversed ? "reversed" : "as listed";
  }
  if (asked.features) move_features(schedule, mapping, levels.next(mapping.feature_names.size()));
  if (asked.keys) move_answers(schedule, true, levels.next(2));
  return mapping;
}

}  // namespace kindred
