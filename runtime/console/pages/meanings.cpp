#include "runtime/console/pages/meanings.hpp"

#include <fmt/format.h>

#include "runtime/common/text.hpp"
#include "runtime/console/widgets.hpp"
#include "runtime/platform/system.hpp"
#include "runtime/storage/import/maps/pick_proposal.hpp"

namespace kindred::console {
namespace {

constexpr std::size_t most_listed_values = 40;
const std::vector<std::string> phase_names{"training", "categorization", "recognition"};

class MeaningsForm {
 public:
  MeaningsForm(MapChoices& choices, const TableSurvey& trials, const TableSurvey* items, std::string& range)
      : choices_(choices), trials_(trials), items_(items), range_(range) {}

  void draw() {
    draw_columns(trials_);
    std::size_t phase = std::ranges::find(phase_names, choices_.fixed_phase) - phase_names.begin();
    if (!choices_.has(Meaning::phase) && ui::choice("No column gives the phase, so every row is", phase, phase_names))
      choices_.fixed_phase = phase_names[phase];
    if (items_ == nullptr) return;
    ui::heading("In the item table");
    draw_columns(*items_);
  }

 private:
  void draw_columns(const TableSurvey& table) {
    ImGui::PushID(&table == items_ ? "items" : "trials");
    for (const SurveyedColumn& column : table.columns) {
      if (column.values.empty() || (&table == items_ && column.name == file_name_column)) continue;
      ImGui::PushID(column.name.c_str());
      ImGui::Separator();
      meaning_list(column, &table == items_);
      ImGui::SameLine();
      ui::named_cells(column.name, first_cells(column));
      for (Pick& pick : choices_.picks) {
        if (pick.column != column.name || (&table == items_ && trials_.find(column.name) != nullptr)) continue;
        ImGui::PushID(static_cast<int>(pick.meaning));
        pick_details(pick, table);
        ImGui::PopID();
      }
      if (means(column, Meaning::feature, &table == items_)) offer_next_features(column, table);
      ImGui::PopID();
    }
    ImGui::PopID();
  }

  // All its values if they are few, and otherwise its first rows.
  static std::string first_cells(const SurveyedColumn& column) {
    constexpr std::size_t shown = 12;
    std::vector<std::string> cells;
    if (column.values.size() <= shown) {
      for (const auto& value : column.values) cells.push_back(fmt::format("{:.40}", value.first));
      std::ranges::sort(cells, in_natural_order);
      return fmt::format("is {}", fmt::join(cells, ", "));
    }
    for (auto cell = column.cells.begin(); cell != column.cells.end() && cells.size() < shown; ++cell) {
      if (!cell->empty() && (column.name != file_name_column || cells.empty() || cells.back() != *cell))
        cells.push_back(fmt::format("{:.40}", *cell));
    }
    return fmt::to_string(fmt::join(cells, "  |  "));
  }

  // Features tend to stand side by side, and there may be 32.
  void offer_next_features(const SurveyedColumn& column, const TableSurvey& table) {
    const auto ends_the_run = [&](const SurveyedColumn& next) {
      return !next.is_numeric() || std::ranges::count(choices_.picks, next.name, &Pick::column) > 0;
    };
    const auto later = std::span(table.columns).subspan(&column - table.columns.data() + 1);
    const std::span run(later.begin(), std::ranges::find_if(later, ends_the_run));
    if (run.size() < 2 || !ui::button(fmt::format("The next {} columns are features too", run.size()).c_str())) return;
    for (const SurveyedColumn& next : run) toggle(next, Meaning::feature, &table == items_);
  }

  [[nodiscard]] bool means(const SurveyedColumn& column, Meaning meaning, bool of_items) const {
    if (of_items && meaning == Meaning::link) return std::ranges::count(choices_.item_table_keys, column.name) > 0;
    return (!of_items || trials_.find(column.name) == nullptr) &&
           std::ranges::any_of(choices_.picks,
                               [&](const Pick& pick) { return pick.column == column.name && pick.meaning == meaning; });
  }

  void toggle(const SurveyedColumn& column, Meaning meaning, bool of_items) {
    if (of_items && meaning == Meaning::link) {
      if (std::erase(choices_.item_table_keys, column.name) == 0) choices_.item_table_keys.push_back(column.name);
      return;
    }
    if (std::erase_if(choices_.picks,
                      [&](const Pick& pick) { return pick.column == column.name && pick.meaning == meaning; }) > 0)
      return;
    const auto gives_items = [](Meaning one) { return one >= Meaning::feature && one <= Meaning::name; };
    std::erase_if(choices_.picks, [&](const Pick& pick) {
      return gives_items(meaning) && gives_items(pick.meaning) && pick.meaning != meaning;
    });
    choices_.picks.push_back(propose_pick(meaning, column, choices_, trials_));
    if (meaning == Meaning::rt) choices_.milliseconds = are_milliseconds(choices_, trials_);
  }

  // A column can mean several things, so choosing a meaning again takes it away.
  void meaning_list(const SurveyedColumn& column, bool of_items) {
    std::vector<std::string> titles;
    std::vector<bool> ticked;
    for (const MeaningName& name : meaning_names) {
      ticked.push_back(means(column, static_cast<Meaning>(titles.size()), of_items));
      titles.emplace_back(name.title);
    }
    if (const auto chosen = ui::tick_list(titles, ticked, "Not used"))
      toggle(column, static_cast<Meaning>(*chosen), of_items);
  }

  // What this column's values can be turned into; nothing if they are taken as they are.
  [[nodiscard]] std::vector<std::string> translations_for(const Pick& pick) const {
    if (pick.meaning == Meaning::phase) return phase_names;
    if (pick.meaning == Meaning::correct) return {"1", "0"};
    if (pick.meaning != Meaning::response) return {};
    std::vector<std::string> answers;
    for (const Pick& other : choices_.picks) {
      if (other.meaning != Meaning::category) continue;
      const TableSurvey& table = trials_.find(other.column) != nullptr || items_ == nullptr ? trials_ : *items_;
      for (const std::string& value : values_of(other, choices_, table)) {
        if (const std::string name = other.values.contains(value) ? other.values.at(value) : value; !name.empty())
          place_among(answers, name);
      }
    }
    for (const char* answer : {"old", "new"}) place_among(answers, answer);
    return answers;
  }

  static void choose_translation(Pick& pick, const std::string& value, const std::vector<std::string>& targets,
                                 std::string& now) {
    const bool is_unlisted = !pick.values.contains(value) && !pick.values.empty();
    std::vector<std::string> options = targets;
    options.emplace_back(pick.meaning == Meaning::phase ? "left out" : "no answer");
    options.emplace_back(pick.values.empty() && pick.meaning != Meaning::phase ? "as it is" : "Choose…");
    std::size_t chosen = now.empty() ? targets.size() : std::ranges::find(options, now) - options.begin();
    if (chosen >= options.size() || is_unlisted) chosen = options.size() - 1;
    if (ui::inline_choice((value.empty() ? "(empty)" : value) + " means", chosen, options) &&
        chosen + 1 < options.size())
      now = chosen < targets.size() ? targets[chosen] : "";
    if (chosen + 1 < options.size() && is_unlisted) pick.values[value] = now;
  }

  void value_row(Pick& pick, const std::string& value, const std::vector<std::string>& targets,
                 const std::set<std::string>& all) const {
    const std::string shown = value.empty() ? "(empty)" : value;
    if (pick.meaning == Meaning::keep) {
      if (bool kept = pick.values.contains(value); ui::tick(shown, kept) && pick.values.erase(value) == 0)
        pick.values[value];
      return;
    }
    ImGui::PushID(value.c_str());
    const auto found = pick.values.find(value);
    std::string now = found != pick.values.end() ? found->second : value;
    const std::string before = now;
    if (targets.empty()) {
      ui::inline_field(shown + " is called", now);
    } else {
      choose_translation(pick, value, targets, now);
    }
    // Once one value is translated, the map must list them all.
    for (auto other = all.begin(); now != before && pick.meaning != Meaning::phase && other != all.end(); ++other) {
      if (targets.empty() || std::ranges::count(targets, *other) > 0) pick.values.try_emplace(*other, *other);
    }
    if (now != before) pick.values[value] = now;
    ImGui::PopID();
  }

  void value_rows(Pick& pick, const TableSurvey& table) {
    const SurveyedColumn& column = *table.find(pick.column);
    const bool sorts_rows = pick.meaning == Meaning::phase || pick.meaning == Meaning::keep;
    std::set<std::string> values = values_of(pick, choices_, table);
    if (values.size() > most_listed_values || pick.values.contains("*")) values.clear();
    if (sorts_rows && column.has_blanks) values.insert("");
    std::set<std::string> rows = values;
    for (const auto& listed : pick.values) rows.insert(listed.first);
    const std::vector<std::string> targets = translations_for(pick);
    for (const std::string& value : rows) value_row(pick, value, targets, values);
    if (sorts_rows && ui::inline_field("Add a range (1-96) or pattern (test*), then Enter", range_) &&
        !trimmed(range_).empty())
      pick.values[trimmed(std::exchange(range_, {}))] = pick.meaning == Meaning::phase ? "training" : "";
  }

  void pick_details(Pick& pick, const TableSurvey& table) {
    std::string title(name_of(pick.meaning).title);
    if (!pick.pattern.empty()) title += ", from " + pick.pattern;
    for (std::size_t listed = 0; const auto& [value, meaning] : pick.values) {
      if (++listed > 6) break;
      title += fmt::format("{} {:.20}{}{}", listed == 1 ? ":" : ",", value.empty() ? "(empty)" : value,
                           pick.meaning == Meaning::keep ? "" : " = ",
                           meaning.empty() && pick.meaning != Meaning::keep ? "none" : meaning);
    }
    if (pick.meaning == Meaning::rt) title += choices_.milliseconds ? ", in milliseconds" : ", in seconds";
    if (!pick.phase.empty()) title += ", only in " + pick.phase;
    if (title == name_of(pick.meaning).title) title += ", as it stands";
    const bool needs_values = pick.meaning == Meaning::phase && pick.values.empty();
    if (!ui::begin_fold("details", title, needs_values)) return;
    if (pick.meaning != Meaning::keep) ui::inline_field("The part that is wanted, such as */{}.png", pick.pattern);
    if (pick.meaning == Meaning::rt) ui::tick("In milliseconds", choices_.milliseconds);
    if (pick.meaning != Meaning::phase && pick.meaning != Meaning::link && pick.meaning != Meaning::participant) {
      std::vector<std::string> options{"every phase"};
      options.insert(options.end(), phase_names.begin(), phase_names.end());
      std::size_t chosen = std::ranges::find(options, pick.phase) - options.begin();
      if (ui::inline_choice("This holds in", chosen, options)) pick.phase = chosen == 0 ? "" : options[chosen];
    }
    constexpr std::array translated{Meaning::phase,    Meaning::keep,      Meaning::response, Meaning::correct,
                                    Meaning::category, Meaning::condition, Meaning::link};
    if (std::ranges::count(translated, pick.meaning) > 0) value_rows(pick, table);
    ui::end_fold();
  }

  MapChoices& choices_;
  const TableSurvey& trials_;
  const TableSurvey* items_;
  std::string& range_;
};

}  // namespace

void meanings_form(MapChoices& choices, const TableSurvey& trials, const TableSurvey* items, std::string& range) {
  MeaningsForm(choices, trials, items, range).draw();
}

}  // namespace kindred::console
