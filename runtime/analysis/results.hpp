#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "runtime/storage/trials.hpp"

namespace kindred {

// Equal bins from `low` to `high`; no bins where nothing was shuffled.
struct Histogram {
  double low = 0;
  double high = 0;
  std::vector<std::size_t> counts;
};

struct ItemPrediction {
  models::Stimulus item;
  std::vector<double> probabilities;  // in the order of PhaseResult::responses
  double log_summed_similarity = 0;   // a logarithm, because the sum itself can be as small as exp(-700)
  std::vector<double> observed;       // each response's share; empty if the item was never answered
  bool old = false;
};

struct ModelResult {
  std::string model;
  double nll = 0;
  double ssd = 0;
  double aad = 0;
  std::optional<double> pva;  // percent; none where the observed proportions do not vary
  double aic = 0;
  double bic = 0;
  std::size_t free_parameters = 0;
  std::optional<double> c;      // none for a model without one; at 0 the weights are equal and mean nothing
  std::vector<double> weights;  // one for each feature
  std::vector<std::pair<std::string, double>> further_parameters;
  std::vector<ItemPrediction> predictions;  // one for each distinct test item, missed ones included, sorted by item
  double fit = 0;                           // the minimised loss, which the shuffles are compared with
  Histogram shuffled_fits;
  std::optional<double> p_chance;
};

inline constexpr std::string_view chance_label = "chance";
inline constexpr std::string_view comparable_label = "comparable";

// A rule that explains the responses about as well as the winning model does.
struct SingleFeature {
  std::size_t feature = 0;
  double followed = 0;  // the share of responses that agree with it
  double aic = 0;
};

// One test of one participant or, with the role of training, one segment of it; those have no predictions.
struct PhaseResult {
  Role role = Role::categorization;
  std::string segment;
  std::vector<std::string> responses;  // the categories, or "old" and "new"
  double trials = 0;                   // answered ones
  std::vector<ModelResult> models;     // the first two are compared
  // Each is a model's name, chance_label or comparable_label. `strategy` is empty where nothing was shuffled.
  std::string strategy;
  std::string strategy_aic;
  std::string strategy_bic;
  std::optional<double> difference;  // positive where the first model fits better; raw or relative, as set
  Histogram shuffled_differences;
  std::optional<double> p_first_better;  // none where both models fit perfectly
  std::optional<double> p_second_better;
  std::optional<SingleFeature> single_feature;
  std::vector<std::string> notices;
};

struct ParticipantResult {
  Participant participant;  // with the prototypes that were used
  std::vector<PhaseResult> phases;
  std::size_t group_size = 0;  // how many people's mean this is; 0 for a person
  std::string excluded;        // the reason, if any
  std::vector<std::string> notices;
};

struct StudyResult {
  AnalysisSettings settings;
  std::string simd_target;
  std::vector<InputFile> inputs;
  std::vector<ParticipantResult> participants;
  std::vector<ParticipantResult> group_means;
  std::vector<std::string> notices;
};

}  // namespace kindred
