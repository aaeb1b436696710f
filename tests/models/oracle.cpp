#include "tests/models/oracle.hpp"

#include <algorithm>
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
    for (std::size_t k = 0; k < weights.size(); ++k) {
      const Real gap = std::abs(Real{probe.features[k]} - other[k]);
      sum += weights[k] * (design.euclidean ? gap * gap : gap);
    }
    return design.euclidean ? std::sqrt(sum) : sum;
  }

  [[nodiscard]] Real decayed(const std::string& sensitivity, const models::Stimulus& other) const {
    const Real d = distance(other);
    return std::exp(-values.at(sensitivity) * (design.gaussian ? d * d : d));
  }

  // Nothing for a new item.
  [[nodiscard]] const std::vector<double>* feedback() const {
    for (const auto& [features, shares, strength] : design.memories.at(probe.memory)) {
      if (features == probe.features) return &shares;
    }
    return nullptr;
  }
};

using Similarity = Real (*)(const Shown&, const models::Stimulus&);

// Stands for a similarity of 0, and is smaller than any that exp(-c d) gives.
constexpr Real nothing = 1e-4000L;

Real decaying(const Shown& shown, const models::Stimulus& other) { return shown.decayed("c", other); }

Real twin_decaying(const Shown& shown, const models::Stimulus& other) {
  return shown.decayed(shown.feedback() != nullptr ? "c_old" : "c_new", other);
}

// The weights sum to 1 only to a double's precision.
Real additive(const Shown& shown, const models::Stimulus& other) {
  const Real similarity = 1 - shown.distance(other);
  return std::abs(similarity) < 1e-14 ? 0 : similarity;
}

Reals to_prototypes(const Shown& shown, Similarity similarity) {
  Reals sums;
  sums.reserve(shown.design.categories());
  for (const models::Stimulus& prototype : shown.design.prototypes) sums.push_back(similarity(shown, prototype));
  return sums;
}

Reals to_exemplars(const Shown& shown, Similarity similarity) {
  Reals sums(shown.design.categories());
  for (const auto& [features, shares, strength] : shown.design.memories.at(shown.probe.memory)) {
    const Real whole = strength * similarity(shown, features);
    for (std::size_t category = 0; category < sums.size(); ++category) sums[category] += shares[category] * whole;
  }
  return sums;
}

Reals blended(const Shown& shown) {
  const Real share = shown.values.at("share");
  Reals sums = to_exemplars(shown, decaying);
  std::ranges::transform(sums, to_prototypes(shown, decaying), sums.begin(),
                         [&](Real exemplar, Real prototype) { return share * exemplar + (1 - share) * prototype; });
  return sums;
}

Reals by_rule(const Shown& shown) {
  const double value = shown.probe.features.at(std::lround(shown.values.at("feature")) - 1);
  const Real error = shown.values.at("error");
  return value == std::round(shown.values.at("direction")) ? Reals{1 - error, error} : Reals{error, 1 - error};
}

// Each base model gives S, for every category.
const std::map<std::string, Reals (*)(const Shown&)> base_formulas{
    {"prototype", [](const Shown& shown) { return to_prototypes(shown, decaying); }},
    {"exemplar", [](const Shown& shown) { return to_exemplars(shown, decaying); }},
    {"low-sensitivity", [](const Shown& shown) { return to_exemplars(shown, decaying); }},
    {"additive-prototype", [](const Shown& shown) { return to_prototypes(shown, additive); }},
    {"additive-exemplar", [](const Shown& shown) { return to_exemplars(shown, additive); }},
    {"twin-sensitivity", [](const Shown& shown) { return to_prototypes(shown, twin_decaying); }},
    {"mixture", [](const Shown& shown) { return to_prototypes(shown, additive); }},
    {"blend", blended},
    {"rule", by_rule},
};

// The log of share * target + (1 - share) * exp(log_p).
Real mixed(Real log_p, Real share, Real target) {
  if (share * target == 0) return log_p + std::log(std::max(1 - share, nothing));
  return std::log(share * target + (1 - share) * std::exp(log_p));
}

void add_guesses(Reals& logs, const Values& values) {
  for (Real& value : logs) value = mixed(value, values.at("guess"), Real{1} / logs.size());
}

void add_recall(Reals& logs, const Shown& shown) {
  if (const std::vector<double>* shares = shown.feedback()) {
    for (std::size_t r = 0; r < logs.size(); ++r) logs[r] = mixed(logs[r], shown.values.at("memory"), shares->at(r));
  }
}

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
    {"bias",
     {.log_strengths =
          [](Reals& logs, const Values& values) {
            for (std::size_t r = 0; r < logs.size(); ++r) {
              const Real bias = values.at(r == 0 ? "bias" : "bias_" + std::to_string(r + 1));
              logs[r] += std::log(std::max(bias, nothing));
            }
          }}},
    {"softmax",
     {.log_strengths =
          [](Reals& logs, const Values& values) {
            for (Real& value : logs) value = values.at("tau") * std::exp(value);
          }}},
    {"guess", {.log_probabilities = add_guesses}},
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
  for (Real& strength : strengths) strength = std::log(std::max(strength, nothing));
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

Real Prediction::ssd(std::span<const double> counts) const {
  const std::size_t responses = log_probabilities.size() / log_similarities.size();
  Real sum = 0;
  for (std::size_t first = 0; first < counts.size(); first += responses) {
    const auto given = counts.subspan(first, responses);
    const Real trials = std::accumulate(given.begin(), given.end(), Real{0});
    for (std::size_t r = 0; trials > 0 && r < (responses == 2 ? 1 : responses); ++r) {
      sum += std::pow(given[r] / trials - std::exp(log_probabilities[first + r]), 2);
    }
  }
  return sum;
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
    prediction.log_similarities.push_back(std::log(std::max(familiarity, nothing)));
    prediction.vanishes.push_back(std::ranges::min(strengths) == 0);
    Reals logs = log_probabilities(strengths, std::span(parts).subspan(1), shown);
    if (parts.front() == "mixture") {
      add_guesses(logs, values);
      add_recall(logs, shown);
    }
    std::ranges::copy(logs, std::back_inserter(prediction.log_probabilities));
  }
  return prediction;
}

}  // namespace kindred::oracle
