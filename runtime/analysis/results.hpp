#pragma once

#include <array>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "runtime/analysis/judgment_results.hpp"
#include "runtime/common/bitmap.hpp"
#include "runtime/data/trials.hpp"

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

// 95%, by percentiles.
struct Interval {
  double low = 0;
  double high = 0;
};

// How well a model predicts responses to items that were held out of its fit. Each is a mean over responses.
struct CrossValidation {
  double accuracy = 0;  // the share that were the model's most probable response
  double brier = 0;  // the squared error of its probabilities: 0 is perfect, and even odds on two responses give 0.25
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
  std::set<std::string> at_bound;           // the parameters that only the limit of the search kept from going further
  std::vector<ItemPrediction> predictions;  // one for each distinct test item, missed ones included, sorted by item
  double fit = 0;                           // the minimised loss, which the shuffles are compared with
  Histogram shuffled_fits;
  std::optional<double> p_chance;
  // These two are only for the compared models, and only with simulations.
  std::vector<std::pair<std::string, Interval>> intervals;  // of each free parameter, by the bootstrap
  std::optional<CrossValidation> cross_validation;
};

inline constexpr std::string_view chance_label = "chance";
inline constexpr std::string_view comparable_label = "comparable";

// For simulated people of three kinds (first model, second model, guessing), how many got each permutation label
// (first, second, comparable, chance).
using Confusion = std::array<std::array<std::size_t, 4>, 3>;

// How far the comparison of two models can be trusted. Differences are raw, and positive where the first fits better.
struct LabelChecks {
  double difference = 0;               // the observed one
  std::array<Histogram, 2> simulated;  // of data simulated from each model's fit, on the same bins
  double first_probability = 0.5;      // that the first model is true, if one of them is and both were equally likely
  std::string strategy_crossfit;       // the likelier of the two, or chance_label where `strategy` is
  std::optional<double> reliability;   // that probability for `strategy`; none where no model won. It can be under 0.5
  double first_wins = 0;               // the share of bootstrap samples in which the first fits better
  double second_wins = 0;              // and the second; the rest are ties
  Interval difference_interval;        // over those samples
  double log_bayes_factor = 0;         // natural log, for the first model
  double log_bayes_factor_error = 0;   // its Monte Carlo standard error
  Confusion confusion{};               // on this person's items, with typical parameters; all 0 without shuffles
};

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
  std::optional<LabelChecks> checks;  // with two models, whole counts and simulations; not for a group's mean
  std::vector<std::string> notices;
};

struct ParticipantResult {
  Participant participant;  // with the prototypes that were used
  std::vector<PhaseResult> phases;
  std::vector<std::shared_ptr<const Bitmap>> prototype_pictures;  // one for each category, or none
  std::size_t group_size = 0;                                     // how many people's mean this is; 0 for a person
  std::string excluded;                                           // the reason, if any
  std::vector<std::string> notices;
  std::vector<JudgmentResult> judgments;

  // The phases but for training. Categorization is what most studies are about, so it leads.
  [[nodiscard]] std::vector<const PhaseResult*> tests() const;
};

// A notice, with what it concerns.
struct Notice {
  std::string text;
  std::string whom;  // a participant's ID, or a category's name
  std::string test;  // its title, if it concerns one
  std::string training_segment;
};
// The person's own, and then those of their tests, judgments and training segments.
std::vector<Notice> notices_of(const ParticipantResult& result);

struct StudyResult {
  AnalysisSettings settings;
  std::string simd_target;
  std::vector<InputFile> inputs;
  std::vector<ParticipantResult> participants;
  std::vector<ParticipantResult> group_means;
  std::vector<std::string> notices;
};

}  // namespace kindred
