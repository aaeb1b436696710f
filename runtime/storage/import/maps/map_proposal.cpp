#include "runtime/storage/import/maps/map_proposal.hpp"

#include "runtime/common/spelling.hpp"
#include "runtime/common/text.hpp"
#include "runtime/storage/import/maps/mapped_items.hpp"
#include "runtime/storage/import/maps/pick_proposal.hpp"
#include "runtime/storage/import/maps/usual_names.hpp"

namespace kindred {
namespace {

class Proposer {
 public:
  explicit Proposer(const TableSurvey& survey) : survey_(survey) {}

  MapChoices propose() && {
    choices_.sheet = survey_.sheet;
    for (std::size_t k = 1; !survey_.has_header && k < survey_.columns.size(); ++k)
      choices_.headless.push_back(survey_.columns[k].name);
    if (survey_.rows() == 0) return choices_;
    find_participant();
    take_all_alike(Meaning::category, [](const SurveyedColumn& column) { return is_category(column); });
    take_all_alike(Meaning::response,
                   [](const SurveyedColumn& column) { return column.values.size() > 1 && column.has_few_values(); });
    find_rows_to_keep();
    find_phase();
    find_features();
    settle_responses();
    find_times();
    take_first(Meaning::condition,
               [&](const SurveyedColumn& column) { return column.has_few_values() && is_one_for_each_person(column); });
    for (const Meaning counter : {Meaning::block, Meaning::trial})
      take_first(counter, std::mem_fn(&SurveyedColumn::is_numeric));
    return std::move(choices_);
  }

 private:
  using Test = std::function<bool(const SurveyedColumn&)>;

  static bool is_category(const SurveyedColumn& column) {
    const bool is_score =
        column.name == "correct" && (column.is_numeric() || ascii_lower(column.values.begin()->first) == "false");
    return column.values.size() > 1 && column.values.size() <= 100 && !is_score;
  }

  [[nodiscard]] bool is_free(const SurveyedColumn& column) const {
    return std::ranges::count(choices_.picks, column.name, &Pick::column) == 0;
  }

  [[nodiscard]] bool is_one_for_each_person(const SurveyedColumn& column) const {
    const SampledRows sample(choices_, survey_);
    std::map<std::string, std::string> values;
    return std::ranges::all_of(sample.trials(), [&](std::size_t row) {
      return values.try_emplace(sample.at(Meaning::participant, row), column.cells[row]).first->second ==
             column.cells[row];
    });
  }

  void take(Meaning meaning, const SurveyedColumn& column) {
    choices_.picks.push_back(propose_pick(meaning, column, choices_, survey_));
  }

  const SurveyedColumn* take_first(Meaning meaning, const Test& suits) {
    for (const SurveyedColumn* const column : columns_named_for(meaning, survey_)) {
      if (!is_free(*column) || !suits(*column)) continue;
      take(meaning, *column);
      return column;
    }
    return nullptr;
  }

  // PsychoPy and E-Prime have a column for each screen that takes a key, such as train.keys and test.keys.
  void take_all_alike(Meaning meaning, const Test& suits) {
    const SurveyedColumn* const first = take_first(meaning, suits);
    if (first == nullptr || first->name.find('.') == std::string::npos) return;
    const std::string ending = first->name.substr(first->name.rfind('.'));
    const auto is_sibling = [&](const SurveyedColumn& column) {
      return column.name.ends_with(ending) && suits(column);
    };
    while (take_first(meaning, is_sibling) != nullptr) continue;
    const auto is_practice = [&](const Pick& pick) {
      return pick.meaning == meaning && pick.column.find("prac") != std::string::npos;
    };
    std::erase_if(choices_.picks, is_practice);
  }

  void find_participant() {
    const SurveyedColumn& files = survey_.columns.front();
    const auto tells_apart = [&](const SurveyedColumn& column) {
      return files.values.size() == 1 || column.values.size() > 1;
    };
    if (take_first(Meaning::participant, tells_apart) == nullptr) take(Meaning::participant, files);
  }

  // Programs that write a row for every screen say in some column what kind it was.
  void find_rows_to_keep() {
    const std::vector<std::size_t> trials = SampledRows(choices_, survey_).trials();
    for (const SurveyedColumn* const column : columns_named_for(Meaning::keep, survey_)) {
      const std::set<std::string> kinds = values_in(*column, trials);
      if (kinds.empty() || kinds.size() == column->values.size() || !column->has_few_values()) continue;
      Pick& pick = choices_.picks.emplace_back(Pick{Meaning::keep, column->name});
      for (const auto& value : column->values) {
        // A test may have no right answers.
        if (kinds.contains(value.first) || !phase_called(value.first).empty()) pick.values[value.first];
      }
      return;
    }
  }

  void find_phase() {
    for (const SurveyedColumn* const column : columns_named_for(Meaning::phase, survey_)) {
      const auto phases = phases_of(*column);
      // PsychoPy's loops have counters such as test_trials.thisRepN.
      if (column->values.size() < 2 || (column->is_numeric() && column->has_blanks) ||
          std::ranges::count(phases, "training", [](const auto& one) { return one.second; }) == 0)
        continue;
      take(Meaning::phase, *column);
      return;
    }
    // Or the column that has the response says it.
    std::vector<Pick> by_column;
    for (const Pick& pick : choices_.picks) {
      if (pick.meaning == Meaning::response)
        by_column.push_back({Meaning::phase, pick.column, "", {{"", ""}, {"*", phase_called(pick.column)}}});
    }
    if (by_column.size() > 1) std::ranges::move(by_column, std::back_inserter(choices_.picks));
    const SurveyedColumn& files = survey_.columns.front();
    const auto in_names = phases_of(files);
    if (by_column.size() < 2 && std::ranges::count(in_names, "training", [](const auto& one) { return one.second; }) %
                                        std::max<std::size_t>(in_names.size(), 1) >
                                    0)
      take(Meaning::phase, files);
  }

  void find_features() {
    const std::vector<std::size_t> trials = SampledRows(choices_, survey_).trials();
    std::vector<const SurveyedColumn*> features = columns_named_for(Meaning::feature, survey_);
    std::erase_if(features, [&](const SurveyedColumn* column) {
      return !is_free(*column) || values_in(*column, trials).size() < 2;
    });
    std::ranges::sort(features);
    if (features.size() > 1 && features.size() <= models::max_features) {
      for (const SurveyedColumn* const column : features) take(Meaning::feature, *column);
      return;
    }
    const auto holds_numbers = [&](const SurveyedColumn& column) {
      std::set<std::size_t> counts;
      for (const std::string& value : values_in(column, trials)) counts.insert(numbers_in(value).size());
      return counts.size() == 1 && *counts.begin() > 1 && column.values.size() > 1;
    };
    for (const Meaning form : {Meaning::code, Meaning::numbers, Meaning::name}) {
      for (const SurveyedColumn* const column : columns_named_for(Meaning::code, survey_)) {
        const std::set<std::string> values = values_in(*column, trials);
        if (!is_free(*column) || values.size() < 2 || (form == Meaning::code && !pattern_for_code(values)) ||
            (form == Meaning::numbers && !holds_numbers(*column)))
          continue;
        take(form, *column);
        return;
      }
    }
  }

  void settle_responses() {
    bool translated = true;
    for (Pick& pick : choices_.picks) {
      if (pick.meaning != Meaning::response) continue;
      const auto values = translate_responses(pick, choices_, survey_);
      pick.values = values.value_or(pick.values);
      translated = translated && values;
    }
    if (translated && choices_.has(Meaning::category) && choices_.has(Meaning::response)) return;
    take_all_alike(Meaning::correct, [](const SurveyedColumn& column) { return column.values.size() <= 3; });
    if (!translated && choices_.has(Meaning::correct))
      std::erase_if(choices_.picks, [](const Pick& pick) { return pick.meaning == Meaning::response; });
  }

  void find_times() {
    for (const Pick& pick : std::vector(choices_.picks)) {
      const SurveyedColumn* const own = survey_.find(pick.column.substr(0, pick.column.rfind('.')) + ".rt");
      if ((pick.meaning == Meaning::response || pick.meaning == Meaning::correct) && own != nullptr && is_free(*own))
        take(Meaning::rt, *own);
    }
    if (!choices_.has(Meaning::rt))
      take_first(Meaning::rt, [](const SurveyedColumn& column) {
        return !column.has_few_values() || column.name.find('.') == std::string::npos;
      });
    choices_.milliseconds = are_milliseconds(choices_, survey_);
  }

  const TableSurvey& survey_;
  MapChoices choices_;
};

// The item table's column that has every value of this one, and the fewest besides. Null if there is none.
const SurveyedColumn* key_for(const std::set<std::string>& values, const std::string& name, const TableSurvey& items) {
  const SurveyedColumn* best = nullptr;
  for (const SurveyedColumn& column : std::span(items.columns).subspan(1)) {
    std::set<std::string> keys;
    for (const std::string& cell : column.cells) keys.insert(key_in_a_table(cell));
    if (values.size() < 2 ||
        !std::ranges::all_of(values, [&](const std::string& value) { return keys.contains(key_in_a_table(value)); }))
      continue;
    if (column.name == name) return &column;
    // Small whole numbers are in many columns by chance.
    if (!column.is_numeric() || 2 * values.size() > items.rows()) best = best == nullptr ? &column : best;
  }
  return best;
}

}  // namespace

MapChoices propose_map(const TableSurvey& survey) { return Proposer(survey).propose(); }

void propose_item_table(MapChoices& choices, const TableSurvey& trials, const TableSurvey& items,
                        const std::filesystem::path& file) {
  std::erase_if(choices.picks, [&](const Pick& pick) {
    return (pick.meaning >= Meaning::feature && pick.meaning <= Meaning::link) || trials.find(pick.column) == nullptr;
  });
  choices.item_table = file.string();
  choices.item_table_keys.clear();
  choices.item_table_headless.clear();
  const std::vector<std::size_t> rows = SampledRows(choices, trials).trials();
  std::vector<CsvRow> keys(items.rows());
  const auto told_apart = [&] { return std::set(keys.begin(), keys.end()).size(); };
  // Columns of the same name come first.
  for (const bool same_name : {true, false}) {
    for (const SurveyedColumn& column : std::span(trials.columns).subspan(1)) {
      const SurveyedColumn* const key =
          told_apart() < items.rows() ? key_for(values_in(column, rows), column.name, items) : nullptr;
      if (key == nullptr || (key->name == column.name) != same_name ||
          std::ranges::count(choices.item_table_keys, key->name) > 0)
        continue;
      for (std::size_t row = 0; row < keys.size(); ++row) keys[row].push_back(key->cells[row]);
      choices.item_table_keys.push_back(key->name);
      choices.picks.push_back({Meaning::link, column.name});
    }
  }
  const auto categories = columns_named_for(Meaning::category, items);
  for (const SurveyedColumn& column : std::span(items.columns).subspan(1)) {
    if (!items.has_header) choices.item_table_headless.push_back(column.name);
    if (std::ranges::count(choices.item_table_keys, column.name) > 0 || trials.find(column.name) != nullptr) continue;
    if (std::ranges::count(categories, &column) > 0) {
      if (!choices.has(Meaning::category)) choices.picks.push_back({Meaning::category, column.name});
    } else if (column.is_numeric() && column.values.size() > 1) {
      choices.picks.push_back({Meaning::feature, column.name});
    }
  }
}

}  // namespace kindred
