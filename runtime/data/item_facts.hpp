#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "models/core/feedback.hpp"
#include "runtime/data/trials.hpp"

namespace kindred {

// What a participant's design says about each of their trials. Exports and reports share these definitions.
// Where time matters, the trial must be one of the participant's own, not a copy.
class ItemFacts {
 public:
  explicit ItemFacts(const Participant& participant);

  [[nodiscard]] bool is_ever_trained(const models::Stimulus& item) const { return first_trained_.contains(item); }
  // The training in this many of the first rows had been given by the time of this trial.
  [[nodiscard]] std::size_t rows_known_at(const Trial& trial) const;
  // Whether the item had been trained by the time of this trial.
  [[nodiscard]] bool is_old(const Trial& trial) const;
  // How many features the item shares with its category's prototype. None without one, or for continuous features.
  [[nodiscard]] std::optional<double> typicality(const Trial& trial) const;
  // None for a missed trial, and where no answer is right.
  [[nodiscard]] std::optional<bool> correct(const Trial& trial) const;

 private:
  const Participant& participant_;
  std::map<models::Stimulus, std::size_t> first_trained_;  // by row
  bool in_order_;                                          // of presentation
  bool binary_ = true;
};

models::Feedback feedback_in(std::span<const Trial> trials, const std::vector<std::string>& categories);
// From the training items; none unless every category has some.
std::vector<models::Stimulus> derived_prototypes(const Participant& participant);

// Of the different training items that were shown.
struct TrainingSet {
  std::optional<double> coherence;  // their mean share of features in common with their prototype
  std::optional<double> size;       // how many there were, per category
};
TrainingSet training_set_of(const Participant& participant);

}  // namespace kindred
