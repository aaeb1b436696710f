#pragma once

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
  };

  std::string name;
  std::string meaning;
  Kind kind = Kind::scale;
  double low = 0;
  double high = 1;
  // Simulated participants draw from this range.
  double typical_low = 0;
  double typical_high = 1;
};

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
};

// Raises each similarity to a power.
struct Power {
  std::size_t input;
};

// Chooses a category in proportion to its similarity.
struct Choice {};

// Says "old" with probability F / (F + k); the input is log k.
struct Threshold {
  std::size_t input;
};

}  // namespace step

using Step = std::variant<step::SummedSimilarity, step::Power, step::Choice, step::Threshold>;

// A model applied to a design: all that the kernels need to know about either.
struct Formula {
  Design design;
  std::vector<Parameter> parameters;
  std::vector<Input> inputs;
  std::vector<Step> steps;
  bool compares_prototypes = false;  // and nothing else, so that log-similarity is proportional to c

  // Declares w1...wn, and makes the first inputs each weight times the sensitivity.
  void attend(const Parameter& sensitivity);
  // Declares a parameter, and returns the input that carries it.
  std::size_t add(const Parameter& parameter);

  [[nodiscard]] std::vector<step::ReferenceRows> prototype_rows() const;
  [[nodiscard]] std::vector<step::ReferenceRows> exemplar_rows() const;
  // Whether the rows so far are plain distances: each has a single reference, and only a choice follows.
  [[nodiscard]] bool is_distance() const;
  // The parameter's place in `parameters`.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
};

std::string weight_name(std::size_t feature);

}  // namespace kindred::models
