#include "runtime/report/participant/label_counts.hpp"

#include <fmt/format.h>

#include "runtime/report/document/wording.hpp"

namespace kindred::report {

void TestCounts::add(const PhaseResult& test, const std::string& condition) {
  if (label_of(test).empty()) return;
  ++all[label_of(test)];
  ++by_condition[condition][label_of(test)];
  if (!test.verdict) {
    by_aic += test.strategy.empty() ? 1 : 0;
    return;
  }
  ++verdicts;
  offers_rule = offers_rule || test.verdict->find(rule_label) != nullptr;
  if (!test.verdict->describes_the_answers()) {
    ++undescribed;
  } else if (test.verdict->best().probability >= 0.9) {
    ++sure;
  }
}

Stack stack_of(std::string name, const LabelCounts& counts, const TestCounts& test, const AnalysisSettings& settings) {
  std::vector<std::string> labels;
  for (std::size_t i = 0; i < settings.models.size(); ++i) {
    if (i < 2 || test.all.contains(settings.models[i])) labels.push_back(settings.models[i]);
  }
  if (test.offers_rule) place_among(labels, std::string(rule_label));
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
