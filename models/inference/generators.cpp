#include "models/inference/generators.hpp"

#include <cmath>
#include <numeric>

#include "models/fit/prediction.hpp"

namespace kindred::models {

NamedValues draw_parameters(const Formula& formula, RandomStream& random) {
  NamedValues values;
  std::map<Kind, double> sums;
  for (const Parameter& parameter : formula.parameters) {
    double& value = values[parameter.name];
    if (parameter.kind == Kind::weight) {
      value = random.exponential();
    } else if (parameter.kind == Kind::discrete) {
      value = parameter.low + random.below(static_cast<std::size_t>(parameter.high - parameter.low) + 1);
    } else {
      value = random.uniform(parameter.typical_low, parameter.typical_high);
    }
    sums[parameter.kind] += value;
  }
  for (const Parameter& parameter : formula.parameters) {
    if (parameter.kind == Kind::weight || parameter.kind == Kind::share) values[parameter.name] /= sums[parameter.kind];
  }
  return values;
}

double fair_threshold(const Model& model, Design design, NamedValues parameters) {
  const Memory& studied = design.memories.front();
  RandomStream random{StreamKey(0)};
  design.probes.clear();
  for (const Exemplar& exemplar : studied) {
    Stimulus mixed(design.features());
    for (std::size_t k = 0; k < mixed.size(); ++k) mixed[k] = studied[random.below(studied.size())].features[k];
    design.probes.push_back({exemplar.features});
    design.probes.push_back({mixed});
  }
  parameters[threshold_parameter().name] = 0;
  parameters[guess_parameter().name] = 0;
  const std::vector<double> log_p = predict(model.formula(design), parameters).log_probabilities;
  double log_odds = 0;
  for (std::size_t cell = 0; cell < log_p.size(); cell += 2) log_odds += log_p[cell] - log_p[cell + 1];
  return log_odds / design.probes.size();
}

void draw_responses(std::span<const double> log_probabilities, std::span<const double> like, std::size_t responses,
                    RandomStream& random, std::span<double> counts) {
  std::vector<double> probabilities(responses);
  for (std::size_t first = 0; first < counts.size(); first += responses) {
    double trials = 0;
    for (std::size_t r = 0; r < responses; ++r) {
      probabilities[r] = std::exp(log_probabilities[first + r]);
      trials += like[first + r];
      counts[first + r] = 0;
    }
    for (long trial = std::lround(trials); trial > 0; --trial) ++counts[first + random.choose(probabilities)];
  }
}

}  // namespace kindred::models
