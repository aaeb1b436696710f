#include "models/typicality/typicality.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "models/typicality/quasi_newton.hpp"

namespace kindred::models {
namespace {

constexpr std::size_t start_tile = 16;      // starts scored side by side
constexpr std::size_t comparison_tile = 8;  // comparisons worked out side by side
constexpr std::size_t starts_per_axis = 96 * start_tile;
constexpr std::size_t quick_starts_per_axis = 24 * start_tile;
constexpr double first_gain = 1e-3;
constexpr double rough_gain = 1e-5;
constexpr double final_gain = 1e-11;

// At a low c the correlation has a few broad hills. At a high c it has many narrow ones, where two or three well-rated
// items happen to be equally near to their neighbours or to the centroid. Most starts, and most climbs, go to those.
constexpr bool is_sharp(std::size_t start) { return start % 4 != 0; }
constexpr std::size_t broad_climbs_per_axis = 1;
constexpr std::size_t sharp_climbs_per_axis = 10;

// The search moves without bounds. A point holds one number for each axis, whose squares are in proportion to the
// weights, and then an angle whose sine spans the range of log c.
const double log_c_reach = std::log(most_typicality_c / least_typicality_c) / 2;
double c_at(std::span<const double> point) {
  return least_typicality_c * std::exp(log_c_reach * (1 + std::sin(point.back())));
}
// Just inside the range, for at its ends the angle has no gradient.
double angle_for(double c) {
  return std::asin(std::clamp(std::log(c / least_typicality_c) / log_c_reach - 1, -0.99, 0.999));
}

// Writes c * c * w for each axis, and gives the sum of squares that the weights were divided by.
double stretches_at(std::span<const double> point, std::span<double> stretches) {
  const double sum = std::inner_product(point.begin(), point.end() - 1, point.begin(), 0.0);
  const double c = c_at(point);
  for (std::size_t k = 0; k < stretches.size(); ++k) stretches[k] = c * c * point[k] * point[k] / sum;
  return sum;
}

// Optima lie at even attention, at attention to a few axes, and at every c up to its bounds.
std::vector<double> draw_typicality_start(std::size_t dimensions, bool sharp, RandomStream& random) {
  std::vector<double> point(dimensions);
  const double unevenness = random.uniform(0.7, 4);
  const double ignored = random.uniform(-0.3, sharp ? 0.6 : 0.9);
  for (double& x : point) x = std::exp(-unevenness * random.uniform()) * (random.uniform() < ignored ? 0.05 : 1);
  const double largest = std::ranges::max(point);
  for (double& x : point) x = std::max(x / largest, 0.005);
  const double log_c = sharp ? random.uniform(2.6, 4.8) : random.uniform(-2, 2.6);
  point.push_back(angle_for(log_c < -1.5 ? least_typicality_c : std::exp(log_c)));
  return point;
}

// Centres the values and scales them to length 1. Gives the factor, or 0 if they do not vary.
double standardise(std::span<double> values) {
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / values.size();
  double largest = 0;
  for (double& value : values) largest = std::max(largest, std::abs(value -= mean));
  if (largest <= 1e-12 * std::abs(mean) + 1e-290) {
    std::ranges::fill(values, 0);
    return 0;
  }
  double sum = 0;  // relative to the largest, for at a high c the squares themselves would underflow
  for (const double value : values) sum += (value / largest) * (value / largest);
  const double factor = 1 / (largest * std::sqrt(sum));
  for (double& value : values) value *= factor;
  return factor;
}

}  // namespace

TypicalityModel::TypicalityModel(const Space& space, Form form, std::span<const double> frequencies)
    : dimensions_(space.dimensions), baseline_(space.items()) {
  const std::size_t items = space.items();
  std::vector<double> shares(frequencies.begin(), frequencies.end());
  shares.resize(items, 1);
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  std::vector<double> centroid(dimensions_);
  for (std::size_t i = 0; i < items; ++i) {
    shares[i] /= total;
    for (std::size_t k = 0; k < dimensions_; ++k) centroid[k] += shares[i] * space.at(i, k);
  }
  const auto compare = [&](Comparison comparison, const double* other) {
    const std::size_t lane = comparisons_.size() % comparison_tile;
    if (lane == 0) squared_gaps_.resize(squared_gaps_.size() + dimensions_ * comparison_tile);
    double* const tile = &squared_gaps_[squared_gaps_.size() - dimensions_ * comparison_tile];
    for (std::size_t k = 0; k < dimensions_; ++k)
      tile[k * comparison_tile + lane] = std::pow(space.at(comparison.first, k) - other[k], 2);
    comparisons_.push_back(comparison);
  };
  for (std::size_t i = 0; i < items; ++i) {
    if (form == Form::prototype) {
      compare({i, i, 1, 0}, centroid.data());
      continue;
    }
    // Its similarity to itself. The part that all items share would only drown the rest at a high c.
    baseline_[i] = shares[i] - shares.front();
    for (std::size_t j = 0; j < i; ++j) compare({i, j, shares[j], shares[i]}, &space.coordinates[j * dimensions_]);
  }

  RandomStream random(StreamKey(0).with("typicality starts"));
  starts_.resize(starts_per_axis * dimensions_);
  start_predictions_.resize(starts_.size() * items);
  std::vector<double> stretches(dimensions_);
  std::vector<double> slopes(squared_gaps_.size() / dimensions_);
  for (std::size_t start = 0; start < starts_.size(); ++start) {
    starts_[start] = draw_typicality_start(dimensions_, is_sharp(start), random);
    stretches_at(starts_[start], stretches);
    predict(stretches, std::span(start_predictions_).subspan(start * items, items), slopes);
  }
}

void TypicalityModel::predict(std::span<const double> stretches, std::span<double> typicalities,
                              std::span<double> slopes) const {
  std::ranges::copy(baseline_, typicalities.begin());
  const double* gap = squared_gaps_.data();
  for (std::size_t first = 0; first < slopes.size(); first += comparison_tile) {
    std::array<double, comparison_tile> sums{};
    for (const double stretch : stretches) {
#pragma GCC unroll 8
      for (double& sum : sums) sum += stretch * *gap++;
    }
    for (std::size_t lane = 0; lane < comparison_tile; ++lane) slopes[first + lane] = std::sqrt(sums[lane]);
  }
  for (std::size_t n = 0; n < comparisons_.size(); ++n) {
    const double distance = slopes[n];
    const double similarity = std::exp(-distance);
    const Comparison& comparison = comparisons_[n];
    typicalities[comparison.first] += comparison.to_first * similarity;
    typicalities[comparison.second] += comparison.to_second * similarity;
    slopes[n] = distance > 0 ? -similarity / (2 * distance) : 0;
  }
}

// The correlation with one set of ratings, as a function of the point.
class TypicalitySearch::Correlation {
 public:
  Correlation(const TypicalitySearch& search, std::span<const double> scores)
      : model_(search.model_), rated_(search.rated_), scores_(scores) {}

  double operator()(std::span<const double> point, std::span<double> gradient) {
    const double sum_of_squares = stretches_at(point, stretches_);
    model_.predict(stretches_, by_item_, slopes_);
    for (std::size_t i = 0; i < rated_.size(); ++i) predicted_[i] = by_item_[rated_[i]];
    const double factor = standardise(predicted_);
    const double r = std::inner_product(predicted_.begin(), predicted_.end(), scores_.begin(), 0.0);

    // The chain rule: by each item's typicality, by each stretch, and then by the point.
    std::ranges::fill(by_item_, 0);
    for (std::size_t i = 0; i < rated_.size(); ++i) by_item_[rated_[i]] = factor * (scores_[i] - r * predicted_[i]);
    for (std::size_t n = 0; n < model_.comparisons_.size(); ++n) {
      const auto& [first, second, to_first, to_second] = model_.comparisons_[n];
      slopes_[n] *= to_first * by_item_[first] + to_second * by_item_[second];
    }
    const std::size_t axes = stretches_.size();
    for (std::size_t k = 0; k < axes; ++k) {
      std::array<double, comparison_tile> sums{};
      for (std::size_t first = 0; first < slopes_.size(); first += comparison_tile) {
        const double* gap = &model_.squared_gaps_[first * axes + k * comparison_tile];
        const double* slope = &slopes_[first];
#pragma GCC unroll 8
        for (double& sum : sums) sum += *slope++ * *gap++;
      }
      gradient[k] = std::accumulate(sums.begin(), sums.end(), 0.0);
    }
    const double by_scale = std::inner_product(stretches_.begin(), stretches_.end(), gradient.begin(), 0.0);
    const double c = c_at(point);
    for (std::size_t k = 0; k < axes; ++k) {
      gradient[k] = 2 * point[k] / sum_of_squares * (c * c * gradient[k] - by_scale);
    }
    gradient.back() = 2 * by_scale * log_c_reach * std::cos(point.back());
    // Predictions that do not vary have no correlation, and must lose to any that do.
    return factor == 0 ? -1 : r;
  }

 private:
  const TypicalityModel& model_;
  std::span<const std::size_t> rated_;
  std::span<const double> scores_;
  std::vector<double> stretches_ = std::vector<double>(model_.dimensions_);
  std::vector<double> by_item_ = model_.baseline_;
  std::vector<double> slopes_ = std::vector<double>(model_.squared_gaps_.size() / model_.dimensions_);
  std::vector<double> predicted_ = std::vector<double>(rated_.size());
};

TypicalitySearch::TypicalitySearch(const TypicalityModel& model, const Ratings& blanks_as_in) : model_(model) {
  for (std::size_t item = 0; item < blanks_as_in.size(); ++item) {
    if (blanks_as_in[item]) rated_.push_back(item);
  }
  profiles_.resize(model.starts_.size() * rated_.size());
  std::vector<double> profile(rated_.size());
  for (std::size_t start = 0; start < model.starts_.size(); ++start) {
    for (std::size_t i = 0; i < rated_.size(); ++i) {
      profile[i] = model.start_predictions_[start * blanks_as_in.size() + rated_[i]];
    }
    standardise(profile);
    for (std::size_t i = 0; i < rated_.size(); ++i) profiles_[profile_cell(start, i)] = profile[i];
  }
}

std::size_t TypicalitySearch::profile_cell(std::size_t start, std::size_t rated) const {
  return (start / start_tile * rated_.size() + rated) * start_tile + start % start_tile;
}

std::vector<double> TypicalitySearch::standard_scores(const Ratings& ratings) const {
  std::vector<double> scores;
  scores.reserve(rated_.size());
  for (const std::size_t item : rated_) scores.push_back(*ratings[item]);
  standardise(scores);
  return scores;
}

// The correlation of each of the first starts with these scores.
std::vector<float> TypicalitySearch::score_starts(std::span<const double> scores, std::size_t count) const {
  std::vector<float> correlations(count);
  const float* profile = profiles_.data();
  for (std::size_t first = 0; first < correlations.size(); first += start_tile) {
    std::array<float, start_tile> sums{};
    for (const double score : scores) {
#pragma GCC unroll 16
      for (float& sum : sums) sum += static_cast<float>(score) * *profile++;
    }
    std::ranges::copy(sums, &correlations[first]);
  }
  return correlations;
}

// The best starts, but for those whose predictions are much like a better one's: they would climb the same hill.
std::vector<std::size_t> TypicalitySearch::promising_starts(std::span<const double> scores, std::size_t breadth) const {
  const std::vector<float> promise = score_starts(scores, model_.starts_.size());
  std::vector<std::size_t> order(promise.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order,
                           [&](std::size_t first, std::size_t second) { return promise[first] > promise[second]; });
  std::vector<std::size_t> all;
  for (const bool sharp : {false, true}) {
    const std::size_t count =
        breadth * model_.dimensions_ * (sharp ? sharp_climbs_per_axis : broad_climbs_per_axis) + 2;
    std::vector<std::size_t> chosen;
    for (const std::size_t start : order) {
      const auto alike = [&](std::size_t other) {
        const float* const first = &profiles_[profile_cell(start, 0)];
        const float* const second = &profiles_[profile_cell(other, 0)];
        float likeness = 0;
        for (std::size_t cell = 0; cell < rated_.size() * start_tile; cell += start_tile)
          likeness += first[cell] * second[cell];
        return likeness > (sharp ? 0.93F : 0.97F);
      };
      if (is_sharp(start) == sharp && std::ranges::none_of(chosen, alike)) chosen.push_back(start);
      if (chosen.size() == count) break;
    }
    all.insert(all.end(), chosen.begin(), chosen.end());
  }
  return all;
}

double TypicalitySearch::quick_correlation(const Ratings& ratings) const {
  const std::vector<double> scores = standard_scores(ratings);
  const std::vector<float> promise = score_starts(scores, quick_starts_per_axis * model_.dimensions_);
  std::vector<double> point = model_.starts_[std::ranges::max_element(promise) - promise.begin()];
  return climb(Correlation(*this, scores), point, 10 * rough_gain);
}

TypicalityFit TypicalitySearch::best_fit(const Ratings& ratings, std::size_t breadth) const {
  const std::vector<double> scores = standard_scores(ratings);
  const SmoothFunction correlation = Correlation(*this, scores);
  const std::size_t axes = model_.dimensions_;
  std::vector<double> best;
  double best_r = -HUGE_VAL;
  const auto try_from = [&](std::vector<double> point) {
    if (climb(correlation, point, first_gain) < best_r - 0.05) return;
    if (climb(correlation, point, rough_gain) < best_r - 1e-3) return;
    const double r = climb(correlation, point, final_gain);
    if (r <= best_r + final_gain) return;
    best_r = r;
    best = std::move(point);
  };
  for (const std::size_t start : promising_starts(scores, breadth)) try_from(model_.starts_[start]);

  // A better summit often differs from the best so far in attending to one more axis or one fewer, or in c alone.
  for (double before = -HUGE_VAL; best_r > before + correlation_accuracy;) {
    before = best_r;
    for (std::size_t k = 0; k < axes; ++k) {
      std::vector<double> point = best;
      const double length = std::sqrt(std::inner_product(point.begin(), point.end() - 1, point.begin(), 0.0));
      point[k] = length * (std::abs(point[k]) < 0.1 * length ? 0.3 : 0.01);
      try_from(std::move(point));
    }
    for (const double factor : {0.2, 5.0}) {
      std::vector<double> point = best;
      point.back() = angle_for(factor * c_at(best));
      try_from(std::move(point));
    }
  }

  TypicalityFit fit{std::min(best_r, 1.0), c_at(best), std::vector<double>(axes)};
  stretches_at(best, fit.weights);
  for (double& weight : fit.weights) weight /= fit.c * fit.c;
  fit.c = std::clamp(fit.c, least_typicality_c, most_typicality_c);
  return fit;
}

Ratings shuffled_ratings(Ratings ratings, StreamKey key) {
  Ratings given = ratings;
  std::erase(given, std::nullopt);
  RandomStream(key).shuffle(given);
  auto next = given.begin();
  for (std::optional<double>& rating : ratings) {
    if (rating) rating = *next++;
  }
  return ratings;
}

}  // namespace kindred::models
