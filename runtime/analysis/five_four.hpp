#pragma once

#include <optional>
#include <string>

#include "runtime/data/trials.hpp"

namespace kindred::report {

// The two items of Medin and Schaffer's 5-4 structure on which prototype and exemplar models disagree.
struct FiveFour {
  std::string category;  // the one with five members
  models::Stimulus a1;
  models::Stimulus a2;
};

// Recognises the structure in the training items, whatever the order of the features and the names of their values and
// of the categories.
std::optional<FiveFour> find_five_four(const Participant& participant);

}  // namespace kindred::report
