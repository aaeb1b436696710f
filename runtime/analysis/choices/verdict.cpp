#include "runtime/analysis/choices/verdict.hpp"

#include <cmath>

#include "models/core/spread.hpp"
#include "models/verdict/model_strategy.hpp"
#include "models/verdict/predictive_check.hpp"
#include "models/verdict/rule_strategy.hpp"
#include "runtime/analysis/choices/fitting.hpp"
#include "runtime/analysis/choices/model_choice.hpp"
#include "runtime/analysis/distributions.hpp"

namespace kindred {
namespace {

constexpr std::size_t draws_for_each_simulation = 5;
constexpr double most_trials_checked = 20'000;  // each is simulated a thousand times

// A criterion on one feature cannot be averaged with a criterion on another. So of the draws, only those are kept
// whose whole-number parameters have the commonest values.
std::vector<std::vector<double>> likeliest_form(std::span<const models::Parameter> parameters,
                                                std::vector<std::vector<double>> draws) {
  std::map<std::vector<double>, std::vector<std::vector<double>>> by_form;
  for (std::vector<double>& values : draws) {
    std::vector<double> form;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (parameters[i].kind == models::Parameter::Kind::discrete) form.push_back(values[i]);
    }
    by_form[form].push_back(std::move(values));
  }
  return std::move(std::ranges::max_element(by_form, {}, [](const auto& form) { return form.second.size(); })->second);
}

std::vector<PosteriorParameter> summarise(const models::ModelStrategy& strategy, const models::Posterior& posterior,
                                          const TestFitting& fitting, const AnalysisSettings& settings) {
  models::Estimates draw{strategy.parameters()};
  std::vector<std::vector<double>> drawn(draw.parameters.size());
  for (std::vector<double>& values : likeliest_form(draw.parameters, strategy.values(posterior.points))) {
    draw.values = std::move(values);
    const std::vector<double> weights = fitting.weights(draw);
    auto weight = weights.begin();
    for (std::size_t i = 0; i < drawn.size(); ++i)
      drawn[i].push_back(draw.parameters[i].kind == models::Parameter::Kind::weight ? *weight++ : draw.values[i]);
  }
  std::vector<PosteriorParameter> summaries;
  for (std::size_t i = 0; i < drawn.size(); ++i) {
    const models::Parameter& parameter = draw.parameters[i];
    if (parameter.kind == models::Parameter::Kind::discrete || settings.fixed.contains(parameter.name)) continue;
    summaries.push_back({parameter.name, models::median_of(drawn[i]), central_interval(drawn[i])});
  }
  return summaries;
}

void share_out_probability(std::vector<Candidate>& candidates) {
  std::vector<double> logs(candidates.size());
  std::ranges::transform(candidates, logs.begin(), [](const Candidate& one) { return one.evidence.log_value; });
  const std::vector<double> shares = models::shares_of(logs).first;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    candidates[i].probability = shares[i];
    for (std::size_t j = 0; j < shares.size(); ++j) {
      const double slope = shares[i] * ((i == j ? 1 : 0) - shares[j]);
      candidates[i].error = std::hypot(candidates[i].error, slope * candidates[j].evidence.error);
    }
  }
}

}  // namespace

std::vector<std::string> candidate_names(const TestTaken& test, const AnalysisSettings& settings) {
  return models::strategy_names(models_for(test, settings), test.design.task);
}

void add_verdict(PhaseResult& result, const TestTaken& test, models::StreamKey key, const AnalysisContext& context) {
  AnalysisSettings settings = context.settings;
  settings.recognition_fit = RecognitionFit::separate;
  const TestFitting fitting(test, {}, settings);
  const std::vector<std::string> names = candidate_names(test, settings);
  const std::size_t draws = draws_for_each_simulation * settings.simulations;

  Verdict& verdict = result.verdict.emplace();
  std::vector<models::Account> accounts(names.size());
  context.workers.for_each(names.size(), [&](std::size_t place) {
    if (names[place] == chance_label) {
      accounts[place] = models::account_of_guessing(test.design, test.counts);
    } else if (names[place] == rule_label) {
      models::RuleAccount rules = models::account_of_rules(test.design, test.counts, draws, key.with(rule_label));
      accounts[place] = std::move(rules.account);
      verdict.rule_feature = rules.feature;
      verdict.rule_reversed = rules.reversed;
    } else {
      const models::Model model = models_for(test, settings)[place];
      const models::ModelStrategy strategy(model, fitting.request(model));
      const models::Posterior posterior = strategy.posterior(test.counts, draws, key.with(names[place]));
      accounts[place] = models::account_of(strategy, posterior);
      result.models[place].posterior = summarise(strategy, posterior, fitting, settings);
    }
    context.advance(0);
  });
  for (std::size_t place = 0; place < names.size(); ++place)
    verdict.candidates.push_back({.name = names[place], .evidence = accounts[place].evidence});
  share_out_probability(verdict.candidates);
  if (verdict.best().error > 0.03 && settings.simulations >= AnalysisSettings().simulations)
    result.notices.emplace_back("The verdict's Monte Carlo error is over 3 points. More simulations would narrow it.");
  if (context.labels_only || test.answered > most_trials_checked) return;
  constexpr std::size_t replicates = 1000;
  const models::Account& best = accounts[&verdict.best() - verdict.candidates.data()];
  verdict.check_p = models::predictive_p_value(test.design, test.counts, best, replicates, key.with("check"));
}

}  // namespace kindred
