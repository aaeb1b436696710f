#include "runtime/analysis/choices/choice_analysis.hpp"

#include <fmt/core.h>

#include <cmath>

#include "models/fit/apply.hpp"
#include "models/inference/labels.hpp"
#include "models/inference/resampling.hpp"
#include "runtime/analysis/choices/group_means.hpp"
#include "runtime/analysis/choices/held_out.hpp"
#include "runtime/analysis/choices/model_choice.hpp"
#include "runtime/analysis/choices/model_result.hpp"
#include "runtime/analysis/choices/verdict.hpp"
#include "runtime/analysis/distributions.hpp"

namespace kindred {
namespace {

constexpr double shuffles_share = 0.9;  // of a test's work, for the progress bar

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
  const auto lowest = [&](std::span<const double> criteria, double of_null_model) {
    const auto [model, chance, tied] = models::criterion_label(criteria, of_null_model, models::fit_accuracy);
    if (chance || tied) return std::string(chance ? chance_label : comparable_label);
    return result.models[model].model;
  };
  result.strategy_aic = lowest(aics, models::aic(null_nll, rates));
  result.strategy_bic = lowest(bics, models::bic(null_nll, rates, test.answered));
}

void label_by_shuffles(PhaseResult& result, std::span<const std::vector<double>> shuffled,
                       const AnalysisSettings& settings) {
  const models::LabelRule rule{
      settings.raw_difference, settings.chance_alpha, settings.difference_alpha,
      models::fit_accuracy / models::loss_scale(settings.least_squares ? models::Loss::ssd : models::Loss::nll)};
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
        "A p-value is within Monte Carlo error of its threshold, so another seed could change the permutation test's "
        "label. More permutations would narrow the error.");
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

TestAnalysis::TestAnalysis(const Participant& participant, const TestTaken& test, std::span<const TestTaken> tests,
                           const AnalysisContext& context)
    : context_(context),
      key_(streams_of(participant, context.settings)),
      result_{.role = test.role,
              .segment = test.segment,
              .responses = test.responses,
              .trials = test.answered,
              .stage_starts = test.stage_starts,
              .rows = test.rows} {
  if (test.design.memories.empty()) return;  // the items have no features
  const AnalysisSettings& settings = context.settings;
  const TestFitting& fitting = fitting_.emplace(test, tests, settings);
  result_.notices = fitting.notices(participant.feature_names);

  const bool learning = test.role == Role::learning;
  const std::vector<models::Model> chosen = models_for(test, settings);
  fitters_.resize(chosen.size());
  result_.models.resize(chosen.size());
  const auto effort = learning && context.labels_only ? models::Effort::quick : models::Effort::full;
  context.workers.for_each(chosen.size(), [&](std::size_t i) {
    fitters_[i] = models::fitter_for(chosen[i], fitting.request(chosen[i]));
    result_.models[i] =
        describe_fit(chosen[i], *fitters_[i], fitters_[i]->fit(fitting.counts(), effort).front(), fitting);
    context.advance(0);
  });
  if (std::string reason = why_no_label(test, settings); !reason.empty()) {
    result_.notices.push_back(std::move(reason));
    fitting_.reset();
    return;
  }
  label_by_criteria(result_, test);
  if (result_.models.size() > 1) {
    result_.difference = models::fit_difference(result_.models[0].fit, result_.models[1].fit, settings.raw_difference);
  }

  if (settings.simulations > 0 && can_be_shuffled(test) && test.members.empty() && (learning || fitters_.size() > 1))
    add_verdict(result_, test, key_.with("verdict").with(test.title()), context);
}

PhaseResult TestAnalysis::finish() && {
  if (!fitting_) {
    context_.advance(1);
    return std::move(result_);
  }
  const AnalysisSettings& settings = context_.settings;
  const TestFitting& fitting = *fitting_;
  const TestTaken& test = fitting.test();
  const bool whole = can_be_shuffled(test);
  // Thousands of fits of a learning model would take hours.
  const bool resamples = whole && !test.adaptive && test.role != Role::learning;
  for (std::size_t model = 0; model < 2 && resamples && result_.verdict && !context_.labels_only; ++model) {
    const auto held_out =
        held_out_probabilities(*fitters_[model], fitting, key_.with("checks").with(test.title()).with("folds"));
    if (!held_out.empty()) result_.models[model].cross_validation = score_held_out(held_out, test);
  }
  // One bound mostly contains another, so the difference between their fits would always favour the larger.
  const std::vector<models::Model> chosen = models_for(test, settings);
  const bool nested = chosen.size() > 1 && chosen[0].is_bound() && chosen[1].is_bound();
  const bool shuffles = settings.permutations > 0 && resamples && !nested;
  context_.advance(shuffles ? 1 - shuffles_share : 1);
  if (shuffles) {
    label_by_shuffles(result_, fit_shuffles(fitters_, fitting, key_.with("shuffle").with(test.title()), context_),
                      settings);
  } else if (settings.permutations > 0 && !whole) {
    result_.notices.emplace_back(
        "Fractional counts cannot be shuffled, so there is no permutation test and no verdict.");
  }
  return std::move(result_);
}

PhaseResult analyze_test(const Participant& participant, const TestTaken& test, std::span<const TestTaken> tests,
                         const AnalysisContext& context) {
  return TestAnalysis(participant, test, tests, context).finish();
}

}  // namespace kindred
