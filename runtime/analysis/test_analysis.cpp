#include "runtime/analysis/test_analysis.hpp"

#include <fmt/core.h>

#include <cmath>

#include "models/inference/labels.hpp"
#include "models/inference/resampling.hpp"
#include "runtime/analysis/model_result.hpp"

namespace kindred {
namespace {

Histogram histogram(std::span<const double> values) {
  constexpr std::size_t bins = 40;
  if (values.empty()) return {};
  auto [low, high] = std::ranges::minmax(values);
  if (high - low < models::fit_accuracy) {
    low -= 0.01;
    high += 0.01;
  }
  Histogram result{low, high, std::vector<std::size_t>(bins)};
  for (const double value : values) {
    ++result.counts[std::min(bins - 1, static_cast<std::size_t>((value - low) / (high - low) * bins))];
  }
  return result;
}

std::string label_name(models::Label label, const PhaseResult& result) {
  if (label == models::Label::chance) return std::string(chance_label);
  if (label == models::Label::comparable) return std::string(comparable_label);
  return result.models[label == models::Label::first ? 0 : 1].model;
}

void label_by_criteria(PhaseResult& result, const TestTaken& test) {
  const double null_nll = models::response_rate_loss(test.counts, test.responses.size());
  const std::size_t rates = test.responses.size() - 1;
  std::vector<double> aics;
  std::vector<double> bics;
  for (const ModelResult& model : result.models) {
    aics.push_back(model.aic);
    bics.push_back(model.bic);
  }
  result.strategy_aic =
      label_name(models::criterion_label(aics, models::aic(null_nll, rates), models::fit_accuracy), result);
  result.strategy_bic = label_name(
      models::criterion_label(bics, models::bic(null_nll, rates, test.answered), models::fit_accuracy), result);
}

void label_by_shuffles(PhaseResult& result, std::span<const std::vector<double>> shuffled,
                       const AnalysisSettings& settings) {
  std::vector<double> observed;
  observed.reserve(result.models.size());
  for (const ModelResult& model : result.models) observed.push_back(model.fit);
  const models::PermutationTest test = models::permutation_test(
      observed, shuffled,
      {settings.raw_difference, settings.chance_alpha, settings.difference_alpha, models::fit_accuracy});
  for (std::size_t model = 0; model < observed.size(); ++model) {
    result.models[model].p_chance = test.p_chance[model];
    result.models[model].shuffled_fits = histogram(shuffled[model]);
  }
  result.shuffled_differences = histogram(test.shuffled_differences);
  result.p_first_better = test.p_first_better;
  result.p_second_better = test.p_second_better;
  result.strategy = label_name(test.label, result);
  if (test.near_threshold) {
    result.notices.emplace_back(
        "A p-value is within Monte Carlo error of its threshold, so another seed could change the label. More "
        "permutations would narrow the error.");
  }
}

std::vector<std::vector<double>> fit_shuffles(std::span<const models::Search> searches, const TestFitting& fitting,
                                              models::StreamKey key, const AnalysisContext& context) {
  const std::size_t shuffles = context.settings.permutations;
  const models::Shuffler shuffler(searches.front().problem().blocks()[fitting.block()], fitting.counts());
  std::vector<std::vector<double>> losses(searches.size(), std::vector<double>(shuffles));
  models::fit_replicates(
      searches,
      {.replicates = shuffles,
       .draw = [&](std::size_t shuffle, std::span<double> drawn) { shuffler.shuffle(key.with(shuffle), drawn); },
       .keep = [&](std::size_t shuffle, std::size_t model,
                   const models::Fit& fit) { losses[model][shuffle] = fit.block_losses[fitting.block()]; },
       .advance = [&](std::size_t done) { context.advance(static_cast<double>(done) / shuffles); }},
      context.workers);
  return losses;
}

}  // namespace

PhaseResult analyze_test(const Participant& participant, const TestTaken& test, std::span<const TestTaken> tests,
                         const AnalysisContext& context) {
  const AnalysisSettings& settings = context.settings;
  const TestFitting fitting(test, tests, settings);
  PhaseResult result{.role = test.role, .segment = test.segment, .responses = test.responses, .trials = test.answered};
  result.notices = fitting.notices(participant.feature_names);

  std::vector<models::Search> searches;
  for (const models::Model& model : context.models) {
    const models::Search& search = searches.emplace_back(fitting.problem(model), fitting.counts());
    result.models.push_back(describe_fit(model, search.problem(), search.fit(fitting.counts()).front(), fitting));
  }
  label_by_criteria(result, test);
  if (result.models.size() > 1) {
    result.difference = models::fit_difference(result.models[0].fit, result.models[1].fit, settings.raw_difference);
  }

  const bool whole = std::ranges::all_of(test.counts, [](double count) { return count == std::round(count); });
  if (settings.permutations > 0 && whole) {
    const auto key = models::StreamKey(settings.seed).with(participant.id).with("shuffle").with(test.title());
    label_by_shuffles(result, fit_shuffles(searches, fitting, key, context), settings);
  } else {
    if (settings.permutations > 0)
      result.notices.emplace_back("Fractional counts cannot be shuffled, so there is no permutation test.");
    context.advance(1);
  }
  return result;
}

}  // namespace kindred
