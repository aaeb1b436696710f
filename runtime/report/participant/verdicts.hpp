#pragma once

#include <optional>

#include "runtime/analysis/results.hpp"
#include "runtime/report/document/document.hpp"

// What a report says about a label.
namespace kindred::report {

// A probability this near to a half speaks for neither model.
inline constexpr double toss_up_margin = 0.1;

// What a test shows, in a plain sentence that claims no more than the fits do.
Callout finding(const PhaseResult& test);
// The first and last segments' labels, for someone who took no test. Nothing where no segment has a label.
std::optional<Callout> training_finding(const ParticipantResult& result);
// Nothing unless one feature explains the test about as well as the winning model.
std::optional<Callout> single_feature_warning(const PhaseResult& test, const Participant& participant);
Paragraph what_a_label_is_worth();

}  // namespace kindred::report
