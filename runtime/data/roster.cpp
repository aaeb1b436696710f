#include "runtime/data/roster.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/common/text.hpp"
#include "runtime/data/item_facts.hpp"

namespace kindred {

void place_conditions(std::span<Participant> participants) {
  constexpr double last = 1e6;
  std::map<std::string, double> places;
  for (const Participant& person : participants) {
    const double own = parse_number(detail_named(person.details, condition_position_column)).value_or(last);
    double& place = places.try_emplace(person.condition, last).first->second;
    place = std::clamp(own, 0.0, place);
  }
  for (Participant& person : participants) person.condition_place = static_cast<std::size_t>(places[person.condition]);
}

Levels levels_of(const Participant& participant) {
  Levels levels;
  for (const auto& [name, level] : participant.details) {
    if (name.starts_with(factor_prefix) && !level.empty()) levels[name.substr(factor_prefix.size())] = level;
  }
  return levels;
}

std::string id_with_task(const Participant& participant) {
  return participant.task.empty() ? participant.id : fmt::format("{} (task {})", participant.id, participant.task);
}

std::string task_title(const std::string& task) { return task.empty() ? "unnamed" : task; }

Roster::Roster(std::span<const Participant> participants) {
  for (const Participant& participant : participants) add(participant);
}

void Roster::add(const Participant& participant) {
  ids_.insert(participant.id);
  const double place = parse_number(detail_named(participant.details, task_position_column)).value_or(1);
  double& earliest = tasks_.try_emplace(participant.task, place).first->second;
  earliest = std::min(earliest, place);
  const Levels own = levels_of(participant);
  for (const auto& [factor, level] : own) factors_.insert(factor);
  std::erase_if(by_condition_.try_emplace(participant.condition, own).first->second, [&](const auto& shared) {
    return !own.contains(shared.first) || own.at(shared.first) != shared.second;
  });
}

std::vector<std::string> Roster::tasks() const {
  std::vector<std::string> names;
  names.reserve(tasks_.size());
  for (const auto& [name, place] : tasks_) names.push_back(name);
  std::ranges::stable_sort(names, {}, [this](const std::string& name) { return tasks_.at(name); });
  return names;
}

Fields Roster::placing(const Participant& participant) const {
  Levels own = levels_of(participant);
  // A group's mean has none of its own.
  return own.empty() ? placing(participant.condition, participant.task)
                     : placing(participant.condition, std::move(own), participant.task);
}

Fields Roster::placing(const std::string& condition, const std::string& task) const {
  const auto shared = by_condition_.find(condition);
  return placing(condition, shared == by_condition_.end() ? Levels() : shared->second, task);
}

Fields Roster::task_field(const std::string& task) const {
  return names_tasks() ? Fields{Field("task", task)} : Fields();
}

Fields Roster::placing(const std::string& condition, Levels levels, const std::string& task) const {
  Fields fields{Field("condition", condition)};
  for (const std::string& factor : factors_) fields.emplace_back(std::string(factor_prefix) + factor, levels[factor]);
  return fields + task_field(task);
}

}  // namespace kindred
