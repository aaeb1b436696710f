#include "models/noise/noise.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "models/core/errors.hpp"
#include "models/fit/kernel.hpp"
#include "models/inference/generators.hpp"

namespace kindred::models {
namespace {

constexpr std::array<std::string_view, noise_forms.size()> noise_names{"none", "perception", "attention", "sensitivity",
                                                                       "similarity"};
constexpr double uniform_sd = 0.28867513459481287;  // of values spread evenly over a range of 1

// Scales logs so that their exponentials sum to 1, and returns the log of what they summed to.
double to_shares(std::vector<double>& logs) {
  const double top = std::ranges::max(logs);
  double sum = 0;
  for (double& value : logs) sum += value = std::exp(value - top);
  for (double& value : logs) value /= sum;
  return top + std::log(sum);
}

// One weight, chosen at random, moves; the others share what is left in their old proportions.
void shift_attention(std::span<double> weights, double size, RandomStream& random) {
  const double count = weights.size();
  const double reach = size * std::sqrt((count - 1) / (count + 1)) / count;  // a flat Dirichlet weight's SD
  double& moved = weights[random.below(weights.size())];
  const double rest = 1 - moved;
  const double after = std::clamp(moved + random.uniform(-reach, reach), 0.0, 1.0);
  for (double& weight : weights) weight = (1 - after) * (rest > 1e-9 ? weight / rest : 1 / (count - 1));
  moved = after;
}

// The kernels take many parameter sets through a whole design at once. Noise changes the item, the parameters or a
// single similarity on each trial, so these steps are taken here, for one item.
struct NoisyTrial {
  const Design& design;
  std::size_t probe;
  const Stimulus& percept;
  std::span<const double> inputs;
  double similarity_reach;
  RandomStream& random;
  std::vector<double> rows;  // log-similarities until the choice, then probabilities
  std::vector<double> spare_rows;

  [[nodiscard]] double log_similarity(const Stimulus& reference, double c) const {
    double sum = 0;  // c times the weighted gaps
    for (std::size_t k = 0; k < percept.size(); ++k) {
      const double gap = std::abs(percept[k] - reference[k]);
      sum += inputs[k] * (design.euclidean ? gap * gap : gap);
    }
    if (design.euclidean == design.gaussian || c == 0) return -sum;
    return design.euclidean ? -std::sqrt(c * sum) : -sum * sum / c;
  }

  double log_summed_similarity(const std::vector<step::Reference>& references, double c) {
    double sum = 0;
    if (similarity_reach > 0) {
      for (const auto& [features, weight] : references) {
        const double error = random.uniform(-similarity_reach, similarity_reach);
        sum += weight * std::clamp(std::exp(log_similarity(features, c)) + error, 0.0, 1.0);
      }
      return std::log(std::max(sum, least_similarity));
    }
    std::vector<double> logs(references.size());
    for (std::size_t j = 0; j < logs.size(); ++j) logs[j] = log_similarity(references[j].features, c);
    const double nearest = std::ranges::max(logs);
    for (std::size_t j = 0; j < logs.size(); ++j) sum += references[j].weight * std::exp(logs[j] - nearest);
    return nearest + std::log(sum);
  }

  void operator()(const step::SummedSimilarity& step) {
    const double c = std::accumulate(inputs.begin(), inputs.begin() + percept.size(), 0.0);
    for (const auto& references : step.by_memory[design.probes[probe].memory]) {
      (step.spare_rows ? spare_rows : rows).push_back(log_summed_similarity(references, c));
    }
  }
  void operator()(const step::AdditiveSimilarity& /*step*/) { throw std::logic_error("No noise in additive models"); }
  void operator()(const step::Rule& /*step*/) { throw std::logic_error("No noise in rules"); }
  void operator()(const step::Blend& step) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      std::vector parts{rows[row] + std::log(inputs[step.input]), spare_rows[row] + std::log1p(-inputs[step.input])};
      rows[row] = to_shares(parts);
    }
  }
  void operator()(const step::Power& step) {
    if (!step.probes.empty() && !step.probes[probe]) return;
    for (double& row : rows) row *= inputs[step.input];
  }
  void operator()(const step::Bias& step) {
    for (std::size_t row = 0; row < rows.size(); ++row) rows[row] += std::log(inputs[step.first_input + row]);
  }
  void operator()(const step::Softmax& step) {
    for (double& row : rows) row = inputs[step.input] * std::exp(row);
  }
  void operator()(const step::Choice& /*step*/) { to_shares(rows); }
  void operator()(const step::Threshold& step) {
    rows.push_back(inputs[step.input]);
    to_shares(rows);
  }
  void operator()(const step::Override& step) {
    const std::vector<double>& instead = step.distributions[probe];
    for (std::size_t row = 0; row < instead.size(); ++row)
      rows[row] = std::lerp(rows[row], instead[row], inputs[step.input]);
  }
};

}  // namespace

std::string_view noise_name(Noise noise) { return noise_names.at(static_cast<std::size_t>(noise)); }

Noise find_noise(std::string_view name) {
  const auto* const found = std::ranges::find(noise_names, name);
  if (found != noise_names.end()) return noise_forms.at(found - noise_names.begin());
  throw InputError(fmt::format(
      "There is no noise called \"{}\". Choose none, perception, attention, sensitivity or similarity.", name));
}

std::string noise_obstacle(Noise noise, const Formula& formula) {
  if (!std::holds_alternative<step::SummedSimilarity>(formula.steps.front()))
    return "the model has no similarity that decays with distance";
  if (noise == Noise::perception && !has_continuous_features(formula.design))
    return "the features are binary, so there is nothing between their values to perceive";
  if (noise == Noise::attention && formula.design.features() == 1) return "one feature gets all the attention";
  if (noise == Noise::similarity && !formula.inputs.front().scale)
    return "the model applies its sensitivity after working out similarity";
  return "";
}

NoisyModel::NoisyModel(const Formula& formula, const NamedValues& parameters, std::vector<double> feature_sds)
    : formula_(formula), feature_sds_(std::move(feature_sds)) {
  values_.reserve(formula.parameters.size());
  for (const Parameter& parameter : formula.parameters) values_.push_back(parameters.at(parameter.name));
}

std::vector<double> NoisyModel::trial(std::size_t probe, Noise noise, double size, RandomStream& random) const {
  Stimulus percept = formula_.design.probes[probe].features;
  std::vector<double> values = values_;
  if (noise == Noise::perception) {
    for (std::size_t k = 0; k < percept.size(); ++k) percept[k] += size * feature_sds_[k] * random.uniform(-1, 1);
  } else if (noise == Noise::attention) {
    shift_attention(std::span(values).subspan(formula_.inputs.front().share.value(), percept.size()), size, random);
  } else if (noise == Noise::sensitivity) {
    const double error = size * uniform_sd * random.uniform(-1, 1);
    for (std::size_t index = 0; index < values.size(); ++index) {
      const Parameter& c = formula_.parameters[index];
      if (c.kind != Kind::sensitivity) continue;
      values[index] = std::clamp(values[index] + error * (c.typical_high - c.typical_low), c.low, c.high);
    }
  }
  std::vector<double> inputs;
  inputs.reserve(formula_.inputs.size());
  for (const auto& [scale, share] : formula_.inputs)
    inputs.push_back((scale ? values[*scale] : 1) * (share ? values[*share] : 1));

  NoisyTrial trial{formula_.design, probe, percept, inputs, noise == Noise::similarity ? size * uniform_sd : 0, random};
  for (const Step& step : formula_.steps) std::visit(trial, step);
  return std::move(trial.rows);
}

}  // namespace kindred::models
