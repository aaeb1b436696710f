#include "models/inference/generators.hpp"

#include <cmath>
#include <numeric>

#include "models/fit/apply.hpp"

namespace kindred::models {
namespace {

double to_one_digit(double value) {
  const double unit = std::pow(10.0, std::floor(std::log10(value)));
  return std::round(value / unit) * unit;
}

// The summed squared deviations of one feature from its mean, with each exemplar counted by its weight.
double squared_deviations(const Memory& memory, std::size_t feature, const auto& weight_of) {
  double count = 0;
  double sum = 0;
  for (const Exemplar& exemplar : memory) {
    count += weight_of(exemplar);
    sum += weight_of(exemplar) * exemplar.features[feature];
  }
  double squares = 0;
  for (const Exemplar& exemplar : memory)
    squares += weight_of(exemplar) * std::pow(exemplar.features[feature] - sum / count, 2);
  return squares;
}

// What was studied in the end; for a design without training, its prototypes.
Memory final_memory(const Design& design) {
  if (!design.memories.empty() && !design.memories.back().empty()) return design.memories.back();
  Memory memory;
  for (const Stimulus& prototype : design.prototypes) {
    Exemplar exemplar{prototype, std::vector<double>(design.categories())};
    exemplar.shares[memory.size()] = 1;
    memory.push_back(std::move(exemplar));
  }
  return memory;
}

}  // namespace

bool has_continuous_features(const Design& design) {
  return !std::ranges::all_of(final_memory(design), is_binary, &Exemplar::features);
}

std::vector<double> feature_sds(const Design& design) {
  const Memory memory = final_memory(design);
  std::vector<double> sds(design.features());
  for (std::size_t k = 0; k < sds.size(); ++k) {
    const double overall = squared_deviations(memory, k, [](const Exemplar&) { return 1.0; });
    double within = 0;
    for (std::size_t category = 0; category < design.categories(); ++category)
      within += squared_deviations(memory, k, [category](const Exemplar& item) { return item.shares[category]; });
    sds[k] = std::sqrt((within > 1e-12 * overall ? within : overall) / memory.size());
  }
  return sds;
}

void suit_ranges_to_design(Formula& formula, Ranges ranges) {
  constexpr double published_high = 2;
  constexpr double published_variance = 1.63;  // within a category, averaged over the features
  constexpr double published_exemplars = 100;  // in a category
  const auto* const similarity = std::get_if<step::SummedSimilarity>(&formula.steps.front());
  if (similarity == nullptr || !has_continuous_features(formula.design)) return;
  const std::vector<double> sds = feature_sds(formula.design);
  const double variance = std::inner_product(sds.begin(), sds.end(), sds.begin(), 0.0) / sds.size();
  if (variance == 0) return;
  const double largest_c = published_high * std::pow(published_variance / variance, formula.design.gaussian ? 1 : 0.5);
  for (Parameter& parameter : formula.parameters) {
    if (parameter.kind != Kind::sensitivity) continue;
    parameter.typical_low = parameter.low;
    parameter.high *= standard_sensitivity(formula.design);
    parameter.typical_high = std::min(ranges == Ranges::round ? to_one_digit(largest_c) : largest_c, parameter.high);
  }
  for (const Step& step : formula.steps) {
    const auto* const softmax = std::get_if<step::Softmax>(&step);
    if (softmax == nullptr || similarity->by_memory.empty()) continue;
    double references = 0;
    for (const auto& row : similarity->by_memory.back()) references += row.size();
    const double largest = published_high * published_exemplars * similarity->by_memory.back().size() / references;
    Parameter& tau = formula.parameters[formula.inputs[softmax->input].scale.value()];
    tau.typical_low = tau.low;
    tau.typical_high = std::min(to_one_digit(largest), tau.typical_high);
  }
}

NamedValues draw_parameters(const Formula& formula, RandomStream& random, const NamedValues& fixed) {
  NamedValues values;
  std::map<Kind, double> sums;
  std::map<Kind, double> claimed;
  for (const Parameter& parameter : formula.parameters) {
    double& value = values[parameter.name];
    if (parameter.kind == Kind::weight) {
      value = random.exponential();
    } else if (parameter.kind == Kind::discrete) {
      value = parameter.low + random.below(static_cast<std::size_t>(parameter.high - parameter.low) + 1);
    } else {
      value = random.uniform(parameter.typical_low, parameter.typical_high);
    }
    const auto given = fixed.find(parameter.name);
    if (given != fixed.end()) value = given->second;
    (given != fixed.end() ? claimed : sums)[parameter.kind] += value;
  }
  for (const Parameter& parameter : formula.parameters) {
    if ((parameter.kind != Kind::weight && parameter.kind != Kind::share) || fixed.contains(parameter.name)) continue;
    values[parameter.name] = values[parameter.name] / sums[parameter.kind] * std::max(1 - claimed[parameter.kind], 0.0);
  }
  if (formula.follow_training != nullptr) formula.follow_training(formula.design, fixed, values);
  for (const auto& [name, value] : fixed) {
    if (values.contains(name)) values[name] = value;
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
  const std::vector<double> log_p = predict(model, design, parameters).log_probabilities;
  double log_odds = 0;
  for (std::size_t cell = 0; cell < log_p.size(); cell += 2) log_odds += log_p[cell] - log_p[cell + 1];
  return log_odds / design.probes.size();
}

void draw_answers(std::span<const double> probabilities, std::span<const double> like, std::size_t responses,
                  RandomStream& random, std::span<double> counts) {
  for (std::size_t first = 0; first < counts.size(); first += responses) {
    const double trials = std::accumulate(&like[first], &like[first] + responses, 0.0);
    std::fill_n(&counts[first], responses, 0);
    for (long trial = std::lround(trials); trial > 0; --trial)
      ++counts[first + random.choose(probabilities.subspan(first, responses))];
  }
}

void draw_responses(std::span<const double> log_probabilities, std::span<const double> like, std::size_t responses,
                    RandomStream& random, std::span<double> counts) {
  std::vector<double> probabilities(counts.size());
  for (std::size_t cell = 0; cell < counts.size(); ++cell) probabilities[cell] = std::exp(log_probabilities[cell]);
  draw_answers(probabilities, like, responses, random, counts);
}

}  // namespace kindred::models
