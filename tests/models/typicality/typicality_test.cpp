#include "models/typicality/typicality.hpp"

#include <doctest/doctest.h>
#include <nlopt.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

namespace kindred::models {
namespace {

using Form = TypicalityModel::Form;

Space scattered_items(std::size_t items, std::size_t dimensions, RandomStream& random) {
  Space space{dimensions, std::vector<double>(items * dimensions)};
  for (double& x : space.coordinates) x = random.uniform(-1.3, 1.3) / std::sqrt(dimensions);
  return space;
}

// The paper's formulas as they stand, and NLopt to maximise their correlation.
struct PlainTypicality {
  Space space;
  Form form;
  std::vector<double> frequencies;
  Ratings ratings;

  [[nodiscard]] long double predict(std::size_t item, double c, std::span<const double> weights) const {
    const auto similarity = [&](auto coordinate) {
      double sum = 0;
      for (std::size_t k = 0; k < weights.size(); ++k)
        sum += weights[k] * std::pow(space.at(item, k) - coordinate(k), 2);
      return std::exp(-c * std::sqrt(sum));
    };
    if (form == Form::prototype) {
      return similarity([&](std::size_t k) {
        double sum = 0;
        for (std::size_t j = 0; j < space.items(); ++j) sum += frequencies[j] * space.at(j, k);
        return sum / std::accumulate(frequencies.begin(), frequencies.end(), 0.0);
      });
    }
    long double sum = frequencies[item] - frequencies[0];  // less a constant, to keep the digits at a high c
    for (std::size_t j = 0; j < space.items(); ++j) {
      if (j != item) sum += frequencies[j] * similarity([&](std::size_t k) { return space.at(j, k); });
    }
    return sum;
  }

  [[nodiscard]] double correlation(double c, std::span<const double> weights) const {
    long double n = 0, x = 0, y = 0, xx = 0, yy = 0, xy = 0;
    for (std::size_t item = 0; item < ratings.size(); ++item) {
      if (!ratings[item]) continue;
      const long double predicted = predict(item, c, weights);
      n += 1;
      x += predicted;
      y += *ratings[item];
      xx += predicted * predicted;
      yy += *ratings[item] * *ratings[item];
      xy += predicted * *ratings[item];
    }
    return (n * xy - x * y) / std::sqrt((n * xx - x * x) * (n * yy - y * y));
  }

  // The point holds the logarithms of c and of the weights before they are made to sum to 1.
  [[nodiscard]] double best_by_nlopt(int starts, RandomStream& random) {
    const nlopt_func objective = [](unsigned size, const double* point, double*, void* self) {
      std::vector<double> weights(point + 1, point + size);
      double sum = 0;
      for (double& weight : weights) sum += weight = std::exp(weight);
      for (double& weight : weights) weight /= sum;
      return static_cast<PlainTypicality*>(self)->correlation(std::exp(point[0]), weights);
    };
    const std::size_t size = space.dimensions + 1;
    const std::unique_ptr<nlopt_opt_s, void (*)(nlopt_opt)> solver(nlopt_create(NLOPT_LN_BOBYQA, size), nlopt_destroy);
    std::vector<double> low(size, -16);
    std::vector<double> high(size, 0);
    low[0] = std::log(least_typicality_c);
    high[0] = std::log(most_typicality_c);
    nlopt_set_lower_bounds(solver.get(), low.data());
    nlopt_set_upper_bounds(solver.get(), high.data());
    nlopt_set_max_objective(solver.get(), objective, this);
    nlopt_set_initial_step1(solver.get(), 1);
    nlopt_set_xtol_abs1(solver.get(), 1e-3);
    nlopt_set_maxeval(solver.get(), 400);
    double best = -1;
    for (int start = 0; start < starts; ++start) {
      std::vector<double> point{random.uniform(-1, high[0])};
      while (point.size() < size) point.push_back(random.uniform(-6, 0));
      double r = -1;
      nlopt_optimize(solver.get(), point.data(), &r);
      best = std::max(best, r);
    }
    return best;
  }
};

TEST_CASE("typicality fits give the r of their parameters, and NLopt finds no higher one") {
  RandomStream random(StreamKey(9));
  for (int round = 0; round < 16; ++round) {
    CAPTURE(round);
    PlainTypicality plain{scattered_items(12, 2 + round / 8, random),
                          round % 2 == 0 ? Form::prototype : Form::exemplar};
    const bool weighted = round % 4 >= 2;
    for (std::size_t item = 0; item < 12; ++item) {
      plain.frequencies.push_back(weighted ? random.below(20) : 1);
      plain.ratings.emplace_back(random.uniform(0, 10) - 8 * std::abs(plain.space.at(item, 0)));
    }
    if (round % 3 == 0) plain.ratings[4].reset();
    const TypicalityModel model(plain.space, plain.form, weighted ? plain.frequencies : std::vector<double>());
    const TypicalitySearch search(model, plain.ratings);
    const TypicalityFit fit = search.best_fit(plain.ratings);
    CHECK(plain.correlation(fit.c, fit.weights) == doctest::Approx(fit.r).epsilon(1e-7));
    CHECK(std::accumulate(fit.weights.begin(), fit.weights.end(), 0.0) == doctest::Approx(1));
    CHECK(fit.r > plain.best_by_nlopt(8, random) - correlation_accuracy);
    CHECK(fit.r > search.quick_correlation(plain.ratings) - correlation_accuracy);
  }
}

TEST_CASE("each typicality model recovers the parameters of its own predictions") {
  RandomStream random(StreamKey(4));
  const std::vector<double> weights{0.6, 0.1, 0.3};
  for (const Form form : {Form::prototype, Form::exemplar}) {
    PlainTypicality plain{scattered_items(20, 3, random), form, std::vector<double>(20, 1)};
    for (std::size_t item = 0; item < 20; ++item) plain.ratings.emplace_back(3 + 5 * plain.predict(item, 2.5, weights));
    const TypicalityModel model(plain.space, form, {});
    const TypicalityFit fit = TypicalitySearch(model, plain.ratings).best_fit(plain.ratings);
    CHECK(fit.r == doctest::Approx(1).epsilon(1e-8));
    CHECK(fit.c == doctest::Approx(2.5).epsilon(1e-3));
    for (std::size_t k = 0; k < 3; ++k) CHECK(fit.weights[k] == doctest::Approx(weights[k]).epsilon(1e-3));
  }
}

TEST_CASE("shuffling keeps the ratings and the blanks") {
  const Ratings ratings{1, std::nullopt, 2, 3, 4, 5, std::nullopt, 6, 7};
  const Ratings dealt = shuffled_ratings(ratings, StreamKey(1));
  CHECK(dealt != ratings);
  CHECK(std::ranges::is_permutation(dealt, ratings));
  CHECK((!dealt[1] && !dealt[6]));
}

double similarity_at(double distance, Scaling scaling) {
  return scaling == Scaling::metric ? 9 - 2 * distance : std::exp(-3 * distance);
}

TEST_CASE("scaling recovers distances, on principal axes, with or without every pair") {
  RandomStream random(StreamKey(2));
  const Space truth = scattered_items(18, 3, random);
  for (const Scaling scaling : {Scaling::metric, Scaling::non_metric}) {
    for (const double missing : {0.0, 0.25}) {
      std::vector<RatedPair> pairs;
      double mean = 0;
      for (std::size_t i = 0; i < 18; ++i) {
        for (std::size_t j = 0; j < i; ++j) {
          const double distance = truth.distance(i, j);
          mean += distance / 153;
          if (random.uniform() >= missing) pairs.push_back({i, j, similarity_at(distance, scaling)});
        }
      }
      const Space space = scale_similarities(pairs, 18, 3, scaling, StreamKey(1));
      CHECK(space.stress < 1e-3);
      double worst = 0;
      std::array<double, 4> moments{};
      for (std::size_t i = 0; i < 18; ++i) {
        for (std::size_t j = 0; j < i; ++j)
          worst = std::max(worst, std::abs(space.distance(i, j) - truth.distance(i, j) / mean));
        for (std::size_t k = 0; k < 3; ++k) moments[k] += space.at(i, k) * space.at(i, k);
        moments[3] += space.at(i, 0) * space.at(i, 1);
      }
      CHECK(worst < (scaling == Scaling::metric ? 1e-3 : 0.12));
      CHECK((moments[0] > moments[1] && moments[1] > moments[2] && std::abs(moments[3]) < 1e-9));
      CHECK(scale_similarities(pairs, 18, 2, scaling, StreamKey(1)).stress > 0.03);
    }
  }
  CHECK(links_all_items(std::vector<RatedPair>{{0, 1}, {2, 3}, {3, 0}}, 4));
  CHECK_FALSE(links_all_items(std::vector<RatedPair>{{0, 1}, {2, 3}}, 4));
}

}  // namespace
}  // namespace kindred::models
