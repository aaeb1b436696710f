#include "tools/benchmark/baseline/baseline.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace kindred::benchmark {
namespace {

constexpr double largest_c = 700;
constexpr double least_joint_c = 1e-4;
constexpr double largest_scale = 100;
constexpr double largest_log_k = 700;
constexpr double budget_slack = 1e-6;
constexpr double loss_tolerance = 1e-6;  // that of the product's last descent
constexpr int most_evaluations = 1000;

std::vector<double> random_attention(std::size_t features, std::size_t start, models::RandomStream& random) {
  enum Shape { dense, sparse, large, uneven, shapes };
  const std::size_t shape = start % shapes;
  std::size_t attended = features;
  if (shape != dense) attended = 1 + random.below(shape == sparse ? std::min<std::size_t>(features, 4) : features);

  std::vector<double> attention(features);
  for (double& value : std::span(attention).first(attended))
    value = shape == uneven ? random.log_uniform(0.1, 100) : random.exponential();
  random.shuffle(attention);

  const double sum = total(attention);
  double c = std::min(sum, largest_c);
  if (shape == large) c = random.log_uniform(30, largest_c);
  if (shape == dense || shape == sparse) c = random.log_uniform(1, 40);
  for (double& value : attention) value *= c / sum;
  return attention;
}

// Half of the starts keep c times the scale moderate, since a large c often goes with a small gamma.
double random_scale(double c, models::RandomStream& random) {
  return std::min(random.below(2) == 0 ? random.log_uniform(0.2, 20) : random.log_uniform(1, 30) / c, largest_scale);
}

}  // namespace

Baseline::Baseline(std::span<const models::Design> designs, std::string_view model)
    : features_(designs.front().features()) {
  std::vector<double> low(features_, 0);
  std::vector<double> high(features_, largest_c);
  const auto add_bounds = [&](double least, double most) {
    low.push_back(least);
    high.push_back(most);
  };
  for (const models::Design& design : designs) {
    const PlainFormula& formula = formulas_.emplace_back(design, model);
    if (designs.size() > 1) add_bounds(std::log(least_joint_c), std::log(largest_c));
    if (formula.has_scale()) add_bounds(0, largest_scale);
    if (formula.has_threshold()) add_bounds(-largest_log_k, largest_log_k);
  }
  optimizer_.reset(nlopt_create(NLOPT_LD_SLSQP, low.size()));
  nlopt_set_lower_bounds(optimizer_.get(), low.data());
  nlopt_set_upper_bounds(optimizer_.get(), high.data());
  nlopt_set_min_objective(optimizer_.get(), objective, this);
  if (!is_joint()) nlopt_add_inequality_constraint(optimizer_.get(), overspend, this, budget_slack);
  nlopt_set_ftol_abs(optimizer_.get(), loss_tolerance);
  nlopt_set_maxeval(optimizer_.get(), most_evaluations);
}

double Baseline::loss(std::span<const double> counts, const double* point, double* gradient) {
  return is_joint() ? joint_loss(counts, point, gradient) : formulas_.front().loss(counts, point, gradient);
}

double Baseline::joint_loss(std::span<const double> counts, const double* point, double* gradient) {
  const double sum = total({point, features_}) + 1e-300;
  std::vector<double> slopes(features_);
  std::size_t place = features_;
  double value = 0;
  for (PlainFormula& formula : formulas_) {
    const double c = std::exp(point[place]);
    std::vector<double> own(formula.size());
    for (std::size_t i = 0; i < own.size(); ++i)
      own[i] = i < features_ ? c * point[i] / sum : point[place + 1 + i - features_];
    std::vector<double> by_own(own.size());
    value += formula.loss(counts.first(formula.cells()), own.data(), by_own.data());
    double by_log_c = 0;
    for (std::size_t k = 0; k < features_; ++k) by_log_c += by_own[k] * own[k];
    for (std::size_t k = 0; k < features_; ++k) slopes[k] += (c * by_own[k] - by_log_c) / sum;
    slopes.push_back(by_log_c);
    slopes.insert(slopes.end(), by_own.begin() + features_, by_own.end());
    place = slopes.size();
    counts = counts.subspan(formula.cells());
  }
  if (gradient != nullptr) std::ranges::copy(slopes, gradient);
  return value;
}

// Keeps the best allowed point, so that a descent which ends in a rounding failure still counts.
double Baseline::objective(unsigned size, const double* point, double* gradient, void* self) {
  Baseline& baseline = *static_cast<Baseline*>(self);
  const double value = baseline.loss(baseline.counts_, point, gradient);
  if (value < baseline.best_.loss && (baseline.is_joint() || overspend(size, point, nullptr, self) <= budget_slack)) {
    baseline.best_.loss = value;
    baseline.best_.point.assign(point, point + size);
  }
  return value;
}

double Baseline::overspend(unsigned size, const double* point, double* gradient, void* self) {
  const std::size_t features = static_cast<const Baseline*>(self)->features_;
  for (std::size_t i = 0; gradient != nullptr && i < size; ++i) gradient[i] = i < features ? 1 : 0;
  return total({point, features}) - largest_c;
}

std::vector<double> Baseline::starting_point(std::span<const double> counts, std::size_t start) {
  models::RandomStream random{models::StreamKey(start)};
  std::vector<double> attention(features_, 1.0 / features_);
  if (start > 0) attention = random_attention(features_, start, random);
  std::vector<double> point = attention;
  for (PlainFormula& formula : formulas_) {
    std::vector<double> own = attention;
    if (is_joint()) {
      const double c = start > 0 ? random.log_uniform(0.5, largest_c) : 1;
      for (double& a : own) a *= c / total(attention);
      point.push_back(std::log(c));
    }
    if (formula.has_scale()) own.push_back(start > 0 ? random_scale(total(own), random) : 1);
    if (formula.has_threshold())
      own.push_back(
          std::clamp(formula.even_threshold(counts.first(formula.cells()), own.data()), -largest_log_k, largest_log_k));
    point.insert(point.end(), own.begin() + features_, own.end());
    counts = counts.subspan(formula.cells());
  }
  return point;
}

Solution Baseline::descend(std::span<const double> counts, std::size_t start) {
  counts_ = counts;
  best_.loss = std::numeric_limits<double>::infinity();
  std::vector<double> point = starting_point(counts, start);
  double last_loss = 0;
  if (nlopt_optimize(optimizer_.get(), point.data(), &last_loss) == NLOPT_INVALID_ARGS)
    throw std::logic_error("NLopt refused the baseline's start");
  return best_;
}

Solution Baseline::best_of(std::span<const double> counts, std::size_t starts) {
  Solution best = descend(counts, 0);
  for (std::size_t start = 1; start < starts; ++start) {
    Solution next = descend(counts, start);
    if (next.loss < best.loss) best = std::move(next);
  }
  return best;
}

}  // namespace kindred::benchmark
