#include "tests/models/oracle.hpp"

#include <cmath>
#include <numeric>

#include "runtime/common/text.hpp"

namespace kindred::oracle {
namespace {

using Reals = std::vector<Real>;

// One test item, and all that a model may know when it is shown.
struct Shown {
  const models::Design& design;
  const models::Probe& probe;
  const Values& values;
  const Reals& weights;

  [[nodiscard]] Real distance(const models::Stimulus& other) const {
    Real sum = 0;
    for (std::size_t k = 0; k < weights.size(); ++k) sum += weights[k] * std::abs(Real{probe.features[k]} - other[k]);
    return sum;
  }
};

using Similarity = Real (*)(const Shown&, const models::Stimulus&);

Real decaying(const Shown& shown, const models::Stimulus& other) {
  return std::exp(-shown.values.at("c") * shown.distance(other));
}

Reals to_prototypes(const Shown& shown, Similarity similarity) {
  Reals sums;
  sums.reserve(shown.design.categories());
  for (const models::Stimulus& prototype : shown.design.prototypes) sums.push_back(similarity(shown, prototype));
  return sums;
}

Reals to_exemplars(const Shown& shown, Similarity similarity) {
  Reals sums(shown.design.categories());
  for (const auto& [features, shares] : shown.design.memories.at(shown.probe.memory)) {
    const Real whole = similarity(shown, features);
    for (std::size_t category = 0; category < sums.size(); ++category) sums[category] += shares[category] * whole;
  }
  return sums;
}

// Each base model gives S, for every category.
const std::map<std::string, Reals (*)(const Shown&)> base_formulas{
    {"prototype", [](const Shown& shown) { return to_prototypes(shown, decaying); }},
    {"exemplar", [](const Shown& shown) { return to_exemplars(shown, decaying); }},
};

// These are logarithms, because exp(-700) to the power of 100 is too small even for a long double.
struct Modifier {
  void (*log_strengths)(Reals&, const Values&) = nullptr;  // each S, or F alone
  void (*log_probabilities)(Reals&, const Values&) = nullptr;
};

const std::map<std::string, Modifier> modifier_formulas{
    {"gamma",
     {.log_strengths =
          [](Reals& logs, const Values& values) {
            for (Real& value : logs) value *= values.at("gamma");
          }}},
};

// Each strength's share of their sum.
void normalise_logs(Reals& logs) {
  const Real largest = std::ranges::max(logs);
  Real sum = 0;
  for (const Real value : logs) sum += std::exp(value - largest);
  for (Real& value : logs) value = value - largest - std::log(sum);
}

Reals log_probabilities(Reals strengths, std::span<const std::string> modifiers, const Shown& shown) {
  const auto modify = [&](auto Modifier::* stage) {
    for (const std::string& name : modifiers) {
      if (const auto change = modifier_formulas.at(name).*stage) change(strengths, shown.values);
    }
  };
  for (Real& strength : strengths) strength = std::log(strength);
  modify(&Modifier::log_strengths);
  if (shown.design.task == models::Task::recognition) strengths.push_back(shown.values.at("log_k"));
  normalise_logs(strengths);
  modify(&Modifier::log_probabilities);
  return strengths;
}

}  // namespace

Real Prediction::nll(std::span<const double> counts) const {
  return -std::inner_product(counts.begin(), counts.end(), log_probabilities.begin(), Real{0});
}

Prediction predict(const std::string& model, const models::Design& design, const Values& values) {
  const std::vector<std::string> parts = split(model, '+');
  Reals weights(design.features());
  for (std::size_t k = 0; k < weights.size(); ++k) {
    if (const auto weight = values.find("w" + std::to_string(k + 1)); weight != values.end())
      weights[k] = weight->second;
  }
  Prediction prediction;
  for (const models::Probe& probe : design.probes) {
    const Shown shown{design, probe, values, weights};
    Reals strengths = base_formulas.at(parts.front())(shown);
    const Real familiarity = std::accumulate(strengths.begin(), strengths.end(), Real{0});
    if (design.task == models::Task::recognition) strengths = {familiarity};
    prediction.log_similarities.push_back(std::log(familiarity));
    for (const Real value : log_probabilities(strengths, std::span(parts).subspan(1), shown)) {
      prediction.log_probabilities.push_back(value);
    }
  }
  return prediction;
}

}  // namespace kindred::oracle
