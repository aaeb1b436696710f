#include "runtime/data/graded_columns.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace kindred {

CsvRow graded_names(std::span<const Participant> participants) {
  const auto any = [&](auto has) {
    return std::ranges::any_of(participants,
                               [&](const Participant& person) { return std::ranges::any_of(person.trials, has); });
  };
  CsvRow names;
  if (any(&Trial::judged)) names.insert(names.end(), {"probability", "probability_of"});
  if (any([](const Trial& trial) { return trial.confidence.has_value(); })) names.emplace_back("confidence_share");
  if (any([](const Trial& trial) { return rates_items(trial.role); }))
    names.insert(names.end(), {"item", "item_2", "rating"});
  return names;
}

void add_graded_cells(CsvRow& row, const CsvRow& names, const Participant& participant, const Trial& trial) {
  if (names.empty()) return;
  const std::map<std::string_view, std::string> cells{
      {"probability", number_cell(trial.probability)},
      {"probability_of", trial.judged ? participant.categories.front() : ""},
      {"confidence_share", number_cell(trial.confidence)},
      {"item", trial.items.empty() ? "" : trial.items.front()},
      {"item_2", trial.items.size() < 2 ? "" : trial.items.back()},
      {"rating", number_cell(trial.rating)}};
  for (const std::string& name : names) row.push_back(cells.at(name));
}

void GradedColumns::read(Trial& trial) const {
  if (rates_items(trial.role)) {
    read_rating(trial);
  } else {
    if (trial.role == Role::categorization) read_judgment(trial);
    trial.confidence = share(confidence_);
  }
}

void GradedColumns::read_rating(Trial& trial) const {
  if (!rating_) table_.fail(fmt::format(R"(a {} trial needs a column named "rating". Add it.)", name_of(trial.role)));
  trial.items = {table_.text(item_)};
  if (trial.role == Role::similarity) trial.items.push_back(table_.text(second_item_));
  if (std::ranges::count(trial.items, "") > 0) {
    table_.fail(R"(the rated item has no name. Give it under "item", and the second of a pair under "item_2".)");
  }
  trial.rating = table_.number(rating_);
}

// Other programs have columns named "probability" too, so beside a response it is ignored.
void GradedColumns::read_judgment(Trial& trial) const {
  std::string category = table_.value(probability_of_);
  if (category.empty()) {
    if (!trial.response.empty() || table_.value(probability_).empty()) return;
    table_.fail(R"(nothing says which category this probability is for. Name it under "probability_of" or, if )"
                R"(it is not the participant's judgment, give the column "probability" another name.)");
  }
  if (!trial.response.empty()) {
    table_.fail("this row has both a choice and a probability. Give each its own row, in different segments.");
  }
  trial.judged = true;
  trial.probability = share(probability_);
  trial.response = std::move(category);
}

std::optional<double> GradedColumns::share(CsvReader::Column column) const {
  const std::optional<double> value = table_.number(column);
  if (column && value && (*value < 0 || *value > 1)) {
    table_.fail(fmt::format("{} is {}, but must lie from 0 to 1. Divide percentages by 100.", table_.header()[*column],
                            *value));
  }
  return value;
}

}  // namespace kindred
