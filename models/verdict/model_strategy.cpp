#include "models/verdict/model_strategy.hpp"

#include <algorithm>
#include <cmath>

#include "models/core/spread.hpp"
#include "models/fit/apply.hpp"
#include "models/inference/generators.hpp"
#include "models/library/catalogue.hpp"

namespace kindred::models {
namespace {

using ParameterKind = Parameter::Kind;

// A quantile of Beta(1, b).
double rare_rate(double uniform, double b) { return 1 - std::pow(1 - uniform, 1 / b); }

// What a sensitivity of 1 makes of the distance between two training items, on average and with equal attention.
double typical_distance(const Design& design) {
  constexpr std::size_t most_compared = 200;
  const Memory& memory = design.memories.back();
  const auto extents = feature_extents(design.items());
  const std::size_t stride = memory.size() / most_compared + 1;
  std::vector<double> distances;
  for (std::size_t one = 0; one < memory.size(); one += stride) {
    for (std::size_t other = 0; other < one; other += stride) {
      double sum = 0;
      double varying = 0;
      for (std::size_t k = 0; k < extents.size(); ++k) {
        if (extents[k].min == extents[k].max) continue;
        const double gap = (memory[one].features[k] - memory[other].features[k]) / (extents[k].max - extents[k].min);
        sum += design.euclidean ? gap * gap : std::abs(gap);
        ++varying;
      }
      distances.push_back(std::pow(sum / varying, (design.gaussian ? 2.0 : 1.0) / (design.euclidean ? 2 : 1)));
    }
  }
  return distances.empty() ? 1 : spread_of(distances).mean;
}

bool has_only_two_values(const Design& design) {
  const auto extents = feature_extents(design.items());
  return std::ranges::all_of(design.probes, [&](const Probe& probe) {
    return std::ranges::equal(probe.features, extents,
                              [](double value, auto ends) { return value == ends.min || value == ends.max; });
  });
}

bool has_mixed_feedback(const Memory& memory) {
  return std::ranges::any_of(memory, [](const Exemplar& item) { return std::ranges::max(item.shares) < 1; });
}

// How far a threshold lies from the items' mean familiarity grows with how much that varies.
double threshold_at(std::span<const double> log_probabilities, double uniform) {
  constexpr double bias_scale = 0.62;  // a logistic distribution as wide as a guesser's bias
  constexpr double scale_for_an_sd = 0.55;
  std::vector<double> familiarity;
  for (std::size_t cell = 0; cell < log_probabilities.size(); cell += 2)
    familiarity.push_back(log_probabilities[cell] - log_probabilities[cell + 1]);
  const Spread spread = spread_of(familiarity);
  return spread.mean + logit(uniform) * std::hypot(bias_scale, scale_for_an_sd * spread.sd);
}

}  // namespace

ModelStrategy::ModelStrategy(const Model& model, const FitRequest& request)
    : request_(request), learns_(model.learns()) {
  const Design& design = request.designs.front();
  const Model used = design.task == Task::categorization ? with_usual_modifier(model) : model;
  fitter_ = fitter_for(used, request);
  Formula formula = used.formula(design);
  parameters_ = formula.parameters;
  suit_ranges_to_design(formula, Ranges::exact);
  const Formula named = model.formula(design);
  for (std::size_t index = 0; index < parameters_.size(); ++index) {
    Parameter& parameter = parameters_[index];
    parameter.typical_high = formula.parameters[index].typical_high;
    if (!named.find(parameter.name)) usual_modifier_ = parameter.name;
    if (parameter.name == guess_parameter().name) adds_lapses_ = false;
    if (!is_free(parameter)) continue;
    ++dimensions_;
    if (parameter.name == threshold_parameter().name) threshold_ = index;
  }
  // A threshold is placed among the familiarities, which guessing would blur. So that comes afterwards, as lapses do.
  if (threshold_) guess_ = formula.find(guess_parameter().name);
  if (guess_ && !is_free(parameters_[*guess_])) guess_.reset();

  constexpr double binary_centre = 11;
  constexpr double binary_distance = 0.5;
  const bool binary = has_only_two_values(design);
  sensitivity_centre_ = binary ? binary_centre : binary_centre * binary_distance / typical_distance(design);
  sensitivity_spread_ = binary ? 0.4 : 0.55;
  // Many people then match the feedback's odds, which a prototype user can do only with a low sensitivity.
  if (has_mixed_feedback(design.memories.back())) {
    sensitivity_centre_ *= 0.6;
    sensitivity_spread_ = 0.65;
  }
}

// With many of its parameters, a learning model would learn next to nothing from this sequence, and so pass for a
// guesser. Those are left out. The factor is tiny rather than 0, so that it cancels where no parameters would learn.
Strategy::Score ModelStrategy::prior_factor() const {
  if (!learns_) return {};
  return [responses = request_.designs.front().responses()](std::span<const double> probabilities) {
    constexpr double least_gain = 0.1;  // of the way from guessing to certainty
    constexpr double left_out = -30;
    double likeliest = 0;
    for (std::size_t first = 0; first < probabilities.size(); first += responses)
      likeliest += std::ranges::max(probabilities.subspan(first, responses));
    return likeliest * responses / probabilities.size() >= std::lerp(1.0 / responses, 1, least_gain) ? 0 : left_out;
  };
}

double ModelStrategy::value_at(const Parameter& parameter, double uniform) const {
  if (parameter.prior) return parameter.prior(uniform);
  switch (parameter.kind) {
    case ParameterKind::weight:
    case ParameterKind::share:
      return -std::log(uniform);
    case ParameterKind::sensitivity:
      return log_logistic(sensitivity_centre_, sensitivity_spread_, std::min(parameter.high, request_.max_c))(uniform);
    case ParameterKind::scale:
      if (parameter.name == usual_modifier_) return std::max(1.0, 4 * uniform - 1);  // 1, or half the time up to 3
      return log_logistic(parameter.typical_high / 2, 0.5, parameter.high)(uniform);
    case ParameterKind::rate:
      if (parameter.name == guess_parameter().name) return rare_rate(uniform, 4);
      return std::lerp(parameter.low, parameter.high, uniform);
    case ParameterKind::discrete:
      return parameter.low + std::floor(uniform * (parameter.high - parameter.low + 1));
    case ParameterKind::offset:
      break;
  }
  return 0;
}

ModelStrategy::Draw ModelStrategy::draw_at(std::span<const double> point) const {
  Draw draw{.values = std::vector<double>(parameters_.size()), .lapse = adds_lapses_ ? rare_rate(point[0], 15) : 0};
  const double unevenness = std::exp2(2 * point[1] - 1);  // at 1, the weights have a flat Dirichlet distribution
  double weights = 0;
  auto uniform = point.begin() + 2;
  for (std::size_t index = 0; index < parameters_.size(); ++index) {
    const Parameter& parameter = parameters_[index];
    if (!is_free(parameter)) continue;
    if (index == threshold_) draw.threshold = *uniform;
    double& value = draw.values[index] = value_at(parameter, *uniform++);
    if (parameter.kind == ParameterKind::weight) weights += value = std::pow(value, unevenness);
  }
  for (std::size_t index = 0; index < parameters_.size(); ++index) {
    if (parameters_[index].kind == ParameterKind::weight && weights > 0) draw.values[index] /= weights;
  }
  if (guess_) draw.lapse = std::exchange(draw.values[*guess_], 0);
  return draw;
}

std::vector<double> ModelStrategy::log_probabilities(std::span<const Draw> draws) const {
  std::vector<double> points;
  for (const Draw& draw : draws) fitter_->add_point(draw.values, points);
  return fitter_->predict(points, draws.size()).log_probabilities;
}

std::vector<double> ModelStrategy::probabilities(std::span<const double> points) const {
  std::vector<Draw> draws;
  for (std::size_t first = 0; first < points.size(); first += dimensions_)
    draws.push_back(draw_at(points.subspan(first, dimensions_)));
  std::vector<double> all = log_probabilities(draws);
  const std::size_t cells = all.size() / draws.size();
  const double guess = 1.0 / request_.designs.front().responses();
  for (std::size_t draw = 0; draw < draws.size(); ++draw) {
    const auto own = std::span(all).subspan(draw * cells, cells);
    if (request_.designs.front().responses() == 2) {
      const double threshold = threshold_ ? threshold_at(own, draws[draw].threshold) : 0;
      for (std::size_t cell = 0; cell < cells; cell += 2) {
        own[cell] = logistic(own[cell] - own[cell + 1] - threshold);
        own[cell + 1] = 1 - own[cell];
      }
    } else {
      for (double& value : own) value = std::exp(value);
    }
    // The least lapse keeps every likelihood finite.
    const double lapse = std::max(draws[draw].lapse, 1e-12);
    for (double& value : own) value += lapse * (guess - value);
  }
  return all;
}

std::vector<Parameter> ModelStrategy::parameters() const {
  std::vector<Parameter> all = parameters_;
  if (adds_lapses_) all.push_back({"lapse", "the probability of answering at random", ParameterKind::rate});
  return all;
}

std::vector<std::vector<double>> ModelStrategy::values(std::span<const double> points) const {
  std::vector<std::vector<double>> all;
  for (std::size_t first = 0; first < points.size(); first += dimensions_) {
    const Draw draw = draw_at(points.subspan(first, dimensions_));
    std::vector<double> point;
    fitter_->add_point(draw.values, point);
    std::vector<double>& own = all.emplace_back(fitter_->estimates(point, 0).values);
    if (guess_) own[*guess_] = draw.lapse;
    if (adds_lapses_) own.push_back(draw.lapse);
  }
  constexpr std::size_t batch = 64;
  for (std::size_t first = 0; threshold_ && first < all.size(); first += batch) {
    std::vector<Draw> draws;
    for (std::size_t draw = first; draw < std::min(all.size(), first + batch); ++draw)
      draws.push_back(draw_at(points.subspan(draw * dimensions_, dimensions_)));
    const std::vector<double> logs = log_probabilities(draws);
    const std::size_t cells = logs.size() / draws.size();
    for (std::size_t draw = 0; draw < draws.size(); ++draw)
      all[first + draw][*threshold_] =
          threshold_at(std::span(logs).subspan(draw * cells, cells), draws[draw].threshold);
  }
  return all;
}

}  // namespace kindred::models
