#include "runtime/analysis/choices/choice_analysis.hpp"

#include <fmt/core.h>

#include <cmath>

#include "models/fit/apply.hpp"
#include "models/inference/labels.hpp"
#include "models/inference/resampling.hpp"
#include "models/library/catalogue.hpp"
#include "runtime/analysis/choices/group_means.hpp"
#include "runtime/analysis/choices/label_checks.hpp"
#include "runtime/analysis/choices/model_choice.hpp"
#include "runtime/analysis/choices/model_result.hpp"
#include "runtime/analysis/distributions.hpp"

namespace kindred {
namespace {

constexpr double shuffles_share = 0.8;  // of a test's work, for the progress bar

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
                       const models::LabelRule& rule) {
  std::vector<double> observed;
  observed.reserve(result.models.size());
  for (const ModelResult& model : result.models) observed.push_back(model.fit);
  const models::PermutationTest test = models::permutation_test(observed, shuffled, rule);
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

using Shuffle = std::function<void(models::StreamKey, std::span<double>)>;

// A group's mean is shuffled within each member, and averaged again.
Shuffle shuffle_of(const TestFitting& fitting) {
  const models::Design& design = fitting.test().design;
  if (fitting.test().members.empty()) {
    return std::bind_front(&models::Shuffler::shuffle,
                           models::Shuffler(design, fitting.counts(), fitting.first_cell()));
  }
  std::vector<models::Shuffler> shufflers;
  for (const models::Counts& member : fitting.test().members) shufflers.emplace_back(design, member);
  return [&fitting, shufflers](models::StreamKey key, std::span<double> counts) {
    std::vector<models::Counts> members = fitting.test().members;
    for (std::size_t member = 0; member < members.size(); ++member)
      shufflers[member].shuffle(key.with(member), members[member]);
    std::ranges::copy(fitting.counts(), counts.begin());
    std::ranges::copy(mean_profile(members, fitting.test().responses.size()), &counts[fitting.first_cell()]);
  };
}

bool can_be_shuffled(const TestTaken& test) {
  const auto whole = [](const models::Counts& counts) {
    return std::ranges::all_of(counts, [](double count) { return std::abs(count - std::round(count)) < 1e-9; });
  };
  return test.members.empty() ? whole(test.counts) : std::ranges::all_of(test.members, whole);
}

// Some apparent users of a model simply watch one feature.
std::optional<SingleFeature> single_feature(const TestTaken& test, const PhaseResult& result) {
  const std::string& label = result.strategy.empty() ? result.strategy_aic : result.strategy;
  const bool binary = std::ranges::all_of(test.design.probes, models::is_binary, &models::Probe::features);
  if (test.role != Role::categorization || test.responses.size() != 2 || !binary || label == chance_label)
    return std::nullopt;
  const auto compared = std::span(result.models).first(std::min<std::size_t>(2, result.models.size()));
  auto winner = std::ranges::find(compared, label, &ModelResult::model);
  if (winner == compared.end()) winner = std::ranges::min_element(compared, {}, &ModelResult::aic);
  if (winner->weights.empty()) return std::nullopt;  // it is a rule itself

  const models::Design bare{
      .prototypes = {2, models::Stimulus(test.design.features())}, .memories = {{}}, .probes = test.design.probes};
  const auto fitter = models::fitter_for(models::find_model("rule"), {{bare}, test.counts});
  const models::Fit fit = fitter->fit(test.counts).front();
  const models::Estimates found = fitter->estimates(fit.point, 0);
  const auto value = [&](std::string_view name) {
    return found.values[*models::find_parameter(found.parameters, name)];
  };
  const SingleFeature rule{static_cast<std::size_t>(value("feature")) - 1, 1 - value("error"),
                           models::aic(fit.loss, found.free_parameters)};
  const double null_aic = models::aic(models::response_rate_loss(test.counts, 2), 1);
  return rule.aic <= std::min(winner->aic, null_aic) || rule.followed >= 0.95 - 1e-4 ? std::optional(rule)
                                                                                     : std::nullopt;
}

std::vector<std::vector<double>> fit_shuffles(std::span<const std::unique_ptr<models::Fitter>> fitters,
                                              const TestFitting& fitting, models::StreamKey key,
                                              const AnalysisContext& context) {
  const std::size_t shuffles = context.settings.permutations;
  const Shuffle deal = shuffle_of(fitting);
  std::vector<std::vector<double>> losses(fitters.size(), std::vector<double>(shuffles));
  models::fit_replicates(
      fitters,
      {.replicates = shuffles,
       .cells = fitting.counts().size(),
       .draw = [&](std::size_t shuffle, std::span<double> drawn) { deal(key.with(shuffle), drawn); },
       .keep = [&](std::size_t shuffle, std::size_t model,
                   const models::Fit& fit) { losses[model][shuffle] = fit.block_losses[fitting.block()]; },
       .advance = [&](std::size_t done) { context.advance(shuffles_share * done / shuffles); }},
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

  std::vector<std::unique_ptr<models::Fitter>> fitters;
  std::vector<models::Fit> fits;
  for (const models::Model& model : models_for(test.design.task, settings)) {
    const models::Fitter& fitter = *fitters.emplace_back(models::fitter_for(model, fitting.request(model)));
    fits.push_back(fitter.fit(fitting.counts()).front());
    result.models.push_back(describe_fit(model, fitter, fits.back(), fitting));
  }
  if (std::string reason = why_no_label(test.design, settings); !reason.empty()) {
    result.notices.push_back(std::move(reason));
    context.advance(1);
    return result;
  }
  label_by_criteria(result, test);
  if (result.models.size() > 1) {
    result.difference = models::fit_difference(result.models[0].fit, result.models[1].fit, settings.raw_difference);
  }

  const models::LabelRule rule{
      settings.raw_difference, settings.chance_alpha, settings.difference_alpha,
      models::fit_accuracy / models::loss_scale(settings.least_squares ? models::Loss::ssd : models::Loss::nll)};
  const auto key = models::StreamKey(settings.seed).with(participant.id);
  const bool whole = can_be_shuffled(test);
  std::vector<std::vector<double>> shuffled;
  if (settings.permutations > 0 && whole) {
    shuffled = fit_shuffles(fitters, fitting, key.with("shuffle").with(test.title()), context);
    label_by_shuffles(result, shuffled, rule);
  } else if (settings.permutations > 0) {
    result.notices.emplace_back("Fractional counts cannot be shuffled, so there is no permutation test.");
  }
  if (settings.simulations > 0 && whole && test.members.empty() && fitters.size() > 1) {
    check_label(result,
                {fitting, std::span(fitters).first<2>(), std::span(fits).first<2>(), shuffled, rule,
                 key.with("checks").with(test.title())},
                context);
  }
  context.advance(shuffled.empty() ? 1 : 1 - shuffles_share);
  result.single_feature = single_feature(test, result);
  return result;
}

}  // namespace kindred
