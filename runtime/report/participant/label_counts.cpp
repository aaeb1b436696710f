#include "runtime/report/participant/label_counts.hpp"

#include <fmt/format.h>

#include "runtime/report/document/wording.hpp"

namespace kindred::report {

void TestCounts::offer_first_two(const PhaseResult& test) {
  for (const ModelResult& model : std::span(test.models).first(std::min<std::size_t>(2, test.models.size())))
    offered.insert(model.model);
}

void TestCounts::add(const PhaseResult& test, const Condition& condition) {
  if (label_of(test).empty()) return;
  ++all[label_of(test)];
  ++by_condition[condition][label_of(test)];
  if (!test.verdict) {
    offer_first_two(test);
    by_aic += test.strategy.empty() ? 1 : 0;
    return;
  }
  ++verdicts;
  for (const Candidate& candidate : test.verdict->candidates) offered.insert(candidate.name);
  if (!test.verdict->describes_the_answers()) {
    ++undescribed;
  } else if (test.verdict->best().probability >= 0.9) {
    ++sure;
  }
}

Stack stack_of(std::string name, const LabelCounts& counts, const TestCounts& test, const AnalysisSettings& settings) {
  std::vector<std::string> labels;
  for (const std::string& model : settings.models) {
    if (test.offered.empty() || test.offered.contains(model) || test.all.contains(model)) labels.push_back(model);
  }
  if (test.offered.contains(std::string(rule_label))) place_among(labels, std::string(rule_label));
  if (test.verdicts == 0 || test.all.contains(std::string(comparable_label))) labels.emplace_back(comparable_label);
  labels.emplace_back(chance_label);
  Stack stack{std::move(name), label_keys(labels)};
  for (Datum& part : stack.parts) part.value = counts.contains(part.label) ? counts.at(part.label) : 0;
  return stack;
}

std::string label_summary(const TestCounts& test, const AnalysisSettings& settings) {
  std::vector<std::string> parts;
  for (const Datum& part : stack_of("", test.all, test, settings).parts) {
    parts.push_back(fmt::format("{} {}", *part.value, part.label));
  }
  return fmt::format("{}{}", fmt::join(parts, ", "),
                     test.by_aic > 0 ? fmt::format(" ({} by AIC, without shuffles)", test.by_aic) : "");
}

}  // namespace kindred::report
