#include "models/fit/hops.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "models/core/random.hpp"
#include "models/fit/starts.hpp"

namespace kindred::models {
namespace {

struct HopShape {
  double redrawn;      // features, on average
  double least_drawn;  // as shares of the largest attention
  double most_drawn;
  double jitter;        // of the other features' attention, in logs
  double scale_jitter;  // of scales and sensitivities
};
constexpr HopShape near_hop{0.6, 0.015, 3, 0.3, 0.25};
constexpr HopShape far_hop{3.5, 0.03, 1.8, 0.5, 0.65};
constexpr HopShape far_joint_hop{1.5, 0.017, 0.5, 0.9, 0.7};

// Moves all but the attention, and returns the scale.
double move_the_rest(const Problem& problem, std::span<double> point, const HopShape& shape, RandomStream& random) {
  constexpr double least_moved = 0.001;
  constexpr double new_sensitivity_share = 0.22;
  double scale = 1;
  double scale_change = 1;
  for (std::size_t i = problem.attention_size(); i < point.size(); ++i) {
    const auto& [low, high, kind, unit] = problem.coordinates()[i];
    const double before = std::max(point[i], least_moved * unit);
    if (kind == Kind::rate) point[i] += (high * random.uniform() - point[i]) / 4;
    if (kind == Kind::offset) point[i] *= std::exchange(scale_change, 1);  // it balances what the scale multiplies
    if (kind == Kind::scale || kind == Kind::sensitivity) point[i] = before * random.jitter(shape.scale_jitter);
    if (kind == Kind::sensitivity && random.uniform() < new_sensitivity_share)
      point[i] = unit * random.log_uniform(1, 500);
    point[i] = std::clamp(point[i], low, high);
    if (kind == Kind::scale) scale_change = (scale = point[i]) / before;
  }
  return scale;
}

// Blocks that share their weights keep what the unchanged ones were to them.
void carry_sensitivities(const Problem& problem, std::span<double> point, double growth) {
  constexpr double least_felt = 2.5;
  for (std::size_t i = 0; i < point.size(); ++i) {
    const auto& [low, high, kind, unit] = problem.coordinates()[i];
    if (kind == Kind::sensitivity && point[i] > least_felt * unit) point[i] = std::min(point[i] * growth, high);
  }
}

}  // namespace

void hop(const Problem& problem, std::span<double> point, std::size_t number) {
  RandomStream random{StreamKey(number)};
  const bool joint = problem.blocks().size() > 1;
  const bool nearby = joint ? number % 2 == 0 : problem.has(Kind::scale) && number % 3 == 0;
  const HopShape& shape = nearby ? near_hop : (joint ? far_joint_hop : far_hop);
  if (nearby && !joint && random.uniform() < 0.6) go_to_valley_end(problem, point, Kind::sensitivity);
  const double scale = move_the_rest(problem, point, shape, random);
  const auto attention = point.first(problem.attention_size());
  if (attention.empty()) return;

  for (std::size_t k = 0; k < attention.size(); ++k) attention[k] /= problem.coordinates()[k].unit;
  const double sum_before = std::accumulate(attention.begin(), attention.end(), 0.0);
  const double largest = std::ranges::max(attention);
  // A far hop also softens the attention, so that gates can open again.
  const double ceiling =
      nearby || joint ? std::max(largest, 1.0) : random.log_uniform(7, 40) * std::pow(scale + 1e-4, -0.35);
  for (double& a : attention) {
    a *= std::min(1.0, ceiling / largest) * random.jitter(shape.jitter);
    if (random.uniform() * attention.size() < shape.redrawn)
      a = ceiling * random.log_uniform(shape.least_drawn, shape.most_drawn);
  }
  if (joint) {
    if (!nearby && random.uniform() < 0.3)
      attention[random.below(attention.size())] = ceiling * random.log_uniform(0.3, 100);
    carry_sensitivities(problem, point, normalise_shared(attention) / sum_before);
  }
  settle_attention(problem, attention);
}

std::vector<std::size_t> gates_at(const Problem& problem, std::span<const double> point) {
  constexpr double least_gate = 4;
  const auto weights = point.first(problem.attention_size());
  const double per_weight = problem.sensitivity_at(point) / std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<std::size_t> gates;
  for (std::size_t k = 0; k < weights.size(); ++k) {
    if (weights[k] * per_weight > least_gate * problem.coordinates()[k].unit) gates.push_back(k);
  }
  return gates;
}

void widen_gate(const Problem& problem, std::span<double> point, std::size_t gate) {
  constexpr double slight_sensitivity = 0.3;
  constexpr double shut_gate = 12;
  const auto weights = point.first(problem.attention_size());
  const double c = problem.sensitivity_at(point);
  double spare = problem.largest_sensitivity() - c;
  const double per_weight = c / std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) {
    weight *= per_weight;
    spare += weight - std::min(weight, shut_gate);
    weight = std::min(weight, shut_gate);
  }
  weights[gate] += spare;
  normalise_shared(weights);
  for (std::size_t i = 0; i < point.size(); ++i) {
    const auto& [low, high, kind, unit] = problem.coordinates()[i];
    if (kind == Kind::sensitivity) point[i] = point[i] == c ? high : std::clamp(slight_sensitivity * unit, low, high);
  }
}

void go_to_valley_end(const Problem& problem, std::span<double> point, Kind largest) {
  const auto& coordinates = problem.coordinates();
  const auto scale = std::ranges::find(coordinates, Kind::scale, &Coordinate::kind);
  const double c = problem.sensitivity_at(point);
  if (scale == coordinates.end() || c == 0) return;
  const std::size_t place = scale - coordinates.begin();
  const double factor = largest == Kind::scale ? point[place] / scale->high : problem.largest_sensitivity() / c;
  for (std::size_t i = 0; i < point.size(); ++i) {
    if (coordinates[i].kind == (problem.attention_budget() ? Kind::weight : Kind::sensitivity))
      point[i] = std::min(point[i] * factor, coordinates[i].high);
  }
  point[place] = factor > 0 ? std::min(point[place] / factor, scale->high) : scale->high;
}

}  // namespace kindred::models
