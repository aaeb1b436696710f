#include <doctest/doctest.h>

#include <cmath>
#include <numbers>
#include <numeric>

#include "models/core/errors.hpp"
#include "models/fit/apply.hpp"
#include "models/inference/generators.hpp"
#include "models/library/catalogue.hpp"
#include "tests/models/cases.hpp"

namespace kindred::models::cases {
namespace {

// Of the first category, from the parameters as the manual defines them.
double plain_bound(const std::string& name, const NamedValues& v, const Stimulus& x, double limit) {
  const auto normal = [limit](double z) { return std::erfc(-std::clamp(z, -limit, limit) / std::numbers::sqrt2) / 2; };
  const auto side = [&](const std::string& which, double noise) {
    const double beyond = x.at(std::lround(v.at("feature" + which)) - 1) - v.at("criterion" + which);
    return normal((v.at("direction" + which) == 1 ? beyond : -beyond) / noise);
  };
  if (name == "one-bound") return side("", v.at("noise"));
  if (name == "conjunction") {
    const double both = side("", v.at("noise")) * side("_2", v.at("noise") * v.at("noise_ratio"));
    return v.at("corner") == 1 ? both : 1 - both;
  }
  double sum = v.at("b1") * x[0] + v.at("b2") * x[1];
  if (name == "quadratic-bound")
    sum += v.at("b1_1") * x[0] * x[0] + v.at("b1_2") * x[0] * x[1] + v.at("b2_2") * x[1] * x[1];
  return normal((sum - v.at("criterion")) / v.at("noise"));
}

const std::map<std::string, std::size_t> bound_sizes{
    {"one-bound", 2}, {"conjunction", 3}, {"linear-bound", 3}, {"quadratic-bound", 6}};

// Two features in very different units. The second category lies in a corner that `turn` picks.
Design plane_of_items(std::size_t turn, RandomStream& random) {
  Design design{.prototypes = {{5, 300}, {5, 300}}, .memories = {{}}};
  for (std::size_t i = 0; i < 101; ++i) {
    const Stimulus item{random.uniform(1, 9), random.uniform(100, 500)};
    const bool corner = (item[0] > 5) == (turn % 2 == 0) && (item[1] > 300) == (turn / 2 % 2 == 0);
    design.memories[0].push_back({item, {corner ? 0.0 : 1.0, corner ? 1.0 : 0.0}});
    design.probes.push_back({item});
  }
  return design;
}

void check_bound(const std::string& name, std::size_t turn) {
  INFO(name, " ", turn);
  RandomStream random(StreamKey(turn).with(name));
  Design design = plane_of_items(turn, random);
  design.z_limit = turn % 3 == 0 ? 2.5 : 0;
  const Model model = find_model(name);
  const auto plain = [&](const NamedValues& values, std::size_t probe) {
    return plain_bound(name, values, design.probes[probe].features, design.z_limit > 0 ? design.z_limit : 25);
  };
  const NamedValues truth = draw_parameters(model.formula(design), random);
  Counts counts(2 * design.probes.size());
  for (std::size_t cell = 0; cell < counts.size(); cell += 2) counts[cell] = 1 + turn % 2;
  draw_responses(predict(model, design, truth).log_probabilities, Counts(counts), 2, random, counts);
  const Loss loss = turn == 7 ? Loss::ssd : Loss::nll;
  const auto loss_at = [&](const NamedValues& values) {
    double sum = 0;
    for (std::size_t probe = 0; probe < design.probes.size(); ++probe) {
      const double p = plain(values, probe);
      const double first = counts[2 * probe];
      const double second = counts[2 * probe + 1];
      sum += loss == Loss::ssd ? std::pow(p - first / (first + second), 2)
                               : -(first > 0 ? first * std::log(p) : 0) - (second > 0 ? second * std::log1p(-p) : 0);
    }
    return sum;
  };

  on_every_simd_target([&] {
    const std::vector<double> logs = predict(model, design, truth).log_probabilities;
    double worst = 0;
    for (std::size_t probe = 0; probe < design.probes.size(); ++probe)
      worst = std::max({worst, std::abs(std::exp(logs[2 * probe]) - plain(truth, probe)),
                        std::abs(std::exp(logs[2 * probe + 1]) + plain(truth, probe) - 1)});
    CHECK(worst < 1e-9);
    const auto fitter = fitter_for(model, {.designs = {design}, .counts = counts, .loss = loss});
    const Fit fit = fitter->fit(counts).front();
    const Estimates found = fitter->estimates(fit.point, 0);
    CHECK(found.free_parameters == bound_sizes.at(name));
    CHECK(fit.loss <= loss_at(truth));
    CHECK(fit.loss == doctest::Approx(loss_at(found.named())).epsilon(1e-6));
  });
}

TEST_CASE("Each decision bound follows its equation, and its fit is no worse than the truth") {
  for (const auto& [name, size] : bound_sizes) {
    for (std::size_t turn = 0; turn < 8; ++turn) check_bound(name, turn);
  }
}

TEST_CASE("Unclipped linear and quadratic bounds are R's probit regressions") {
  const std::vector x{1.2, 3.4, 2.2, 5.1, 4.4, 6.3, 7.7, 2.9, 8.1, 5.5, 6.9, 3.8, 9.2, 1.7, 7.1, 4.9};
  const std::vector<double> y{310, 120, 450, 280, 390, 150, 420, 200, 260, 480, 330, 170, 140, 240, 190, 360};
  const std::vector<double> first{0, 1, 0, 1, 0, 1, 0, 0, 1, 1, 1, 0, 1, 0, 0, 1};
  FitRequest request{{{.prototypes = {{5, 300}, {5, 300}}}}};
  for (std::size_t i = 0; i < x.size(); ++i) {
    request.designs[0].probes.push_back({{x[i], y[i]}});
    request.counts.insert(request.counts.end(), {first[i], 1 - first[i]});
  }
  // From glm(first ~ x + y, binomial("probit")) in R 4.2, and the same with the squares and the product.
  const auto linear = fitter_for(find_model("linear-bound"), request);
  const Fit fit = linear->fit(request.counts).front();
  const NamedValues found = linear->estimates(fit.point, 0).named();
  CHECK(fit.loss == doctest::Approx(8.79172578).epsilon(1e-7));
  CHECK(-found.at("criterion") / found.at("noise") == doctest::Approx(-1.20678589).epsilon(1e-3));
  CHECK(found.at("b1") / found.at("noise") == doctest::Approx(0.32260560).epsilon(1e-3));
  CHECK(1000 * found.at("b2") / found.at("noise") == doctest::Approx(-1.5329026).epsilon(1e-3));
  CHECK(fitter_for(find_model("quadratic-bound"), request)->fit(request.counts).front().loss ==
        doctest::Approx(7.607123785).epsilon(1e-7));
}

TEST_CASE("A bound marks noise that errorless answers leave open, and lets only its features be fixed") {
  RandomStream random(StreamKey(1));
  FitRequest request{{plane_of_items(0, random)}};
  for (const Probe& probe : request.designs[0].probes)
    request.counts.insert(request.counts.end(),
                          {probe.features[1] < 300 ? 1.0 : 0.0, probe.features[1] < 300 ? 0.0 : 1.0});
  const Model model = find_model("one-bound");
  const auto estimates = [&] {
    const auto fitter = fitter_for(model, request);
    return fitter->estimates(fitter->fit(request.counts).front().point, 0);
  };
  CHECK(estimates().at_bound == std::set<std::string>{"noise"});
  CHECK(estimates().named().at("feature") == 2);
  CHECK(estimates().named().at("direction") == 0);
  CHECK(std::abs(estimates().named().at("criterion") - 300) < 10);
  request.fixed = {{"feature", 1}, {"c", 3}};
  CHECK(estimates().named().at("feature") == 1);
  CHECK(estimates().at_bound.empty());
  request.fixed = {{"noise", 1}};
  CHECK_THROWS_AS(estimates(), InputError);
  CHECK_THROWS_AS(find_model("one-bound+guess"), InputError);
}

}  // namespace
}  // namespace kindred::models::cases
