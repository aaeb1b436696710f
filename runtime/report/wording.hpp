#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/analysis/results.hpp"
#include "runtime/report/document.hpp"

// The words and number formats that the participant's report and the study's have in common.
namespace kindred::report {

// A probability this near to a half speaks for neither model.
inline constexpr double toss_up_margin = 0.1;

std::string percent(double share);
std::string probability(double value);                     // a percentage rounded towards a half, and never 0% or 100%
std::string p_value(double p);                             // "p < .001" or "p = .034"
std::string counted(double count, std::string_view noun);  // "1 trial", "10,000 shuffles"
std::string people(std::size_t count, Origin origin);      // "3 simulated participants"
std::string capitalised(std::string text);
std::string test_name(const PhaseResult& test);                // "Categorization" or "Categorization (final)"
std::string decimal(double value, int places);                 // "0.125", or "infinite"
std::string_view loss_name(const AnalysisSettings& settings);  // "NLL" or "SSD"
std::string group_title(const ParticipantResult& mean);        // "Mean of 12 participants in condition small"

// The permutation test's label or, where nothing was shuffled, the one by AIC.
const std::string& label_of(const PhaseResult& test);

// What a test shows, in a plain sentence that claims no more than the fits do.
Callout finding(const PhaseResult& test);
// The first and last segments' labels, for someone who took no test. Nothing where no segment has a label.
std::optional<Callout> training_finding(const ParticipantResult& result);
// Nothing unless one feature explains the test about as well as the winning model.
std::optional<Callout> single_feature_warning(const PhaseResult& test, const Participant& participant);
Paragraph what_a_label_is_worth();
// Nothing for real data.
std::optional<Callout> origin_warning(Origin origin);

}  // namespace kindred::report
