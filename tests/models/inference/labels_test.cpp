#include "models/inference/labels.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "models/core/design.hpp"

namespace kindred::models {
namespace {

// So many shuffles that gave the two models these fits.
struct AlikeShuffles {
  std::size_t count;
  double first;
  double second;
};

PermutationTest tested(const std::vector<double>& observed, const std::vector<AlikeShuffles>& shuffles,
                       const LabelRule& rule = {}) {
  std::vector<std::vector<double>> fits(2);
  for (const auto& [count, first, second] : shuffles) {
    fits[0].insert(fits[0].end(), count, first);
    fits[1].insert(fits[1].end(), count, second);
  }
  return permutation_test(observed, fits, rule);
}

TEST_CASE("A p-value is (b + 1) / (N + 1), and ties count as extreme") {
  CHECK(tested({10, 20}, {{3, 9, 30}, {6, 30, 30}}).p_chance == std::vector{0.4, 0.1});
  const PermutationTest test = tested({10, 20}, {{1, 10, 20}, {2, 10.00005, 20}, {6, 10.001, 20}}, {.tie = 1e-4});
  CHECK(test.p_chance == std::vector{0.4, 1.0});
  CHECK(test.p_first_better == 0.4);
  CHECK(test.p_second_better == 1);
}

TEST_CASE("The label is chance unless one of the compared models has p below the threshold") {
  CHECK(tested({10, 20}, {{19, 30, 30}}).label == Label::chance);  // p = .05
  CHECK(tested({10, 20}, {{20, 30, 30}}).label == Label::first);
  CHECK(tested({10, 20}, {{19, 30, 30}}, {.chance_alpha = 0.1}).label == Label::first);
  CHECK(tested({40, 20}, {{99, 30, 30}}).label == Label::second);
  const std::vector three(3, std::vector(99, 30.0));
  CHECK(permutation_test(std::vector{40.0, 40.0, 1.0}, three, {}).label == Label::chance);
  const PermutationTest alone = permutation_test(std::vector{1.0}, std::span(three).first(1), {});
  CHECK(alone.label == Label::first);
  CHECK_FALSE(alone.p_first_better);
}

TEST_CASE("A model wins in the outer eighth of the differences on its side") {
  CHECK(tested({10, 20}, {{9, 30, 90}, {70, 30, 30}}).label == Label::first);  // p = 10 / 80
  CHECK(tested({10, 20}, {{10, 30, 90}, {69, 30, 30}}).label == Label::comparable);
  CHECK(tested({20, 10}, {{9, 90, 30}, {70, 30, 30}}).label == Label::second);
  CHECK(tested({20, 10}, {{10, 90, 30}, {69, 30, 30}}).label == Label::comparable);
  CHECK(tested({10, 20}, {{9, 30, 90}, {70, 30, 30}}, {.difference_alpha = 0.2}).label == Label::comparable);
}

TEST_CASE("A difference can be large relative to the fits, yet small raw") {
  CHECK(fit_difference(1, 3, true) == 2);
  CHECK(fit_difference(1, 3, false) == 0.5);
  CHECK(fit_difference(3, 1, false) == -0.5);
  const std::vector<AlikeShuffles> shuffles{{50, 40, 45}, {49, 45, 40}};
  CHECK(tested({1, 3}, shuffles).label == Label::first);
  CHECK(tested({1, 3}, shuffles, {.raw_difference = true}).label == Label::comparable);
}

TEST_CASE("Two fits that round to 0.000 are comparable, with no p-values for their difference") {
  const PermutationTest perfect = tested({0, 0.00049}, {{99, 30, 30}});
  CHECK(perfect.label == Label::comparable);
  CHECK_FALSE(perfect.p_first_better);
  CHECK_FALSE(perfect.p_second_better);
  CHECK(tested({0, 0.00051}, {{99, 30, 30}}).label == Label::first);
  CHECK(tested({0, 0}, {{99, 0, 0}}).label == Label::chance);
}

TEST_CASE("A label is near a threshold only if Monte Carlo error could change it") {
  // Of 9,999 shuffles, two standard errors are 44 at p = .05, and 66 at p = .125.
  const auto near_chance = [](std::size_t as_good) {
    return tested({10, 20}, {{as_good, 5, 5}, {9999 - as_good, 30, 30}}).near_threshold;
  };
  const auto near_winning = [](std::size_t as_different) {
    return tested({10, 20}, {{as_different, 30, 90}, {9999 - as_different, 30, 30}}).near_threshold;
  };
  for (const int away : {-40, 40}) CHECK(near_chance(499 + away));
  for (const int away : {-50, 50}) CHECK_FALSE(near_chance(499 + away));
  for (const int away : {-60, 60}) CHECK(near_winning(1249 + away));
  for (const int away : {-70, 70}) CHECK_FALSE(near_winning(1249 + away));
  CHECK_FALSE(tested({10, 20}, {{499, 15, 15}, {9500, 30, 30}}).near_threshold);  // the first model is clear
}

TEST_CASE("AIC and BIC charge for parameters, and the lowest of them names the label") {
  CHECK(aic(10, 3) == 26);
  CHECK(bic(10, 3, 68) == doctest::Approx(32.658523));
  CHECK(response_rate_loss(Counts{2, 0, 1, 1}, 2) == doctest::Approx(-3 * std::log(0.75) - std::log(0.25)));
  CHECK(response_rate_loss(Counts{2, 0, 1, 0}, 2) == 0);
  const auto label = [](const std::vector<double>& criteria, double null_model) {
    const auto [model, chance, tied] = criterion_label(criteria, null_model, 1e-4);
    return std::tuple(model, chance, tied);
  };
  CHECK(label({20, 21, 5}, 30) == std::tuple(2, false, false));
  CHECK(label({31, 21}, 30) == std::tuple(1, false, false));
  CHECK(label({20, 25, 20.0001}, 30) == std::tuple(0, false, true));
  CHECK(label({20, 21}, 20.0001) == std::tuple(0, true, false));
  CHECK(label({20}, 30) == std::tuple(0, false, false));
}

}  // namespace
}  // namespace kindred::models
