#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "models/core/design.hpp"

namespace kindred::models {

struct Parameter {
  enum class Kind {
    sensitivity,  // also bounded by the analysis's largest c
    weight,       // attention; the weights sum to 1
    scale,        // its likely values span orders of magnitude
    offset,       // mostly sets the overall rate of a response
    rate,         // a probability
    share,        // one of a few that sum to 1
    discrete,     // a whole number: each value is tried
  };

  std::string name;
  std::string meaning;
  Kind kind = Kind::scale;
  double low = 0;
  double high = 1;
  // Simulated participants draw from this range.
  double typical_low = 0;
  double typical_high = 1;
  // The quantiles of the verdict's prior, where that of its kind will not do.
  std::function<double(double)> prior;
};

using NamedValues = std::map<std::string, double>;

// Its place in the list.
std::optional<std::size_t> find_parameter(std::span<const Parameter> parameters, std::string_view name);

// A number that the steps read: a parameter, an attention weight, or their product, as in a = c * w.
struct Input {
  std::optional<std::size_t> scale;
  std::optional<std::size_t> share;
};

// The steps work on a few rows for each probe. They begin as log-similarities, one for each category (one in all for
// recognition), and end as the log-odds of each response but the last against the last.
namespace step {

struct Reference {
  Stimulus features;
  double weight = 1;
};
using ReferenceRows = std::vector<std::vector<Reference>>;

// Each row becomes the log of its references' summed similarity. The first inputs are a = c * w.
struct SummedSimilarity {
  std::vector<ReferenceRows> by_memory;
  bool spare_rows = false;  // fills a second set of rows, for a Blend

  // Whether each row's log-similarity is linear in a = c * w.
  [[nodiscard]] bool is_linear(const Design& design) const;
};

// The same, with 1 - distance as the similarity. The first inputs are the weights.
struct AdditiveSimilarity {
  std::vector<ReferenceRows> by_memory;
};

// Of two rows, the one that a single feature points to gets 1 - error. The inputs are feature, direction and error.
struct Rule {};

// Similarity becomes input * the row's + (1 - input) * its spare row's.
struct Blend {
  std::size_t input;
};

// Raises each similarity to a power.
struct Power {
  std::size_t input;
  std::vector<bool> probes;  // those that it applies to; empty for all
};

// Multiplies each row's similarity by an input of its own.
struct Bias {
  std::size_t first_input;
};

// Each similarity S becomes exp(input * S).
struct Softmax {
  std::size_t input;
};

// Chooses a category in proportion to its similarity.
struct Choice {};

// Says "old" with probability F / (F + k); the input is log k.
struct Threshold {
  std::size_t input;
};

// After the choice: with the input as its probability, the response is drawn from a fixed distribution instead.
struct Override {
  std::size_t input;
  std::vector<std::vector<double>> distributions;  // for each probe; an empty one leaves that probe alone
};

}  // namespace step

using Step = std::variant<step::SummedSimilarity, step::AdditiveSimilarity, step::Rule, step::Blend, step::Power,
                          step::Bias, step::Softmax, step::Choice, step::Threshold, step::Override>;

// A model applied to a design: all that the kernels need to know about either.
struct Formula {
  Design design;
  std::vector<Parameter> parameters;
  std::vector<Input> inputs;
  std::vector<Step> steps;
  std::size_t similarity_steps = 0;  // how many come from the base model
  bool compares_prototypes = false;  // and nothing else, so that log-similarity is proportional to c
  // Changes a simulated person's parameters, drawn at random, to agree with the training.
  std::function<void(const Design&, const NamedValues& fixed, NamedValues& drawn)> follow_training;

  // Declares w1...wn, and makes the first inputs each weight times the sensitivity, if there is one.
  void attend(const std::optional<Parameter>& sensitivity);
  // Declares a parameter, and returns the input that carries it.
  std::size_t add(const Parameter& parameter);

  [[nodiscard]] std::vector<step::ReferenceRows> prototype_rows() const;
  [[nodiscard]] std::vector<step::ReferenceRows> exemplar_rows() const;
  // Whether the log-odds are linear in a = c * w.
  [[nodiscard]] bool is_logistic() const;
  // Whether a probability is linear in some parameter, and so can reach 0 at a bound.
  [[nodiscard]] bool has_linear_probability() const;
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const {
    return find_parameter(parameters, name);
  }
};

std::string weight_name(std::size_t feature);

}  // namespace kindred::models
