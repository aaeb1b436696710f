#include "runtime/report/participant/checks_report.hpp"

#include <fmt/format.h>

#include <cmath>

#include "runtime/report/charts/charts.hpp"
#include "runtime/report/document/wording.hpp"
#include "runtime/report/participant/verdicts.hpp"

namespace kindred::report {
namespace {

constexpr const char* neither = "neither";

// The model that a positive or negative `lead` speaks for, once it passes `margin`.
std::string leader(const PhaseResult& test, double lead, double margin) {
  return std::abs(lead) > margin ? test.models[lead > 0 ? 0 : 1].model : neither;
}

Figure cross_fit_figure(const PhaseResult& test, const AnalysisSettings& settings) {
  const LabelChecks& checks = *test.checks;
  const std::array names{test.models[0].model, test.models[1].model};
  const std::string actual = "actual answers: " + decimal(checks.difference, settings.least_squares ? 3 : 2);
  return {fmt::format("Difference in {} if each model were true", loss_name(settings)),
          fmt::format("Each fitted model answered this person's items in {}, and both were fitted again. Where the "
                      "two shapes overlap, the difference cannot tell the models apart.",
                      counted(settings.simulations, "simulation")),
          rival_distributions(checks.simulated, names, {actual, checks.difference, colours::ink})};
}

std::vector<TableCell> cross_fit_row(const PhaseResult& test) {
  const double first = test.checks->first_probability;
  return {{"Cross-fitting"},
          {leader(test, first - 0.5, toss_up_margin)},
          {fmt::format("If one of the two is true, it is {} with a probability of about {}.",
                       test.models[first >= 0.5 ? 0 : 1].model, probability(std::max(first, 1 - first)))}};
}

std::vector<TableCell> bootstrap_row(const PhaseResult& test, const AnalysisSettings& settings) {
  const LabelChecks& checks = *test.checks;
  const auto [low, high] = checks.difference_interval;
  const int places = settings.least_squares ? 3 : 2;
  const auto times = [&](double share) { return std::lround(share * settings.simulations); };
  return {
      {"Resampled answers"},
      {std::max(checks.first_wins, checks.second_wins) >= 0.975
           ? leader(test, checks.first_wins - checks.second_wins, 0)
           : neither},
      {fmt::format("Of {}, {} fits better in {} and {} in {}. The difference's 95% interval is {} to {}.",
                   counted(settings.simulations, "bootstrap sample"), test.models[0].model, times(checks.first_wins),
                   test.models[1].model, times(checks.second_wins), decimal(low, places), decimal(high, places))}};
}

std::vector<TableCell> held_out_row(const PhaseResult& test) {
  const CrossValidation& first = *test.models[0].cross_validation;
  const CrossValidation& second = *test.models[1].cross_validation;
  return {{"Held-out items"},
          {leader(test, second.brier - first.brier, 0.005)},
          {fmt::format("On items left out of the fit, {} has an error (Brier score) of {:.3f} and {} of {:.3f}. They "
                       "predict {} and {} of those answers.",
                       test.models[0].model, first.brier, test.models[1].model, second.brier, percent(first.accuracy),
                       percent(second.accuracy))}};
}

std::vector<TableCell> bayes_row(const PhaseResult& test) {
  const double log_factor = test.checks->log_bayes_factor;
  const double error = test.checks->log_bayes_factor_error;
  const double factor = std::exp(std::abs(log_factor));
  return {{"Bayes factor"},
          {leader(test, log_factor, std::log(3) + 2 * error)},
          {fmt::format("The answers are {} times as likely under {} (natural log {:.2f}, Monte Carlo error {:.2f}).",
                       factor > 1000 ? "over 1,000" : "about " + decimal(factor, factor < 10 ? 1 : 0),
                       test.models[log_factor >= 0 ? 0 : 1].model, std::abs(log_factor), error)}};
}

}  // namespace

void add_checks(Document& document, const PhaseResult& test, const AnalysisSettings& settings) {
  if (!test.checks) return;
  document.add_section(test_name(test) + ": how far the comparison can be trusted",
                       Figures{cross_fit_figure(test, settings)});
  Table table{{"Check", "Points to", "Result"}, 3, {cross_fit_row(test), bootstrap_row(test, settings)}};
  if (test.models[0].cross_validation && test.models[1].cross_validation) table.rows.push_back(held_out_row(test));
  table.rows.push_back(bayes_row(test));
  document.add(std::move(table));
  document.add(Paragraph{
      "Each check compares only these two models, and neither need be true. Only cross-fitting allows for how well "
      "they imitate each other on these items. The Bayes factor depends on its priors: a flat Dirichlet for the "
      "weights, and c log-uniform from 1 to 100 (or to its bound, if lower), with each feature's range counted as 1. A "
      "factor under 3 is weak evidence."});
}

}  // namespace kindred::report
