#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/data/result_table.hpp"
#include "runtime/data/trials.hpp"

namespace kindred {

// Among a participant's details.
inline constexpr std::string_view factor_prefix = "factor_";
inline constexpr std::string_view task_position_column = "task_position";
inline constexpr std::string_view condition_position_column = "condition_position";

// As a key, it keeps conditions in their config's order, and otherwise in that of their names.
struct Condition {
  std::size_t place = 0;
  std::string name;
  auto operator<=>(const Condition&) const = default;
};
inline Condition condition_of(const Participant& person) { return {person.condition_place, person.condition}; }
template <class Value>
using ByCondition = std::map<Condition, Value>;
// Gives everyone of a condition the earliest place that any version of the experiment gave it.
void place_conditions(std::span<Participant> participants);

using Levels = std::map<std::string, std::string>;  // by factor
Levels levels_of(const Participant& participant);

// For messages: "P07", or "P07 (task animals)".
std::string id_with_task(const Participant& participant);
// Its name, or "unnamed" for the data that name none among others that do.
std::string task_title(const std::string& task);

// Who is in a study, in which tasks and at which levels. A person is one Participant for each of their tasks.
class Roster {
 public:
  Roster() = default;
  explicit Roster(std::span<const Participant> participants);
  void add(const Participant& participant);

  [[nodiscard]] std::size_t people() const { return ids_.size(); }
  [[nodiscard]] bool names_tasks() const { return !tasks_.empty() && !tasks_.rbegin()->first.empty(); }
  // By the earliest place that anyone gave them, and then by name.
  [[nodiscard]] std::vector<std::string> tasks() const;
  [[nodiscard]] const std::set<std::string>& factors() const { return factors_; }

  // The columns that place a row of results: the condition and, where the study has any, each factor and the task.
  [[nodiscard]] Fields placing(const Participant& participant) const;
  [[nodiscard]] Fields placing(const std::string& condition, const std::string& task) const;
  [[nodiscard]] Fields task_field(const std::string& task) const;

 private:
  [[nodiscard]] Fields placing(const std::string& condition, Levels levels, const std::string& task) const;

  std::set<std::string> ids_;
  std::map<std::string, double> tasks_;  // with their earliest places
  std::set<std::string> factors_;
  std::map<std::string, Levels> by_condition_;  // those that all its people share
};

}  // namespace kindred
