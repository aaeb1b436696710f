#pragma once

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "models/noise/noise_source.hpp"

// What a test of probability judgments shows. Judgments are not choices, so nothing here rests on a likelihood.
namespace kindred {

// Every probability is of the first category.
struct JudgedItem {
  models::Stimulus item;
  models::Spread judged;
  std::optional<double> ideal;  // what the training says, where it says anything

  [[nodiscard]] std::optional<double> bias() const {
    return ideal ? std::optional(judged.mean - *ideal) : std::nullopt;
  }
};

// By least squares, to the items' mean judgments.
struct JudgmentFit {
  std::string model;
  std::vector<std::pair<std::string, double>> parameters;
  std::set<std::string> at_bound;
  std::size_t free_parameters = 0;
  double ssd = 0;
  double rmsd = 0;
  std::optional<double> pva;            // percent; none where the means do not vary
  std::optional<double> held_out_rmsd;  // for items left out of the fit; only with simulations
  std::vector<double> predicted;        // by item
};

inline std::string judgments_title(const std::string& segment) {
  return segment.empty() ? "probability judgments" : "probability judgments (" + segment + ")";
}

struct JudgmentResult {
  std::string segment;
  double trials = 0;              // answered ones
  std::vector<JudgedItem> items;  // sorted
  std::vector<JudgmentFit> fits;
  std::size_t best = 0;  // the fit with the lowest SSD

  std::optional<models::NoiseDiagnosis> noise;  // on the best fit
  std::vector<std::size_t> repeated;            // the items that it is about
  std::string why_no_diagnosis;                 // a sentence
  std::vector<std::string> notices;

  // Root mean squares over the items that have one.
  [[nodiscard]] std::optional<double> bias() const;
  [[nodiscard]] std::optional<double> variability() const;
  // The source of noise that was named; empty if none was.
  [[nodiscard]] std::string_view source() const;
};

}  // namespace kindred
