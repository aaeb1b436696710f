#pragma once

#include <optional>
#include <span>
#include <vector>

namespace kindred::models {

enum class Label { first, second, comparable, chance };

struct LabelRule {
  bool raw_difference = false;
  double chance_alpha = 0.05;
  double difference_alpha = 0.25;  // both tails together
  double tie = 0;                  // fits closer than this are equal
};

struct PermutationTest {
  std::vector<double> p_chance;  // for each model
  std::vector<double> shuffled_differences;
  std::optional<double> p_first_better;  // none with one model, or where both fit perfectly
  std::optional<double> p_second_better;
  Label label = Label::chance;
  bool near_threshold = false;  // other shuffles could well give another label
};

// Positive where the first fit is better; 0 where both are perfect.
double fit_difference(double first, double second, bool raw);

// `shuffled` holds, for each model, its fit to every shuffle. The first two models are compared.
PermutationTest permutation_test(std::span<const double> observed, std::span<const std::vector<double>> shuffled,
                                 const LabelRule& rule);

double aic(double nll, std::size_t parameters);
double bic(double nll, std::size_t parameters, double trials);

struct CriterionLabel {
  std::size_t model = 0;  // the one with the lowest criterion
  bool chance = false;    // the null model's is as low
  bool tied = false;      // so is another model's
};
CriterionLabel criterion_label(std::span<const double> models, double null_model, double tie);

}  // namespace kindred::models
