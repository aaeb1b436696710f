#pragma once

#include "models/core/progress.hpp"
#include "models/core/spread.hpp"
#include "runtime/planning/simulated_people.hpp"

namespace kindred {

// How one learning model's simulated people would do in one condition's training.
struct PlannedCurve {
  std::string model;
  std::string condition;
  bool by_block = true;
  std::vector<models::Spread> accuracy;  // over the people, in each of the training_parts()
  double chance = 0;
};

// Model by model; none unless the designs are whole sequences.
std::vector<PlannedCurve> planned_curves(const DesignSet& set, const Progress& progress);

}  // namespace kindred
