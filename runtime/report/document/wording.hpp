#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/analysis/results.hpp"
#include "runtime/common/text.hpp"
#include "runtime/report/document/document.hpp"

// The words and number formats that reports have in common.
namespace kindred::report {

std::string percent(double share);
double stated_probability(double value);               // in whole percent: never 1, nor rounded up above a half
std::string probability(double value);                 // that as a percentage, or "under 1%"
std::string p_value(double p);                         // "p < .001" or "p = .034"
std::string bare_p(std::optional<double> p);           // "< .001" or ".034", under a heading that says "p"
std::string people(std::size_t count, Origin origin);  // "3 simulated participants"
std::string capitalised(std::string text);
std::string test_name(const PhaseResult& test);                // "Categorization" or "Categorization (final)"
std::string judgment_name(const std::string& segment);         // "Probability judgments", or with "(final)"
std::string pva_text(std::optional<double> pva);               // "93.5%", or a dash for none
std::string decimal(std::optional<double> value, int places);  // "0.125", "infinite", or a dash for none
std::string item_text(const models::Stimulus& item);           // "0110" or "5.9, 11"
std::string condition_title(const std::string& condition);     // its name, or "No condition"
std::string segment_word(const AnalysisSettings& settings);    // "block" or "segment"
std::string_view loss_name(const AnalysisSettings& settings);  // "NLL" or "SSD"
std::string group_title(const ParticipantResult& mean);        // "Mean of 12 participants in condition small"

std::vector<std::string> numbers_up_to(std::size_t count);  // "1", "2", ...
// For a terminal: the title, with the lines indented under it.
std::string plain_text(const Callout& callout);

inline constexpr std::string_view error_note = "Bars are one standard error either side.";

// The verdict; failing that, the permutation test's label; and failing that, the one by AIC.
const std::string& label_of(const PhaseResult& test);
std::string label_in_brief(const PhaseResult& test);  // "rule (97%)" or "prototype (by AIC)"

// For a page about several tasks: a finding that names its task, and all that is said of one task, under its name.
Callout in_task(const std::string& task, Callout callout);
void add_task_part(Document& document, const std::string& task, Document part);

// Marks a parameter that ended at its bound, and explains the mark.
inline constexpr std::string_view bound_mark = "at its bound";
inline constexpr std::string_view bound_key =
    " A parameter “at its bound” is no estimate: the search stopped at its limit, and the answers do not rule out a "
    "more extreme value. Parameters that trade off against it, as c does against tau or gamma, then depend on that "
    "limit too.";

// Without their folders: a path can name the machine's user, and reports get passed around.
std::vector<Paragraph> input_notes(std::span<const InputFile> inputs);
// Nothing for real data.
std::optional<Callout> origin_warning(Origin origin);

}  // namespace kindred::report
