#include "runtime/data/graded_columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "runtime/data/item_facts.hpp"

namespace kindred {
namespace {

AnswerCells cells_of(const Trial& trial) {
  return std::visit([](const auto& kind) { return kind.cells(); }, trial.answer);
}

}  // namespace

CsvRow graded_names(std::span<const Participant> participants) {
  std::array<AnswerCells, std::variant_size_v<Answer>> by_kind;
  for (const Participant& person : participants) {
    for (const Trial& trial : person.trials) {
      if (AnswerCells& cells = by_kind.at(trial.answer.index()); cells.empty()) cells = cells_of(trial);
    }
  }
  CsvRow names;
  for (const auto& [name, cell] : std::views::join(by_kind)) names.emplace_back(name);
  if (std::ranges::any_of(participants, has_named_items) && std::ranges::count(names, "item") == 0)
    names.emplace_back("item");
  return names;
}

void add_graded_cells(CsvRow& row, const CsvRow& names, const Trial& trial) {
  AnswerCells cells = cells_of(trial);
  cells.emplace_back("item", trial.item);  // a rating's own comes first
  for (const std::string& name : names) {
    const auto own = std::ranges::find(cells, name, &AnswerCells::value_type::first);
    row.push_back(own != cells.end() ? own->second : "");
  }
}

Answer GradedColumns::read(Role role, const std::string& response) const {
  if (rates_items(role)) return read_rating(role);
  if (answer_correct_ && response.empty() && !table_.value(asked_about_).empty()) {
    const auto mark = [&](CsvReader::Column column) {
      const std::optional<double> value = share(column);
      return value ? std::optional(*value > 0) : std::nullopt;
    };
    return Marked{table_.value(asked_about_), table_.value(answer_), mark(answer_correct_), mark(answer_typical_)};
  }
  if (const auto judgment = role == Role::categorization ? read_judgment(response) : std::nullopt) return *judgment;
  return Chosen{response, share(confidence_)};
}

Rated GradedColumns::read_rating(Role role) const {
  if (!rating_) table_.fail(fmt::format(R"(a {} trial needs a column named "rating". Add it.)", name_of(role)));
  std::vector items{table_.text(item_)};
  if (role == Role::similarity) items.push_back(table_.text(second_item_));
  if (std::ranges::count(items, "") > 0) {
    table_.fail(R"(the rated item has no name. Give it under "item", and the second of a pair under "item_2".)");
  }
  return {items, table_.number(rating_)};
}

// Other programs have columns named "probability" too, so beside a response it is ignored.
std::optional<Judged> GradedColumns::read_judgment(const std::string& response) const {
  const std::string category = table_.value(probability_of_);
  if (category.empty()) {
    if (!response.empty() || table_.value(probability_).empty()) return std::nullopt;
    table_.fail(R"(nothing says which category this probability is for. Name it under "probability_of" or, if )"
                R"(it is not the participant's judgment, give the column "probability" another name.)");
  }
  if (!response.empty()) {
    table_.fail("this row has both a choice and a probability. Give each its own row, in different segments.");
  }
  return Judged{category, share(probability_)};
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
