#pragma once

#include <set>
#include <span>

#include "runtime/storage/import/maps/map_choices.hpp"

// Guesses at how one column's cells must be read, once its meaning is known.
namespace kindred {

// The sampled rows, as some choices read them.
class SampledRows {
 public:
  SampledRows(const MapChoices& choices, const TableSurvey& survey) : choices_(choices), survey_(survey) {}

  // The first that is filled.
  [[nodiscard]] std::string at(Meaning meaning, std::size_t row) const;
  [[nodiscard]] bool is_kept(std::size_t row) const;
  // Those that are kept, and have what the choices so far say that a trial has.
  [[nodiscard]] std::vector<std::size_t> trials() const;

 private:
  const MapChoices& choices_;
  const TableSurvey& survey_;
};

std::set<std::string> values_in(const SurveyedColumn& column, std::span<const std::size_t> rows);
std::optional<std::string> pattern_for_code(const std::set<std::string>& values);
std::map<std::string, std::string> phases_of(const SurveyedColumn& column);
// Each response's category: the one that it went with when it was right or, failing that, most often. Nothing where one
// response was right for several, as when keys are counterbalanced.
std::optional<std::map<std::string, std::string>> translate_responses(const Pick& pick, MapChoices choices,
                                                                      const TableSurvey& survey);

// For a meaning that a user has given to a column: the pattern and the translations that it seems to need.
Pick propose_pick(Meaning meaning, const SurveyedColumn& column, const MapChoices& choices, const TableSurvey& survey);

// Whether the response times seem to be.
bool are_milliseconds(const MapChoices& choices, const TableSurvey& survey);

// The column's different values, after the pick's pattern, in the rows that the choices keep.
std::set<std::string> values_of(const Pick& pick, const MapChoices& choices, const TableSurvey& survey);

}  // namespace kindred
