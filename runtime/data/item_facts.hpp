#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "models/core/feedback.hpp"
#include "runtime/data/trials.hpp"

namespace kindred {

// Among a trial's details: the config's name for its phase, and its item's own category where feedback may mislead.
inline constexpr std::string_view phase_name_column = "phase_name";
inline constexpr std::string_view usual_category_column = "usual_category";

// Items are told apart by their features, or by their names where they have none.
using ItemId = std::pair<models::Stimulus, std::string>;
ItemId item_id(const Trial& trial);
bool has_named_items(const Participant& participant);
// Whether they learnt items that are known only by name, which no model can be fitted to.
bool learnt_without_features(const Participant& participant);

// What a participant's design says about each of their trials. Exports and reports share these definitions.
// Where time matters, the trial must be one of the participant's own, not a copy.
class ItemFacts {
 public:
  explicit ItemFacts(const Participant& participant);

  [[nodiscard]] bool is_ever_trained(const Trial& trial) const { return trained_.contains(item_id(trial)); }
  // The training in this many of the first rows had been given by the time of this trial.
  [[nodiscard]] std::size_t rows_known_at(const Trial& trial) const;
  // Whether the item had been trained by the time of this trial.
  [[nodiscard]] bool is_old(const Trial& trial) const;
  // How many features the item shares with its category's prototype. None without one, or for continuous features.
  [[nodiscard]] std::optional<double> typicality(const Trial& trial) const;
  // None for a missed trial, and where no answer is right.
  [[nodiscard]] std::optional<bool> correct(const Trial& trial) const;

  // Whether training gave some item one category at times, and another at others.
  [[nodiscard]] bool has_mixed_feedback() const;
  // Whether some item was trained at least twice as often as another, and more than once in excess of it.
  [[nodiscard]] bool has_uneven_frequencies() const;
  // The item's own category. That of a training trial is only the answer that was right that time.
  [[nodiscard]] std::string usual_category(const Trial& trial) const;
  // Whether the answer was the item's commonest feedback. None for a missed trial, an untrained item or a tie.
  [[nodiscard]] std::optional<bool> is_best_answer(const Trial& trial) const;
  // The share of the item's training that gave it this category. None for an untrained item.
  [[nodiscard]] std::optional<double> feedback_share(const Trial& trial, const std::string& category) const;
  // Whether the item is nearer to another category's prototype than to its own.
  [[nodiscard]] bool is_exception(const Trial& trial) const;

 private:
  struct Trained {
    std::size_t first_row = 0;
    double times = 0;
    std::map<std::string, double> by_category;
  };
  // Empty for an untrained item, or on a tie.
  [[nodiscard]] std::string commonest_feedback(const Trial& trial) const;

  const Participant& participant_;
  std::map<ItemId, Trained> trained_;
  bool in_order_;  // of presentation
  bool binary_ = true;
};

models::Feedback feedback_in(std::span<const Trial> trials, const std::vector<std::string>& categories);
// Those whose members the models remember: all but a "not-A".
std::vector<std::string> modelled_categories(const Participant& participant);
// From the training items; none unless every category has some.
std::vector<models::Stimulus> derived_prototypes(const Participant& participant);

// Of the different training items that were shown.
struct TrainingSet {
  std::optional<double> coherence;  // their mean share of features in common with their prototype
  std::optional<double> size;       // how many there were, per category
  std::map<std::string, std::size_t> by_category;
};
TrainingSet training_set_of(const Participant& participant);

}  // namespace kindred
