#pragma once

#include <array>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "models/verdict/strategy.hpp"
#include "runtime/analysis/judgment_results.hpp"
#include "runtime/common/bitmap.hpp"
#include "runtime/data/roster.hpp"
#include "runtime/data/trials.hpp"

namespace kindred {

// Equal bins from `low` to `high`; no bins where nothing was shuffled.
struct Histogram {
  double low = 0;
  double high = 0;
  std::vector<std::size_t> counts;
};

struct ItemPrediction {
  Interned<models::Stimulus> item;
  std::vector<double> probabilities;            // in the order of PhaseResult::responses
  std::optional<double> log_summed_similarity;  // a logarithm, because the sum itself can be as small as exp(-700)
  Interned<std::vector<double>> observed;       // each response's share; empty if the item was never answered
  bool old = false;
  std::size_t stage = 0;                               // of a test with training between its parts
  std::shared_ptr<const models::LearningState> state;  // null unless the model learns
};

// 95%.
struct Interval {
  double low = 0;
  double high = 0;
};

// How well a model predicts responses to items that were held out of its fit. Each is a mean over responses.
struct CrossValidation {
  double accuracy = 0;  // the share that were the model's most probable response
  double brier = 0;  // the squared error of its probabilities: 0 is perfect, and even odds on two responses give 0.25
};

struct PosteriorParameter {
  std::string name;
  double median = 0;
  Interval interval;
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
  std::set<std::string> at_bound;  // the parameters that only the limit of the search kept from going further
  std::vector<ItemPrediction>
      predictions;  // one for each test item and stage, missed ones included, sorted; or for each row
  double fit = 0;   // the minimised loss, which the shuffles are compared with
  std::optional<models::Boundary> boundary;  // of a decision bound
  Histogram shuffled_fits;
  std::optional<double> p_chance;
  // These two come only with a verdict.
  std::vector<PosteriorParameter> posterior;        // each free one, with those that the verdict adds
  std::optional<CrossValidation> cross_validation;  // of the first two models

  // Null if it has none.
  [[nodiscard]] const PosteriorParameter* posterior_of(const std::string& name) const {
    const auto found = std::ranges::find(posterior, name, &PosteriorParameter::name);
    return found == posterior.end() ? nullptr : &*found;
  }
};

inline constexpr std::string_view chance_label = models::chance_name;
inline constexpr std::string_view comparable_label = "comparable";
inline constexpr std::string_view rule_label = models::rule_name;

struct Candidate {
  std::string name;  // a model's, rule_label or chance_label
  double probability = 0;
  double error = 0;  // of that, by Monte Carlo
  models::Evidence evidence;
};

// Which strategy someone used, if it was one of the candidates and all were equally likely beforehand.
struct Verdict {
  std::vector<Candidate> candidates;  // the models come first
  std::size_t rule_feature = 0;       // of the likeliest rule
  bool rule_reversed = false;
  std::optional<double> check_p;  // of the best candidate against its own predictions

  [[nodiscard]] const Candidate& best() const {
    return *std::ranges::max_element(candidates, {}, &Candidate::probability);
  }
  // Null for a name that is no candidate.
  [[nodiscard]] const Candidate* find(std::string_view name) const {
    const auto found = std::ranges::find(candidates, name, &Candidate::name);
    return found == candidates.end() ? nullptr : &*found;
  }
  [[nodiscard]] bool describes_the_answers() const { return check_p.value_or(1) >= 0.01; }
};

// One test of one participant; with the role of training, one segment of it; or with that of learning, all their
// trials.
struct PhaseResult {
  Role role = Role::categorization;
  std::string segment;
  std::vector<std::string> responses;  // the categories, or "old" and "new"
  double trials = 0;                   // answered ones
  std::vector<ModelResult> models;     // the permutation test compares the first two; none for items without features
  // Each is a model's name, chance_label or comparable_label. `strategy` is empty where nothing was shuffled.
  std::string strategy;
  std::string strategy_aic;
  std::string strategy_bic;
  std::optional<double> difference;  // positive where the first model fits better; raw or relative, as set
  Histogram shuffled_differences;
  std::optional<double> p_first_better;  // none where both models fit perfectly
  std::optional<double> p_second_better;
  std::optional<Verdict> verdict;  // with two models, whole counts and simulations; not for a group's mean
  std::vector<std::string> notices;
  std::vector<std::size_t> stage_starts;  // these two are as in TestTaken
  std::vector<std::size_t> rows;

  // Whether it is about this one of the participant's own trials.
  [[nodiscard]] bool covers(const Participant& participant, const Trial& trial) const;
  [[nodiscard]] std::size_t first_row(const Participant& participant) const;
  // For one of the participant's own trials of this test. Null if it stood before the training, and was left out.
  [[nodiscard]] const ItemPrediction* prediction_for(const ModelResult& model, const Participant& participant,
                                                     const Trial& trial) const;
  // The probability of `strategy`; none for "comparable".
  [[nodiscard]] std::optional<double> reliability() const {
    const Candidate* const labelled = verdict ? verdict->find(strategy) : nullptr;
    return labelled != nullptr ? std::optional(labelled->probability) : std::nullopt;
  }
};

struct ParticipantResult {
  Participant participant;  // with the prototypes that were used
  std::vector<PhaseResult> phases;
  std::vector<std::shared_ptr<const Bitmap>> prototype_pictures;  // one for each category, or none
  std::size_t group_size = 0;                                     // how many people's mean this is; 0 for a person
  std::string excluded;                                           // the reason, if any
  std::vector<std::string> notices;
  std::vector<JudgmentResult> judgments;
  std::optional<models::Boundary> ideal_bound;  // where decision bounds are fitted

  // The phases but for training, in the order in which they were taken.
  [[nodiscard]] std::vector<const PhaseResult*> tests() const;
};

// A notice, with what it concerns.
struct Notice {
  std::string text;
  std::string whom;  // a participant's ID, or a category's name
  std::string test;  // its title, if it concerns one
  std::string training_segment;
  std::string task;
};
// The person's own, and then those of their tests, judgments and training segments.
std::vector<Notice> notices_of(const ParticipantResult& result);

struct StrategyShare {
  std::string strategy;
  std::size_t verdicts = 0;  // how many people have it as theirs
  double share = 0;
  Interval interval;
  double commonest = 0;  // the probability that no other's share is larger
};

struct GroupShares {
  std::string condition;
  std::size_t people = 0;
  std::vector<StrategyShare> shares;
};

struct ShareDifference {
  std::string condition;
  std::string other_condition;
  double probability = 0;  // that their shares differ, from even odds
};

struct FactorDifference {
  std::string factor;
  double probability = 0;  // that the shares depend on it, alone or with other factors, from even odds
};

// How many people used each strategy in one test, as opposed to how many were given its verdict.
struct TestShares {
  Role role = Role::categorization;
  std::string segment;
  std::vector<GroupShares> groups;
  std::vector<ShareDifference> differences;  // of every pair
  std::vector<FactorDifference> factors;
  std::string task;
  GroupShares everyone;
};

struct StudyResult {
  AnalysisSettings settings;
  std::string simd_target;
  std::vector<InputFile> inputs;
  std::vector<ParticipantResult> participants;  // one for each person and task
  std::vector<ParticipantResult> group_means;
  std::vector<std::string> notices;
  std::vector<TestShares> shares;
};

Roster roster_of(const StudyResult& study);

// One task's people, means and shares, as a study of their own without the notices.
struct TaskResult {
  std::string name;
  StudyResult study;
};
std::vector<TaskResult> split_by_task(const StudyResult& study);

// The tasks of one person, or of one group's mean, in the order in which they came. It points into the results.
using PersonResults = std::vector<const ParticipantResult*>;
// In order of first appearance.
std::vector<PersonResults> by_person(std::span<const ParticipantResult> results);

}  // namespace kindred
