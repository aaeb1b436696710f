#include "runtime/report/participant/label_counts.hpp"

#include <fmt/format.h>

#include "runtime/report/document/wording.hpp"

namespace kindred::report {

void TestCounts::add(const PhaseResult& test, const std::string& condition) {
  if (label_of(test).empty()) return;
  ++all[label_of(test)];
  ++by_condition[condition][label_of(test)];
  if (test.strategy.empty()) ++by_aic;
  if (test.single_feature) ++single_feature;
}

Stack stack_of(std::string name, const LabelCounts& counts, const TestCounts& test, const AnalysisSettings& settings) {
  Stack stack{std::move(name)};
  const auto add = [&](const std::string& label, Colour colour) {
    stack.parts.push_back({label, counts.contains(label) ? counts.at(label) : 0, colour});
  };
  for (std::size_t i = 0; i < settings.models.size(); ++i) {
    if (i < 2 || test.all.contains(settings.models[i])) add(settings.models[i], series_colour(i));
  }
  add(std::string(comparable_label), colours::slate);
  add(std::string(chance_label), colours::grey);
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
