#include "runtime/planning/variability.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "models/core/errors.hpp"
#include "models/core/spread.hpp"
#include "models/core/workers.hpp"
#include "models/inference/generators.hpp"
#include "models/library/catalogue.hpp"
#include "runtime/analysis/statistics.hpp"
#include "runtime/common/files.hpp"
#include "runtime/session/seeds.hpp"

namespace kindred {
namespace {

// The last categorization test of a fresh schedule, whether it asks for choices or for judgments.
TestTaken drawn_test(const StructureVariability& structure, const std::string& condition, std::size_t run,
                     models::StreamKey key) {
  const Cell& cell = choose_cell(*structure.study, structure.settings.seed, run, condition);
  Participant participant = participant_given(draw_schedule(*structure.study, cell, seed_from(key)));
  std::erase_if(participant.trials, [](const Trial& trial) { return trial.role == Role::recognition; });
  ask_for_choices(participant);
  std::optional<PlannedDesign> design = design_of(std::move(participant), Role::categorization, structure.settings);
  if (!design) throw InputError("It has no categorization test to simulate. Add one.");
  return std::move(design->test);
}

models::StreamKey run_key(const StructureVariability& structure, const std::string& condition, std::size_t run) {
  return models::StreamKey(structure.settings.seed).with(structure.study->name).with(condition).with(run);
}

// Of the model's parameters, in its order. One range serves every run, so that they can be pooled.
std::vector<models::Parameter> ranged_parameters(const StructureVariability& structure, const TestTaken& test) {
  models::Formula formula = models::find_model(variability_model).formula(test.design);
  models::suit_ranges_to_design(formula);
  models::bound_as_published(formula);
  std::erase_if(formula.parameters, [&](const models::Parameter& parameter) {
    return structure.settings.fixed.contains(parameter.name) ||
           (test.design.features() <= 2 && parameter.name == models::weight_name(test.design.features() - 1));
  });
  return formula.parameters;
}

StructureVariability prepare_structure(const std::filesystem::path& config, Variability& variability) {
  StructureVariability structure{
      std::make_shared<const Study>(with_one_task(load_study(config), "", variability.notices))};
  structure.settings = parse_settings(structure.study->analysis);
  structure.settings.seed = variability.request.seed;
  structure.settings.models = {std::string(variability_model)};
  structure.settings.recognition_fit = RecognitionFit::separate;
  std::erase_if(structure.settings.fixed, [](const auto& fixed) {
    return fixed.first != "c" && fixed.first != "tau" && !fixed.first.starts_with('w');
  });
  structure.conditions = condition_names(structure.study->cells);
  const std::string& first = structure.conditions.front();
  try {
    const TestTaken test = drawn_test(structure, first, 0, run_key(structure, first, 0));
    structure.category = test.responses.front();
    structure.parameters = ranged_parameters(structure, test);
    const models::Formula formula = models::find_model(variability_model).formula(test.design);
    for (const models::Noise noise : models::noise_forms) {
      const std::string obstacle = models::noise_obstacle(noise, formula);
      if (obstacle.empty()) {
        structure.forms.push_back(noise);
      } else {
        variability.notices.push_back(fmt::format("{}: noise in {} is left out, because {}.", structure.study->name,
                                                  models::noise_name(noise), obstacle));
      }
    }
    if (test.answered < 2 * test.design.probes.size()) {
      variability.notices.push_back(fmt::format(
          "{}: some test items are shown only once, so their predictions cannot vary within a run. Add repeats.",
          structure.study->name));
    }
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", config.string(), error.what()));
  }
  return structure;
}

VariabilityRun simulate_run(const StructureVariability& structure, const std::string& condition, std::size_t number) {
  const models::StreamKey key = run_key(structure, condition, number);
  const TestTaken test = drawn_test(structure, condition, number, key);
  models::Formula formula = models::find_model(variability_model).formula(test.design);
  models::suit_ranges_to_design(formula);
  for (const models::Parameter& ranged : structure.parameters) formula.parameters[*formula.find(ranged.name)] = ranged;
  models::RandomStream random(key.with("parameters"));
  const models::NamedValues truth = models::draw_parameters(formula, random, structure.settings.fixed);

  VariabilityRun run{condition, number + 1};
  std::vector<std::size_t> repeats;
  for (const models::Probe& probe : test.design.probes) {
    repeats.push_back(std::lround(test.counts[run.items.size() * test.responses.size()]));
    run.items.push_back(probe.features);
  }
  run.by_noise = models::run_with_noise(formula, truth, structure.settings.fixed, repeats, structure.forms, key);
  for (const models::Parameter& parameter : structure.parameters) run.truth.push_back(truth.at(parameter.name));
  for (models::NoisyRun& noisy : run.by_noise) {
    const std::vector<double> all = std::exchange(noisy.estimates, {});
    for (const models::Parameter& parameter : structure.parameters)
      noisy.estimates.push_back(all[*formula.find(parameter.name)]);
  }
  return run;
}

std::vector<double> over_runs(std::span<const VariabilityRun> runs, const auto& value_of) {
  std::vector<double> values(runs.size());
  std::ranges::transform(runs, values.begin(), value_of);
  return values;
}

NoiseRecovery noise_recovery(std::span<const double> truth, std::span<const double> estimates, double range) {
  NoiseRecovery recovery{correlation_of(truth, estimates)};
  for (std::size_t run = 0; run < truth.size(); ++run) {
    const double error = (estimates[run] - truth[run]) / range / truth.size();
    recovery.absolute_error += std::abs(error);
    recovery.signed_error += error;
  }
  return recovery;
}

NoisyItem noisy_item(std::span<const VariabilityRun> runs, std::size_t noise, std::size_t item) {
  const auto values = [&](std::vector<double> models::NoisyRun::* measure) {
    return over_runs(runs, [&](const VariabilityRun& run) { return (run.by_noise[noise].*measure)[item]; });
  };
  const models::Spread shares = models::spread_of(values(&models::NoisyRun::shares));
  return {shares.mean, shares.sd * shares.sd, models::spread_of(values(&models::NoisyRun::mean_predictions)).mean,
          models::median_of(values(&models::NoisyRun::prediction_sds))};
}

// Each value becomes the number of items that have a lower one.
std::vector<models::Stimulus> grid_places(const std::vector<models::Stimulus>& items) {
  std::vector<models::Stimulus> places = items;
  for (models::Stimulus& place : places) {
    for (std::size_t k = 0; k < place.size(); ++k)
      place[k] = std::ranges::count_if(items, [&, own = place[k]](const auto& item) { return item[k] < own; });
  }
  return places;
}

VariabilitySummary summarise_runs(const StructureVariability& structure, std::span<const VariabilityRun> runs,
                                  bool same_items) {
  VariabilitySummary summary{.runs = runs.size()};
  if (same_items) summary.items = runs.front().items;
  for (std::size_t noise = 0; noise < structure.forms.size(); ++noise) {
    auto& recovery = summary.recovery.emplace_back();
    for (std::size_t p = 0; p < structure.parameters.size(); ++p) {
      recovery.push_back(
          noise_recovery(over_runs(runs, [&](const VariabilityRun& run) { return run.truth[p]; }),
                         over_runs(runs, [&](const VariabilityRun& run) { return run.by_noise[noise].estimates[p]; }),
                         structure.parameters[p].typical_high - structure.parameters[p].typical_low));
    }
    auto& profile = summary.profiles.emplace_back();
    for (std::size_t item = 0; item < summary.items.size(); ++item) profile.push_back(noisy_item(runs, noise, item));
  }
  return summary;
}

void summarise_structure(StructureVariability& structure, std::vector<std::string>& notices) {
  const std::size_t each = structure.runs.size() / structure.conditions.size();
  auto& summaries = structure.summaries;
  for (const std::string& condition : structure.conditions) {
    const auto runs = std::span(structure.runs).subspan(summaries.size() * each, each);
    const bool same = std::ranges::all_of(runs, [&](const auto& run) { return run.items == runs.front().items; });
    summaries.emplace_back(summarise_runs(structure, runs, same)).condition = condition;
  }
  const auto lacks_items = [](const VariabilitySummary& summary) { return summary.items.empty(); };
  const bool drawn_items = std::ranges::any_of(summaries, lacks_items);
  if (drawn_items) {
    notices.push_back(fmt::format("{}: where each participant gets other test items, there are no results by item.",
                                  structure.study->name));
  }
  if (summaries.size() == 1) return;
  const bool one_grid = !drawn_items && std::ranges::all_of(summaries, [&](const VariabilitySummary& summary) {
    return grid_places(summary.items) == grid_places(summaries.front().items);
  });
  summaries.push_back(summarise_runs(structure, structure.runs, one_grid));
}

}  // namespace

Variability prepare_variability(std::span<const std::filesystem::path> configs, const VariabilityRequest& request) {
  Variability variability{request};
  for (const std::filesystem::path& config : configs) {
    StructureVariability structure = prepare_structure(config, variability);
    const auto same_name = [&](const auto& other) { return other.study->name == structure.study->name; };
    if (std::ranges::any_of(variability.structures, same_name)) {
      throw InputError(fmt::format("{}: an earlier config is also called \"{}\". Give each once, or rename one.",
                                   config.string(), structure.study->name));
    }
    variability.structures.push_back(std::move(structure));
    variability.inputs.push_back({config.string(), checksum(read_file(config))});
  }
  return variability;
}

void simulate_variability(Variability& variability, const Progress& progress) {
  const std::size_t runs = variability.request.runs;
  double total = 0;
  for (const StructureVariability& structure : variability.structures) total += structure.conditions.size() * runs;
  models::Workers workers(variability.request.threads);
  ProgressCounter counter(progress, total);
  for (StructureVariability& structure : variability.structures) {
    structure.runs.resize(structure.conditions.size() * runs);
    workers.for_each(structure.runs.size(), [&](std::size_t index) {
      structure.runs[index] = simulate_run(structure, structure.conditions[index / runs], index % runs);
      counter.advance();
    });
    summarise_structure(structure, variability.notices);
  }
}

}  // namespace kindred
