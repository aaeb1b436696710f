#pragma once

#include <algorithm>
#include <array>

#include "runtime/common/json.hpp"
#include "runtime/storage/import/maps/table_survey.hpp"

// A map in the form in which it is proposed, and chosen from lists: as what each column means.
namespace kindred {

enum class Meaning {
  participant,
  phase,
  feature,
  code,
  numbers,
  name,
  link,
  category,
  response,
  correct,
  rt,
  condition,
  task,
  visit,
  segment,
  block,
  trial,
  keep
};

struct MeaningName {
  std::string_view key;  // in a map
  std::string_view title;
};
inline constexpr std::array<MeaningName, 18> meaning_names{{{"participant", "Participant"},
                                                            {"phase", "Phase"},
                                                            {"feature", "One feature"},
                                                            {"code", "Features, as a code"},
                                                            {"numbers", "Features, in a text"},
                                                            {"name", "Item's name only"},
                                                            {"link", "Link to the item table"},
                                                            {"category", "Right category"},
                                                            {"response", "Response"},
                                                            {"correct", "Whether it was correct"},
                                                            {"rt", "Response time"},
                                                            {"condition", "Condition"},
                                                            {"task", "Task"},
                                                            {"visit", "Visit"},
                                                            {"segment", "Which test"},
                                                            {"block", "Block"},
                                                            {"trial", "Trial number"},
                                                            {"keep", "Which rows to keep"}}};
constexpr const MeaningName& name_of(Meaning meaning) { return meaning_names.at(static_cast<std::size_t>(meaning)); }

// One thing that a column means.
struct Pick {
  Meaning meaning = Meaning::participant;
  std::string column;
  std::string pattern;
  std::map<std::string, std::string> values;  // translations; for `keep`, the values that are kept
  std::string phase;                          // the only one in which it holds, if any
  bool operator==(const Pick&) const = default;
};

struct MapChoices {
  std::string sheet;
  CsvRow headless;
  std::vector<Pick> picks;
  std::string fixed_phase = "training";  // where no column gives it
  bool milliseconds = false;
  std::string item_table;
  CsvRow item_table_headless;
  CsvRow item_table_keys;  // one for each link, in order

  [[nodiscard]] bool has(Meaning meaning) const { return std::ranges::count(picks, meaning, &Pick::meaning) > 0; }
  bool operator==(const MapChoices&) const = default;
};

// What a map needs and these lack is null.
Json map_of(const MapChoices& choices);
// Nothing for a map that says more than choices can.
std::optional<MapChoices> choices_in(const Json& map);

}  // namespace kindred
