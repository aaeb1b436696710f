#include "tools/benchmark/samples.hpp"

#include <fmt/core.h>

#include "models/fit/apply.hpp"
#include "models/inference/resampling.hpp"
#include "models/library/catalogue.hpp"
#include "models/noise/simulated_learner.hpp"
#include "runtime/analysis/choices/fitting.hpp"
#include "runtime/common/files.hpp"
#include "runtime/storage/import/inputs.hpp"

namespace kindred::benchmark {

std::vector<Participant> read_table(const std::filesystem::path& table) {
  return read_inputs({&table, 1}).participants;
}

std::vector<TestTaken> tests_of(Participant participant) {
  settle_prototypes(participant, {});
  return tests_taken(participant);
}

Study study_of_2020() { return load_study(resource_folder() / "configs" / "bowman2020.json"); }

Participant simulate(const Study& study, const Cell& cell, std::string_view generator, std::uint64_t seed,
                     std::size_t number) {
  const models::StreamKey key = models::StreamKey(seed).with(number);
  const Schedule schedule = draw_schedule(study, cell, key.value());
  const auto index_of = [&](const std::string& category) {
    return std::ranges::find(schedule.tasks[0].categories, category) - schedule.tasks[0].categories.begin();
  };
  Participant participant{.id = fmt::format("{}{}-{}-{}", cell.condition, cell.version, generator, number),
                          .origin = Origin::simulated,
                          .feature_names = schedule.tasks[0].feature_names,
                          .categories = schedule.tasks[0].categories};
  std::ranges::sort(participant.categories);
  for (const std::string& category : participant.categories)
    participant.prototypes.push_back(schedule.tasks[0].prototypes[index_of(category)]);

  models::SimulatedLearner learner(generator, schedule.tasks[0].prototypes, key.with("parameters"));
  models::RandomStream random(key.with("responses"));
  for (const Step& step : schedule.steps) {
    const auto* const shown = std::get_if<TrialStep>(&step);
    if (shown == nullptr) continue;
    Trial trial{.role = schedule.phases[shown->phase].role,
                .features = shown->stimuli.front().features,
                .category = shown->category};
    if (trial.role == Role::training) {
      learner.study(trial.features, index_of(trial.category));
    } else if (trial.role == Role::recognition) {
      trial.answer =
          Chosen{std::string(random.uniform() < learner.old_probability(trial.features) ? old_response : new_response)};
    } else {
      trial.answer = Chosen{
          std::string(schedule.tasks[0].categories[random.choose(learner.category_probabilities(trial.features))])};
    }
    participant.trials.push_back(std::move(trial));
  }
  return participant;
}

Participant numbered_participant(const Study& study, std::uint64_t seed, std::size_t number) {
  return simulate(study, study.cells[number % study.cells.size()], generators[number % generators.size()], seed,
                  number);
}

Participant full_participant(std::string_view generator) {
  const Study study = study_of_2020();
  return simulate(study, choose_cell(study, 1, 0, "10x70"), generator, 1, 0);
}

models::Problem problem_for(const TestTaken& test, std::string_view model) {
  const models::Model& named = models::find_model(model);
  const AnalysisSettings settings;
  return models::problem_for(named, TestFitting(test, {}, settings).request(named));
}

models::Counts shuffles_of(const models::Design& design, const models::Counts& counts, models::StreamKey key,
                           std::size_t shuffles, std::size_t first_cell) {
  const models::Shuffler shuffler(design, counts, first_cell);
  models::Counts sets(shuffles * counts.size());
  for (std::size_t shuffle = 0; shuffle < shuffles; ++shuffle)
    shuffler.shuffle(key.with(shuffle), std::span(sets).subspan(shuffle * counts.size(), counts.size()));
  return sets;
}

models::Counts shuffles_of(const TestTaken& test, std::string_view participant, std::size_t shuffles) {
  return shuffles_of(test.design, test.counts, models::StreamKey(1).with(participant).with(test.title()), shuffles);
}

}  // namespace kindred::benchmark
