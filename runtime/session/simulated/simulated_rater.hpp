#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "models/core/random.hpp"
#include "runtime/design/schedule/schedule.hpp"

namespace kindred {

// Rates typicality and similarity. Words and pictures have no features, so each is given a made-up place in a space,
// which depends on its name alone and is therefore the same for every simulated person.
class SimulatedRater {
 public:
  // Throws InputError if the schedule asks for such ratings and the model has no account of them.
  SimulatedRater(std::string_view model, const Schedule& schedule);

  // From 0 to 1 along the scale.
  [[nodiscard]] double rate(const TrialStep& trial, models::RandomStream& random) const;

 private:
  using Places = std::map<std::string, models::Stimulus>;  // by name
  [[nodiscard]] double typicality(const models::Stimulus& place, const Places& members) const;

  std::string base_model_;
  std::map<std::string, Places> categories_;
};

}  // namespace kindred
