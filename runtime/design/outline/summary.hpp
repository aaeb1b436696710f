#pragma once

#include <string>

#include "runtime/design/schedule/study.hpp"

namespace kindred {

struct SummarySection {
  using Table = std::vector<std::vector<std::string>>;  // headed by its first row
  std::string heading;
  std::string lines;  // each indented and ended
  Table table;
};

// For a researcher to read: the stimuli, each phase's course, and each cell's trials and length.
std::vector<SummarySection> summary_of(const Study& study);
// Its sections on consent, questions and visits, as far as the study has any.
std::vector<SummarySection> describe_interludes(const Study& study);
std::string plain_text(std::span<const SummarySection> summary);

}  // namespace kindred
