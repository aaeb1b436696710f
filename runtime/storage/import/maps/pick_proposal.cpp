#include "runtime/storage/import/maps/pick_proposal.hpp"

#include "models/core/spread.hpp"
#include "runtime/common/spelling.hpp"
#include "runtime/common/text.hpp"
#include "runtime/storage/import/maps/mapped_items.hpp"
#include "runtime/storage/import/maps/usual_names.hpp"

namespace kindred {
namespace {

std::string after_pattern(const Pick& pick, const std::string& cell) {
  if (pick.pattern.empty() || cell.empty()) return cell;
  return marked_part(pick.pattern, cell, pick.meaning == Meaning::code ? WholePart::number : WholePart::word)
      .value_or(cell);
}

// What tells the files apart: the first run of letters and digits in which their names differ.
std::string pattern_for_names(const SurveyedColumn& names) {
  const std::string& first = names.values.begin()->first;
  const std::string& last = names.values.rbegin()->first;
  const auto is_word = [](char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter < 0; };
  std::size_t start = first == last ? 0 : std::ranges::mismatch(first, last).in1 - first.begin();
  while (start > 0 && is_word(first[start - 1])) --start;
  return first.substr(0, start) + (first == last ? "{}.*" : "{}*");
}

// PsychoJS saves [0.61] and ['f'].
std::string pattern_for_brackets(const SurveyedColumn& column) {
  const auto all_fit = [&](const std::string& pattern) {
    return !column.values.empty() && std::ranges::all_of(column.values, [&](const auto& value) {
      return means_no_answer(value.first) || fits_pattern(pattern, value.first);
    });
  };
  if (all_fit("['*']")) return "['{}']";
  if (all_fit("[\"*\"]")) return "[\"{}\"]";
  return all_fit("[*]") ? "[{}]" : "";
}

}  // namespace

std::string SampledRows::at(Meaning meaning, std::size_t row) const {
  for (const Pick& pick : choices_.picks) {
    const SurveyedColumn* const column = pick.meaning == meaning ? survey_.find(pick.column) : nullptr;
    if (column == nullptr || column->cells[row].empty()) continue;
    const std::string text = after_pattern(pick, column->cells[row]);
    return pick.values.contains(text) && meaning != Meaning::response ? pick.values.at(text) : text;
  }
  return "";
}

bool SampledRows::is_kept(std::size_t row) const {
  return std::ranges::all_of(choices_.picks, [&](const Pick& pick) {
    const SurveyedColumn* const column = survey_.find(pick.column);
    if (column == nullptr || !pick.phase.empty()) return true;
    const auto listed = pick.values.find(column->cells[row]);
    if (pick.meaning == Meaning::keep) return listed != pick.values.end();
    return pick.meaning != Meaning::phase || listed == pick.values.end() || !listed->second.empty() ||
           !at(Meaning::phase, row).empty();
  });
}

std::vector<std::size_t> SampledRows::trials() const {
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < survey_.rows(); ++row) {
    const auto has = [&](Meaning meaning) { return !choices_.has(meaning) || !at(meaning, row).empty(); };
    if (is_kept(row) && has(Meaning::response) && has(Meaning::category)) rows.push_back(row);
  }
  return rows;
}

std::set<std::string> values_in(const SurveyedColumn& column, std::span<const std::size_t> rows) {
  std::set<std::string> values;
  for (const std::size_t row : rows) values.insert(column.cells[row]);
  values.erase("");
  return values;
}

std::optional<std::string> pattern_for_code(const std::set<std::string>& values) {
  for (const char* const pattern : {"", "*/{}.*", "{}.*", "*{}.*", "*{}*"}) {
    std::set<std::size_t> lengths;
    std::set<char> digits;
    for (const std::string& value : values) {
      const std::string code = after_pattern({Meaning::code, "", pattern}, value);
      lengths.insert(digits_of(code) ? code.size() : 0);
      digits.insert(code.begin(), code.end());
    }
    // A running number uses more digits than features have values.
    if (lengths.size() == 1 && *lengths.begin() > 1 && digits.size() <= 6 && values.size() > 1) return pattern;
  }
  return std::nullopt;
}

std::map<std::string, std::string> phases_of(const SurveyedColumn& column) {
  std::map<std::string, std::string> phases;
  // A column such as "is_test" says yes or no.
  const std::string named = phase_called(column.name);
  if (column.values.size() == 2 && column.values.contains("0") && column.values.contains("1") && !named.empty() &&
      named != "recognition")
    return {{"0", named == "training" ? "categorization" : "training"}, {"1", named}};
  if (!column.has_few_values() || column.is_numeric()) return phases;
  for (const auto& value : column.values) phases[value.first] = phase_called(value.first);
  if (column.has_blanks) phases[""];
  return phases;
}

std::optional<std::map<std::string, std::string>> translate_responses(const Pick& pick, MapChoices choices,
                                                                      const TableSurvey& survey) {
  std::erase_if(choices.picks, [](const Pick& other) { return other.meaning == Meaning::response; });
  choices.picks.push_back(pick);
  const auto scores = columns_named_for(Meaning::correct, survey);
  const SampledRows sample(choices, survey);
  std::map<std::string, std::map<std::string, double>> together;
  std::set<std::string> categories;
  for (const std::size_t row : sample.trials()) {
    const auto is_right = [row](const SurveyedColumn* score) {
      return spelling_key(score->cells[row]) == "1" || spelling_key(score->cells[row]) == "true";
    };
    categories.insert(spelling_key(sample.at(Meaning::category, row)));
    if (sample.at(Meaning::phase, row) != "recognition" && (scores.empty() || std::ranges::any_of(scores, is_right)))
      ++together[sample.at(Meaning::response, row)][sample.at(Meaning::category, row)];
  }
  std::map<std::string, std::string> translations;
  bool needed = false;
  for (const std::string& value : values_of(pick, choices, survey)) {
    if (categories.contains(spelling_key(value))) {
      translations[value] = value;
      continue;
    }
    needed = needed || spelling_key(value) != "none";
    if (means_no_answer(value)) {
      translations[value] = "";
    } else if (const auto found = together.find(value); found != together.end()) {
      if (!scores.empty() && found->second.size() > 1) return std::nullopt;
      translations[value] =
          std::ranges::max_element(found->second, {}, [](const auto& one) { return one.second; })->first;
    }
  }
  if (!needed || !choices.has(Meaning::category)) translations.clear();
  return translations;
}

std::set<std::string> values_of(const Pick& pick, const MapChoices& choices, const TableSurvey& survey) {
  const SurveyedColumn* const column = survey.find(pick.column);
  if (column == nullptr) return {};
  const SampledRows sample(choices, survey);
  std::set<std::string> kept;
  std::set<std::string> sampled;
  for (std::size_t row = 0; row < survey.rows(); ++row) {
    sampled.insert(column->cells[row]);
    if (!kept.contains(column->cells[row]) &&
        (pick.meaning == Meaning::keep || pick.meaning == Meaning::phase || sample.is_kept(row)))
      kept.insert(column->cells[row]);
  }
  std::set<std::string> values;
  for (const auto& [value, count] : column->values) {
    if (kept.contains(value) || !sampled.contains(value)) values.insert(after_pattern(pick, value));
  }
  return values;
}

bool are_milliseconds(const MapChoices& choices, const TableSurvey& survey) {
  constexpr double slowest_in_seconds = 50;
  const SampledRows sample(choices, survey);
  std::vector<double> times;
  for (const std::size_t row : sample.trials()) {
    const std::string text = sample.at(Meaning::rt, row);
    if (const auto time = parse_number(text.substr(0, text.find(',')))) times.push_back(*time);
  }
  return !times.empty() && models::median_of(times) > slowest_in_seconds;
}

Pick propose_pick(Meaning meaning, const SurveyedColumn& column, const MapChoices& choices, const TableSurvey& survey) {
  Pick pick{meaning, column.name};
  const bool is_own = survey.find(column.name) == &column;
  if (column.name == file_name_column && meaning != Meaning::phase && !column.values.empty()) {
    pick.pattern = pattern_for_names(column);
  } else if (meaning == Meaning::code && is_own) {
    pick.pattern = pattern_for_code(values_in(column, SampledRows(choices, survey).trials())).value_or("");
  } else if (meaning != Meaning::numbers && meaning != Meaning::keep) {
    pick.pattern = pattern_for_brackets(column);
  }
  if (meaning == Meaning::phase) pick.values = phases_of(column);
  if (meaning == Meaning::response && is_own)
    pick.values = translate_responses(pick, choices, survey).value_or(pick.values);
  for (auto value = column.values.begin(); meaning == Meaning::keep && value != column.values.end(); ++value)
    pick.values[value->first];
  return pick;
}

}  // namespace kindred
