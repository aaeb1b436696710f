#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "models/core/stimulus.hpp"

namespace kindred::models {

enum class Task { categorization, recognition };

// A distinct training item, split among the categories by its share of feedback.
struct Exemplar {
  Stimulus features;
  std::vector<double> shares;
  double strength = 1;  // a memory's strengths have a mean of 1
  bool operator==(const Exemplar&) const = default;
};
using Memory = std::vector<Exemplar>;

// One training trial's feedback.
struct Lesson {
  Stimulus features;
  std::size_t category = 0;
  double times = 1;
};

// A test item, and what the participant had learnt when it was shown.
struct Probe {
  Stimulus features;
  std::size_t memory = 0;              // which of the design's
  std::optional<std::size_t> lessons;  // how many of the design's, if not all
};

// One test as one participant met it, without their responses.
struct Design {
  Task task = Task::categorization;
  std::vector<Stimulus> prototypes;  // one for each category
  std::vector<Memory> memories;
  std::vector<Probe> probes;
  bool euclidean = false;                              // rather than city-block distance
  bool gaussian = false;                               // rather than exponential decay
  std::shared_ptr<const std::vector<Lesson>> lessons;  // in their order; shared, since designs are often copied
  double z_limit = 0;                                  // at which a decision bound's z-scores are clipped; 0 for none
  bool learns_prototypes = false;                      // each memory then has those of its own items

  [[nodiscard]] std::size_t features() const { return prototypes.front().size(); }
  [[nodiscard]] std::size_t categories() const { return prototypes.size(); }
  [[nodiscard]] std::vector<Stimulus> items() const;  // prototypes, exemplars and probes
  // What was learnt about the probe's own item; nothing for a new one.
  [[nodiscard]] const Exemplar* studied(const Probe& probe) const;
  [[nodiscard]] std::vector<bool> old_probes() const;
  // The categories in order, or "old" then "new".
  [[nodiscard]] std::size_t responses() const { return task == Task::recognition ? 2 : categories(); }
};

// How often each response was given to each probe: probe by probe, and design by design where there are several.
using Counts = std::vector<double>;

std::vector<double> response_totals(std::span<const double> counts, std::size_t responses);
// The negative log-likelihood of the null model, which knows only how often each response was given.
double response_rate_loss(std::span<const double> counts, std::size_t responses);
// What Loss::ssd compares with predictions: for each probe, its first response's share or, of more than two, each
// one's.
std::vector<double> response_proportions(std::span<const double> counts, std::size_t responses);
// Their summed squared deviations from their mean.
double proportion_variation(std::span<const double> counts, std::size_t responses);

// The least and the greatest value of each feature.
std::vector<std::ranges::min_max_result<double>> feature_extents(std::span<const Stimulus> items);
// Whether two categories have the same prototype, so that no model can tell them apart by it.
bool has_identical_prototypes(const Design& design);

// For each feature, the first one that it copies (itself, if it copies none), or nothing if it never varies.
std::vector<std::optional<std::size_t>> feature_originals(std::span<const Design> designs);

}  // namespace kindred::models
