#include "models/inference/labels.hpp"

#include <algorithm>
#include <cmath>

namespace kindred::models {
namespace {

bool both_perfect(double first, double second) { return std::max(first, second) < 0.0005; }  // both round to 0.000

double p_value(std::size_t as_extreme, std::size_t shuffles) { return (as_extreme + 1.0) / (shuffles + 1.0); }

void compare(PermutationTest& test, std::span<const double> observed, std::span<const std::vector<double>> shuffled,
             const LabelRule& rule) {
  const double difference = fit_difference(observed[0], observed[1], rule.raw_difference);
  const double tie = rule.raw_difference ? rule.tie : rule.tie / (observed[0] + observed[1]);
  std::size_t as_high = 0;
  std::size_t as_low = 0;
  for (std::size_t shuffle = 0; shuffle < shuffled[0].size(); ++shuffle) {
    const double by_chance = fit_difference(shuffled[0][shuffle], shuffled[1][shuffle], rule.raw_difference);
    test.shuffled_differences.push_back(by_chance);
    as_high += by_chance >= difference - tie ? 1 : 0;
    as_low += by_chance <= difference + tie ? 1 : 0;
  }
  if (both_perfect(observed[0], observed[1])) return;
  test.p_first_better = p_value(as_high, shuffled[0].size());
  test.p_second_better = p_value(as_low, shuffled[0].size());
}

// The label, with each threshold moved by so many of its Monte Carlo standard errors.
Label label_at(const PermutationTest& test, const LabelRule& rule, std::size_t shuffles, double errors) {
  const auto moved = [&](double alpha) { return alpha + errors * std::sqrt(alpha * (1 - alpha) / shuffles); };
  const auto compared = std::span(test.p_chance).first(std::min<std::size_t>(2, test.p_chance.size()));
  if (std::ranges::min(compared) >= moved(rule.chance_alpha)) return Label::chance;
  if (compared.size() == 1) return Label::first;
  if (!test.p_first_better) return Label::comparable;
  if (*test.p_first_better <= moved(rule.difference_alpha / 2)) return Label::first;
  return *test.p_second_better <= moved(rule.difference_alpha / 2) ? Label::second : Label::comparable;
}

}  // namespace

double fit_difference(double first, double second, bool raw) {
  if (both_perfect(first, second)) return 0;
  return raw ? second - first : (second - first) / (second + first);
}

PermutationTest permutation_test(std::span<const double> observed, std::span<const std::vector<double>> shuffled,
                                 const LabelRule& rule) {
  const std::size_t shuffles = shuffled.front().size();
  PermutationTest test;
  for (std::size_t model = 0; model < observed.size(); ++model) {
    const auto as_good = [&](double fit) { return fit <= observed[model] + rule.tie; };
    test.p_chance.push_back(p_value(std::ranges::count_if(shuffled[model], as_good), shuffles));
  }
  if (observed.size() > 1) compare(test, observed, shuffled, rule);
  test.label = label_at(test, rule, shuffles, 0);
  test.near_threshold =
      label_at(test, rule, shuffles, -2) != test.label || label_at(test, rule, shuffles, 2) != test.label;
  return test;
}

double aic(double nll, std::size_t parameters) { return 2 * nll + 2.0 * parameters; }

double bic(double nll, std::size_t parameters, double trials) { return 2 * nll + parameters * std::log(trials); }

CriterionLabel criterion_label(std::span<const double> models, double null_model, double tie) {
  const auto best = std::ranges::min_element(models);
  return {.model = static_cast<std::size_t>(best - models.begin()),
          .chance = null_model <= *best + 2 * tie,
          .tied = std::ranges::count_if(models, [&](double one) { return one <= *best + 2 * tie; }) > 1};
}

}  // namespace kindred::models
