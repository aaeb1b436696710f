#include "runtime/report/document/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

namespace kindred::report {

std::string percent(double share) { return fmt::format("{:.0f}%", std::round(share * 100)); }

double stated_probability(double value) {
  return std::min(value > 0.5 ? std::floor(value * 100 + 1e-9) : std::round(value * 100), 99.0) / 100;
}

std::string probability(double value) { return value < 0.01 ? "under 1%" : percent(stated_probability(value)); }

std::string p_value(double p) {
  if (p < 0.001) return "p < .001";
  const std::string digits = fmt::format("{:.3f}", p);
  return "p = " + digits.substr(digits.starts_with('0') ? 1 : 0);
}

std::string bare_p(std::optional<double> p) {
  if (!p) return {};
  const std::string text = p_value(*p);
  return text.substr(text.starts_with("p =") ? 4 : 2);
}

std::string people(std::size_t count, Origin origin) {
  return counted(count, origin == Origin::simulated ? "simulated participant" : "participant");
}

std::string capitalised(std::string text) {
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] -= 'a' - 'A';
  return text;
}

std::string test_name(const PhaseResult& test) { return capitalised(test_title(test.role, test.segment)); }

std::string judgment_name(const std::string& segment) { return capitalised(judgments_title(segment)); }
std::string pva_text(std::optional<double> pva) { return decimal(pva, 1) + (pva ? "%" : ""); }

std::string decimal(std::optional<double> value, int places) {
  if (!value) return "–";
  if (std::abs(*value) < 0.5 * std::pow(10, -places)) value = 0;  // never "-0.00"
  return std::isinf(*value) ? "infinite" : fmt::format("{:.{}f}", *value, places);
}

std::string item_text(const models::Stimulus& item) {
  return fmt::format("{:.4g}", fmt::join(item, models::is_binary(item) ? "" : ", "));
}

std::string condition_title(const std::string& condition) { return condition.empty() ? "No condition" : condition; }

std::string segment_word(const AnalysisSettings& settings) {
  return settings.segments_are_blocks ? "block" : "segment";
}

std::string_view loss_name(const AnalysisSettings& settings) { return settings.least_squares ? "SSD" : "NLL"; }

std::string group_title(const ParticipantResult& mean) {
  const Participant& group = mean.participant;
  return fmt::format("Mean of {}{}", people(mean.group_size, group.origin),
                     group.condition.empty() ? "" : " in condition " + group.condition);
}

const std::string& label_of(const PhaseResult& test) {
  if (test.verdict) return test.verdict->best().name;
  return test.strategy.empty() ? test.strategy_aic : test.strategy;
}

std::string label_in_brief(const PhaseResult& test) {
  if (test.models.empty() && label_of(test).empty()) return "not fitted";
  if (!test.verdict) return label_of(test) + (test.strategy.empty() && !label_of(test).empty() ? " (by AIC)" : "");
  if (!test.verdict->describes_the_answers()) return fmt::format("none fits; nearest is {}", label_of(test));
  return fmt::format("{} ({})", label_of(test), probability(test.verdict->best().probability));
}

Callout in_task(const std::string& task, Callout callout) {
  callout.title = fmt::format("{} · {}", task_title(task), callout.title);
  return callout;
}

void add_task_part(Document& document, const std::string& task, Document part) {
  document.add(Heading{"Task: " + task_title(task), true});
  for (Element& element : part.elements) {
    if (auto* const heading = std::get_if<Heading>(&element)) {
      heading->text = fmt::format("{} · {}", task_title(task), heading->text);
      heading->topic = task_title(task) + (heading->topic.empty() ? "" : " · " + heading->topic);
    }
    document.add(std::move(element));
  }
}

std::vector<std::string> numbers_up_to(std::size_t count) {
  std::vector<std::string> numbers;
  while (numbers.size() < count) numbers.push_back(std::to_string(numbers.size() + 1));
  return numbers;
}

std::string plain_text(const Callout& callout) {
  std::string text = callout.title;
  for (const std::string& line : callout.lines) text += "\n  " + line;
  return text;
}

std::vector<Paragraph> input_notes(std::span<const InputFile> inputs) {
  std::vector<Paragraph> notes;
  for (const auto& input : inputs) {
    notes.push_back({fmt::format("Input: {} (SHA-256 {}…)", std::filesystem::path(input.path).filename().string(),
                                 input.checksum.substr(0, 12))});
  }
  return notes;
}

std::optional<Callout> origin_warning(Origin origin) {
  if (origin == Origin::real) return std::nullopt;
  if (origin == Origin::pilot) return Callout{Tone::warning, "Pilot data", {"This was a trial run of the study."}};
  return Callout{Tone::warning, "Simulated data", {"A model gave these answers. No person took part."}};
}

}  // namespace kindred::report
