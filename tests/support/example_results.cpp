#include "tests/support/example_results.hpp"

#include <set>

namespace kindred::testing {
namespace {

PhaseResult example_test(const Participant& participant, Role role, const std::string& label) {
  const bool recognition = role == Role::recognition;
  PhaseResult test{.role = role,
                   .responses = recognition ? std::vector<std::string>{"old", "new"} : participant.categories,
                   .trials = 5,
                   .strategy = label,
                   .strategy_aic = label,
                   .strategy_bic = "chance",
                   .difference = 0.25,
                   .shuffled_differences = {-0.1, 0.1, {1, 40, 9000, 950, 9}},
                   .p_first_better = 0.01,
                   .p_second_better = 0.99};
  std::set<models::Stimulus> items;
  for (const Trial& trial : participant.trials) {
    if (trial.role == role) items.insert(trial.features);
  }
  for (const double fit : {1.0 / 3, 2.5}) {
    ModelResult model{.model = test.models.empty() ? "prototype" : "exemplar",
                      .nll = fit,
                      .c = 7.5,
                      .weights = {0.5, 0.25, 0.25, 0},
                      .fit = fit,
                      .shuffled_fits = {2, 4, {5, 95, 900, 4000, 5000}},
                      .p_chance = recognition ? 0.4 : 0.0001};
    if (recognition) model.further_parameters = {{"log_k", -2.5}};
    for (const models::Stimulus& item : items) {
      const double first = item[0] == 1 ? 0.75 : 0.125;
      model.predictions.push_back({item, {first, 1 - first}, 0});
    }
    test.models.push_back(model);
  }
  return test;
}

}  // namespace

Participant example_participant(std::string id) {
  Participant participant{.id = std::move(id),
                          .study = "Birds",
                          .condition = "small set",
                          .feature_names = {"colour", "feet", "tail", "crown"},
                          .categories = {"A", "B"},
                          .prototypes = {{1, 1, 1, 1}, {0, 0, 0, 0}}};
  const auto add = [&](Role role, int block, models::Stimulus item, const char* category, const char* response) {
    participant.trials.push_back({.role = role,
                                  .features = std::move(item),
                                  .category = category,
                                  .answer = Chosen{response},
                                  .block = block,
                                  .number = participant.trials.size() + 1,
                                  .rt = *response != 0 ? std::optional(0.1 + 0.2) : std::nullopt});
  };
  add(Role::training, 1, {1, 1, 1, 0}, "A", "B");
  add(Role::training, 1, {0, 0, 0, 1}, "B", "B");
  add(Role::training, 2, {1, 1, 1, 0}, "A", "A");
  add(Role::training, 2, {0, 0, 0, 1}, "B", "B");
  add(Role::recognition, 1, {1, 1, 1, 0}, "A", "old");
  add(Role::recognition, 1, {0, 0, 0, 1}, "B", "new");
  add(Role::recognition, 1, {0, 0, 0, 0}, "B", "old");
  add(Role::recognition, 1, {1, 0, 1, 1}, "A", "new");
  add(Role::recognition, 1, {1, 0, 1, 0}, "", "new");
  add(Role::categorization, 1, {1, 1, 1, 0}, "A", "A");
  add(Role::categorization, 1, {0, 0, 0, 1}, "B", "");
  add(Role::categorization, 1, {1, 1, 1, 1}, "A", "A");
  add(Role::categorization, 1, {0, 1, 1, 1}, "A", "B");
  add(Role::categorization, 1, {0, 1, 0, 0}, "B", "B");
  add(Role::categorization, 1, {0, 0, 1, 1}, "", "B");
  return participant;
}

ParticipantResult example_result(std::string id) {
  ParticipantResult result{example_participant(std::move(id))};
  result.phases = {example_test(result.participant, Role::recognition, "chance"),
                   example_test(result.participant, Role::categorization, "prototype")};
  return result;
}

}  // namespace kindred::testing
