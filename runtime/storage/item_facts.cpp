#include "runtime/storage/item_facts.hpp"

#include <algorithm>
#include <cmath>

namespace kindred {

bool is_binary(const models::Stimulus& item) {
  return std::ranges::all_of(item, [](double value) { return value == 0 || value == 1; });
}

ItemFacts::ItemFacts(const Participant& participant) : participant_(participant) {
  for (const Trial& trial : participant.trials) {
    if (trial.role == Role::training) trained_.insert(trial.features);
    binary_ = binary_ && is_binary(trial.features);
  }
}

std::optional<double> ItemFacts::typicality(const Trial& trial) const {
  const auto& categories = participant_.categories;
  const std::size_t category = std::ranges::find(categories, trial.category) - categories.begin();
  if (!binary_ || category >= participant_.prototypes.size()) return std::nullopt;
  double shared = 0;
  for (std::size_t k = 0; k < trial.features.size(); ++k) {
    shared += 1 - std::abs(trial.features[k] - participant_.prototypes[category].at(k));
  }
  return shared;
}

std::optional<bool> ItemFacts::correct(const Trial& trial) const {
  if (trial.response.empty()) return std::nullopt;
  if (trial.role == Role::recognition) return (trial.response == old_response) == is_old(trial);
  if (trial.category.empty()) return std::nullopt;
  return trial.response == trial.category;
}

}  // namespace kindred
