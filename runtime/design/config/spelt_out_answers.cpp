#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "models/core/errors.hpp"
#include "runtime/common/blanks.hpp"
#include "runtime/common/text.hpp"
#include "runtime/design/config/sections.hpp"

namespace kindred::config {
namespace {

// On its own: not within a longer word, nor as the name in a blank such as {key:Hill}.
bool spells_out(std::string_view text, std::string_view word) {
  const auto joins = [&](std::size_t at) {
    if (at >= text.size()) return false;
    const auto byte = static_cast<unsigned char>(text[at]);
    return std::isalnum(byte) != 0 || byte == '}' || byte == '{';
  };
  for (auto at = text.find(word); at != std::string_view::npos && !word.empty(); at = text.find(word, at + 1)) {
    if (!joins(at - 1) && !joins(at + word.size())) return true;
  }
  return false;
}

// A sentence that ties a key to a label, although it spells out one that is not the same for everyone.
std::optional<std::string> false_for_some(std::string text, const Phase& phase, const Counterbalance& varied,
                                          const Language& language) {
  const auto spells_key = [&](std::string_view part, const Choice& choice) {
    return spells_out(part, key_label(choice.key, language.key_names));
  };
  const std::span<const Choice> choices = phase.task.controls().choices;
  // One key alone may be a word, such as "A", or a number.
  const bool about_keys = std::ranges::all_of(choices, [&](const Choice& choice) { return spells_key(text, choice); });
  const bool labels_vary = varied.labels && phase.role != Role::recognition;
  std::ranges::replace(text, '\n', '.');
  for (const std::string& sentence : split(text, '.')) {
    bool key = false;
    bool label = false;
    for (const Choice& choice : choices) {
      key = key || (about_keys && spells_key(sentence, choice));
      label = label || spells_out(ascii_lower(sentence), ascii_lower(choice.label));
    }
    const auto has_blank = [&](std::string_view start) { return sentence.find(start) != std::string::npos; };
    if ((varied.keys && key && (label || has_blank("{label:"))) ||
        (labels_vary && label && (key || has_blank("{key:")))) {
      return sentence;
    }
  }
  return std::nullopt;
}

}  // namespace

void refuse_spelt_out_answers(const TaskPlan& task, const Language& language) {
  for (const PhasePlan& plan : task.phases) {
    const auto* const choose = plan.phase.task.as<tasks::Choose>();  // whose answers alone are counterbalanced
    if (choose == nullptr) continue;
    std::vector<std::string> texts{choose->question, plan.rest};
    for (const PagePlan& page : plan.instructions) texts.push_back(page.text);
    for (const std::string& text : texts) {
      const auto sentence = false_for_some(text, plan.phase, task.counterbalance, language);
      if (!sentence) continue;
      throw InputError(fmt::format(
          R"({0}: "{1}" would be untrue for some participants, because keys or labels are counterbalanced. Write )"
          "{{keys}}, or {{key:{2}}} and {{label:{2}}}, which follow each person's own.",
          plan.place, *sentence, choose->choices.front().response));
    }
  }
}

}  // namespace kindred::config
