#pragma once

#include <optional>
#include <set>

#include "runtime/storage/trials.hpp"

namespace kindred {

bool is_binary(const models::Stimulus& item);

// What a participant's design says about each of their trials. Exports and reports share these definitions.
class ItemFacts {
 public:
  explicit ItemFacts(const Participant& participant);

  // Whether the item is one of the training items.
  [[nodiscard]] bool is_old(const Trial& trial) const { return trained_.contains(trial.features); }
  // How many features the item shares with its category's prototype. None without one, or for continuous features.
  [[nodiscard]] std::optional<double> typicality(const Trial& trial) const;
  // None for a missed trial, and where no answer is right.
  [[nodiscard]] std::optional<bool> correct(const Trial& trial) const;

 private:
  const Participant& participant_;
  std::set<models::Stimulus> trained_;
  bool binary_ = true;
};

}  // namespace kindred
