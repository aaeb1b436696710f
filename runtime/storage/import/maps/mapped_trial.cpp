#include "runtime/storage/import/maps/mapped_trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "runtime/common/spelling.hpp"
#include "runtime/common/text.hpp"
#include "runtime/data/item_facts.hpp"

namespace kindred {
namespace {

constexpr std::string_view visit_column = "visit";
// Stands before the name of a category, for the other of the two.
constexpr char other_than = '\x01';

std::optional<bool> is_correct(MappedRows& row, const MapField& field) {
  const std::string key = spelling_key(row.get(field));
  if (key.empty() || key == "none") return std::nullopt;
  for (const auto& [right, wrong] :
       {std::pair("1", "0"), {"true", "false"}, {"yes", "no"}, {"correct", "incorrect"}, {"right", "wrong"}}) {
    if (key == right || key == wrong) return key == right;
  }
  row.table().fail(fmt::format(
      R"("{}" does not say whether the answer was correct. Translate it into 1 or 0 with "values", or list it as "missed".)",
      key));
}

// Where only one of the category and the response is given.
void complete_by_correctness(MappedRows& row, const TrialFields& fields, std::string& category, std::string& response) {
  const std::optional<bool> correct = is_correct(row, fields.correct);
  const std::string& known = fields.category.is_given() ? category : response;
  if (!correct || known.empty() || spelling_key(known) == "none") return;
  (fields.category.is_given() ? response : category) = *correct ? known : other_than + known;
}

// Programs score a timeout as wrong. Where right answers have times, a wrong one without any was no answer.
void find_timeouts(Participant& person) {
  const auto is_wrong = [](const Trial& trial) { return trial.response().starts_with(other_than); };
  std::set<Role> timed;
  for (const Trial& trial : person.trials) {
    if (!is_wrong(trial) && trial.rt > 0) timed.insert(trial.role);
  }
  for (Trial& trial : person.trials) {
    if (!is_wrong(trial) || trial.rt > 0 || !timed.contains(trial.role)) continue;
    trial.answer = Chosen{};
    trial.rt.reset();
  }
}

std::optional<double> judged_probability(MappedRows& row, const TrialFields& fields) {
  const std::string name = fields.probability.text.empty() ? "the probability" : fields.probability.text;
  const std::optional<double> value = row.table().number_in(row.get(fields.probability), name);
  if (!value) return std::nullopt;
  if (*value < 0 || *value > fields.certainty) {
    row.table().fail(
        fmt::format(R"({} is {}, outside 0 to {}. Correct the map's "unit", or empty the cell of a missed trial.)",
                    name, *value, fields.certainty));
  }
  return *value / fields.certainty;
}

}  // namespace

void name_other_categories(Participant& person) {
  find_timeouts(person);
  std::vector<std::string*> names;
  for (Trial& trial : person.trials) {
    names.push_back(&trial.category);
    if (auto* const chosen = std::get_if<Chosen>(&trial.answer); chosen != nullptr && trial.role != Role::recognition)
      names.push_back(&chosen->response);
  }
  std::map<std::string, std::string> categories;
  for (const std::string* const name : names) {
    const std::string plain = name->substr(name->starts_with(other_than) ? 1 : 0);
    if (!plain.empty() && spelling_key(plain) != "none") categories.try_emplace(spelling_key(plain), plain);
  }
  for (std::string* const name : names) {
    if (!name->starts_with(other_than)) continue;
    if (categories.size() != 2) {
      throw InputError(fmt::format(
          R"(Participant "{}" has {} categories, so "correct" cannot tell which answer a wrong one was. Map both "category" and "response".)",
          person.id, categories.size()));
    }
    *name = (categories.begin()->first == spelling_key(name->substr(1)) ? *categories.rbegin() : *categories.begin())
                .second;
  }
}

Trial trial_in(MappedRows& row, const TrialFields& fields, Role role) {
  CsvReader& table = row.table();
  if (rates_items(role)) table.fail("a map cannot describe ratings of items. Give them to `kindred typicality`.");
  Trial trial{.role = role,
              .segment = row.get(fields.segment),
              .category = row.get(fields.category),
              .count = table.number_in(row.get(fields.count), "count").value_or(1),
              .block = table.whole_number_in(row.get(fields.block), "block"),
              .number = table.whole_number_in(row.get(fields.trial), "trial")};
  std::string response = row.get(fields.response);
  if (role == Role::recognition && !fields.response.is_given())
    table.fail(R"(recognition needs the answer itself. Map its "response", or leave these rows out.)");
  if (fields.correct.is_given() && role != Role::recognition &&
      fields.category.is_given() != fields.response.is_given())
    complete_by_correctness(row, fields, trial.category, response);
  trial.answer = Chosen{response};
  if (role == Role::categorization && fields.probability.is_given())
    trial.answer = Judged{fields.probability_of, judged_probability(row, fields)};
  // Programs mark a missed trial's time in many ways.
  const double rt = trial.is_answered() ? table.number_in(row.get(fields.rt), "rt").value_or(-1) : -1;
  if (rt >= 0) trial.rt = rt * fields.rt_unit;
  if (const std::string visit = row.get(fields.visit); !visit.empty()) {
    trial.details.emplace_back(visit_column, visit);
    trial.segment = trial.segment.empty() ? visit : fmt::format("{}-{}", visit, *trial.segment);
  }
  return trial;
}

void order_by_visit(Participant& person) {
  const auto visit_of = [](const Trial& trial) { return parse_number(detail_named(trial.details, visit_column)); };
  if (std::ranges::all_of(person.trials, [&](const Trial& trial) {
        return visit_of(trial) || (trial.role == Role::training && trial.details.empty());
      }))
    std::ranges::stable_sort(person.trials, {}, visit_of);
}

}  // namespace kindred
