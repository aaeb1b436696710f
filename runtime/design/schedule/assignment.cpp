// Which cell a participant joins.
#include <fmt/core.h>

#include <algorithm>

#include "models/core/errors.hpp"
#include "runtime/common/text.hpp"
#include "runtime/design/schedule/counterbalancing.hpp"
#include "runtime/design/schedule/study.hpp"

namespace kindred {

namespace {

// None for a cell that the config no longer has.
std::vector<LearningTask> counterbalancing_at(const Study& study, const Place& place) {
  const auto cell = std::ranges::find(study.cells, place.cell, &Cell::name);
  if (cell == study.cells.end()) return {};
  std::vector<LearningTask> tasks;
  for (const GivenTask& given : counterbalanced(*cell, place.number)) tasks.push_back(given.task);
  return tasks;
}

std::vector<Place> spread_out(const Study& study, std::span<const Place> held) {
  std::vector<Place> taken;
  std::vector<Place> doubled;
  const auto is_taken = [&](const Place& place) { return std::ranges::find(taken, place) != taken.end(); };
  for (const Place& place : held) (is_taken(place) ? doubled : taken).push_back(place);
  for (Place& place : doubled) {
    const auto given = counterbalancing_at(study, place);
    while (is_taken(place) || counterbalancing_at(study, place) != given) ++place.number;
    taken.push_back(place);
  }
  return taken;
}

}  // namespace

std::string Cell::name() const { return version.empty() ? condition : fmt::format("{} ({})", condition, version); }

std::string Cell::name_with(const TaskPlan& task) const {
  return name() + (condition.empty() || task.name.empty() ? "" : ", ") + task.name;
}

std::string Cell::with_way_on(const std::string& text) const { return trimmed(text + "\n\n" + continue_text); }

std::vector<std::string> condition_names(const std::vector<Cell>& cells) {
  std::vector<std::string> names;
  for (const Cell& cell : cells) place_among(names, cell.condition);
  return names;
}

const Cell& choose_cell(const Study& study, std::uint64_t seed, std::size_t sequence, std::string_view condition) {
  std::vector<const Cell*> round;
  for (const Cell& cell : study.cells) {
    if (condition.empty() || cell.condition == condition) round.insert(round.end(), cell.weight, &cell);
  }
  if (round.empty()) {
    const std::vector<std::string> names = condition_names(study.cells);
    throw InputError(
        fmt::format("The study {} has no condition \"{}\". {}", study.name, condition,
                    names.front().empty() ? "It has none: leave out --condition." : suggestion(condition, names)));
  }
  models::RandomStream random(models::StreamKey(seed).with("cells").with(sequence / round.size()));
  random.shuffle(round);
  return *round[sequence % round.size()];
}

Place next_place(const Study& study, std::string_view prefix, std::span<const Place> held, std::string_view condition) {
  const std::uint64_t seed =
      models::StreamKey(study.assignment_seed).with(study.name).with(ascii_lower(prefix)).value();
  const std::vector<Place> taken = spread_out(study, held);
  std::map<std::string, std::size_t> given;
  for (std::size_t sequence = 0;; ++sequence) {
    const std::string cell = choose_cell(study, seed, sequence, condition).name();
    Place place{cell, given[cell]++};
    if (std::ranges::find(taken, place) == taken.end()) return place;
  }
}

const Cell& cell_of(const Study& study, const Place& place) {
  return study.cells.at(std::ranges::find(study.cells, place.cell, &Cell::name) - study.cells.begin());
}

}  // namespace kindred
