#include "runtime/analysis/judgments/judgments.hpp"

#include <fmt/core.h>

#include <cmath>

#include "models/fit/apply.hpp"
#include "models/noise/ideal_observer.hpp"
#include "runtime/analysis/choices/held_out.hpp"
#include "runtime/analysis/choices/model_choice.hpp"
#include "runtime/analysis/choices/model_result.hpp"

namespace kindred {
namespace {

constexpr std::size_t least_repeated_items = 3;

std::optional<double> root_mean_square(std::span<const JudgedItem> items, const auto& value_of) {
  double squares = 0;
  double count = 0;
  for (const JudgedItem& item : items) {
    const std::optional<double> value = value_of(item);
    if (!value) continue;
    squares += *value * *value;
    ++count;
  }
  return count > 0 ? std::optional(std::sqrt(squares / count)) : std::nullopt;
}

// Where the categories are not clouds of exemplars, an item's share of feedback or else its category is the truth.
std::vector<JudgedItem> judged_items(const Participant& participant, const TestTaken& test) {
  const std::vector<double> ideal = models::ideal_probabilities(test.design);
  std::map<models::Stimulus, std::string> categories;
  for (const Trial& trial : participant.trials) {
    if (trial.is_judged() && !trial.category.empty()) categories[trial.features] = trial.category;
  }
  std::vector<JudgedItem> items;
  for (const models::Probe& probe : test.design.probes) {
    JudgedItem item{probe.features, models::spread_of(test.judgments[items.size()])};
    if (!ideal.empty()) {
      item.ideal = ideal[items.size()];
    } else if (const models::Exemplar* const studied = test.design.studied(probe)) {
      item.ideal = studied->shares.front();
    } else if (categories.contains(item.item)) {
      item.ideal = categories.at(item.item) == test.responses.front() ? 1 : 0;
    }
    items.push_back(std::move(item));
  }
  return items;
}

double held_out_rmsd(std::span<const double> probabilities, const TestTaken& test) {
  double squares = 0;
  for (std::size_t probe = 0; probe < test.judgments.size(); ++probe)
    squares += std::pow(probabilities[2 * probe] - models::spread_of(test.judgments[probe]).mean, 2);
  return std::sqrt(squares / test.judgments.size());
}

JudgmentFit fit_judgments(const models::Model& model, const TestFitting& fitting, const AnalysisSettings& settings,
                          models::StreamKey key) {
  const TestTaken& test = fitting.test();
  const auto fitter = models::fitter_for(model, fitting.request(model));
  const ModelResult described = describe_fit(model, *fitter, fitter->fit(test.counts).front(), fitting);
  JudgmentFit fit{.model = described.model,
                  .parameters = named_parameters(described),
                  .at_bound = described.at_bound,
                  .free_parameters = described.free_parameters,
                  .ssd = described.ssd,
                  .rmsd = std::sqrt(described.ssd / test.design.probes.size()),
                  .pva = described.pva};
  for (const ItemPrediction& item : described.predictions) {
    if (!item.observed.empty()) fit.predicted.push_back(item.probabilities.front());
  }
  if (settings.simulations > 0 && test.design.probes.size() > 1)
    fit.held_out_rmsd = held_out_rmsd(held_out_probabilities(*fitter, fitting, key), test);
  return fit;
}

void look_for_source(JudgmentResult& result, const TestTaken& test, const models::Model& model,
                     const AnalysisSettings& settings, models::StreamKey key) {
  models::Design design = test.design;
  design.probes.clear();
  std::vector<std::vector<double>> judgments;
  for (std::size_t item = 0; item < test.judgments.size(); ++item) {
    if (test.judgments[item].size() < models::least_repeats) continue;
    result.repeated.push_back(item);
    design.probes.push_back(test.design.probes[item]);
    judgments.push_back(test.judgments[item]);
  }
  const models::Formula formula = model.formula(design);
  const std::string obstacle = models::noise_obstacle(models::Noise::none, formula);
  const auto& fitted = result.fits[result.best].parameters;
  if (judgments.size() < least_repeated_items) {
    result.why_no_diagnosis = fmt::format("That needs at least {} items with {} or more judgments each.",
                                          least_repeated_items, models::least_repeats);
  } else if (result.variability() < 1e-9) {
    result.why_no_diagnosis = "Each item always got the same judgment.";
  } else if (!obstacle.empty()) {
    result.why_no_diagnosis = fmt::format("The best fit is by {}, and {}.", model.name(), obstacle);
  } else if (settings.simulations == 0) {
    result.why_no_diagnosis = "That needs simulations, which were switched off.";
  } else {
    result.noise =
        models::diagnose_noise(formula, {fitted.begin(), fitted.end()}, judgments, 2 * settings.simulations, key);
  }
}

}  // namespace

std::optional<double> JudgmentResult::bias() const { return root_mean_square(items, std::mem_fn(&JudgedItem::bias)); }

std::optional<double> JudgmentResult::variability() const {
  return root_mean_square(items, [](const JudgedItem& item) {
    return item.judged.count > 1 ? std::optional(item.judged.sd) : std::nullopt;
  });
}

std::string_view JudgmentResult::source() const {
  return noise && noise->named ? models::noise_name(noise->signatures[noise->closest].source) : "";
}

JudgmentResult analyze_judgments(const Participant& participant, const TestTaken& test,
                                 const AnalysisContext& context) {
  AnalysisSettings settings = context.settings;
  settings.least_squares = true;
  settings.recognition_fit = RecognitionFit::separate;
  const TestFitting fitting(test, {}, settings);
  const auto key = streams_of(participant, settings).with("judgments").with(test.segment);
  const std::vector<models::Model> chosen = models_for(test.design.task, settings);

  JudgmentResult result{.segment = test.segment,
                        .trials = test.answered,
                        .items = judged_items(participant, test),
                        .fits = std::vector<JudgmentFit>(chosen.size()),
                        .notices = fitting.notices(participant.feature_names)};
  if (std::string reason = why_no_label(test, settings); !reason.empty()) result.notices.push_back(std::move(reason));
  context.workers.for_each(chosen.size(), [&](std::size_t model) {
    result.fits[model] = fit_judgments(chosen[model], fitting, settings, key.with("folds"));
  });
  result.best = std::ranges::min_element(result.fits, {}, &JudgmentFit::ssd) - result.fits.begin();
  context.advance(0.3);
  look_for_source(result, test, chosen[result.best], settings, key);
  context.advance(0.7);
  return result;
}

}  // namespace kindred
