#pragma once

#include <string_view>
#include <vector>

#include "runtime/analysis/behaviour.hpp"
#include "runtime/analysis/results.hpp"

// Which learning curves a report shows, and what it calls those beyond the usual one.
namespace kindred::report {

// Best answers where feedback was mixed. Exceptions apart from the rest where training is fitted, and has any.
std::vector<Scored> curves_for(const ParticipantResult& result);
inline std::string part_axis(bool by_block) { return by_block ? "Training block" : "Training, in equal parts"; }
std::string_view title_of(Scored scored);
std::string_view meaning_of(Scored scored);

}  // namespace kindred::report
