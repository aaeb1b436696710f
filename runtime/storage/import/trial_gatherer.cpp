#include "runtime/storage/import/trial_gatherer.hpp"

#include <fmt/format.h>

#include <numeric>
#include <set>
#include <tuple>

#include "models/core/errors.hpp"
#include "runtime/common/text.hpp"
#include "runtime/data/feature_columns.hpp"
#include "runtime/data/item_facts.hpp"
#include "runtime/storage/import/table_slips.hpp"

namespace kindred {
namespace {

constexpr std::size_t most_categories = 100;
constexpr double most_count = 1e6;

}  // namespace

Role role_named(const CsvReader& table, const std::string& phase) {
  const std::string name = ascii_lower(phase);
  const auto* const found = std::ranges::find(role_names, name == "categorisation" ? "categorization" : name);
  if (found == role_names.end()) {
    table.fail(fmt::format("the phase \"{}\" is unknown. {}", phase,
                           suggestion(phase, CsvRow(role_names.begin(), role_names.end()))));
  }
  return static_cast<Role>(found - role_names.begin());
}

std::string TrialGatherer::Spellings::usual(const std::string& name) const {
  const auto found = uses_.find(spelling_key(name));
  if (found == uses_.end()) return name;
  return std::ranges::max_element(found->second, {}, [](const auto& use) { return use.second; })->first;
}

TrialGatherer::TrialGatherer(std::vector<Participant> known)
    : is_export_(!known.empty()), people_(std::move(known)), sources_(people_.size()) {
  for (std::size_t i = 0; i < people_.size(); ++i) {
    ids_[spelling_key(people_[i].id)] = people_[i].id;
    index_[{spelling_key(people_[i].id), spelling_key(people_[i].task)}] = i;
  }
}

Participant& TrialGatherer::add(const CsvReader& table, const Whose& whose, Trial trial,
                                std::string_view uneven_remedy) {
  const std::size_t person = find_person(table, whose);
  Participant& participant = people_[person];
  note_condition(table, participant, whose.condition);
  if (!rates_items(trial.role) || !trial.features.empty()) note_features(table, participant, trial, uneven_remedy);
  if (trial.count < 0) table.fail("count is negative. Give the number of responses that the row stands for.");
  if (trial.count > most_count)
    table.fail("count is over the limit of a million. Give the number of responses that the row stands for.");
  if (trial.role == Role::training && trial.category.empty()) {
    table.fail("this training item has no category. Give it one, or remove the row.");
  }
  tasks_.add(whose.task);
  segments_.add(trial.segment);
  categories_.add(trial.category);
  participant.trials.push_back(std::move(trial));
  if (files_.empty() || files_.back() != table.place()) files_.push_back(table.place());
  if (std::exchange(last_person_, person) != person) ++turn_;
  sources_[person].push_back({files_.size() - 1, table.row(), turn_});
  return participant;
}

std::vector<Participant> TrialGatherer::finish(Declared declared) && {
  std::set<std::string> chosen;
  for (std::size_t i = 0; i < people_.size(); ++i) {
    if (sources_[i].empty()) continue;
    settle_names(people_[i], sources_[i]);
    refuse_pasted_rows(people_[i], sources_[i]);
    if (!declared.tasks) refuse_shared_id(people_[i], sources_[i]);
    put_in_order(people_[i], sources_[i]);
    for (const Trial& trial : people_[i].trials) {
      if (trial.role != Role::recognition && !trial.response().empty()) chosen.insert(trial.response());
    }
  }
  for (std::size_t i = 0; i < people_.size(); ++i) {
    std::optional<TableSlip> slip = is_export_ ? std::nullopt : mistyped_segment(people_[i]);
    if (!slip && !declared.categories) slip = mistyped_category(people_[i], chosen);
    if (!slip && !declared.tasks) slip = pooled_tasks(people_[i]);
    if (slip) fail_at(sources_[i][slip->trial], slip->message);
  }
  return std::move(people_);
}

std::size_t TrialGatherer::find_person(const CsvReader& table, const Whose& whose) {
  const std::string& id = whose.id;
  if (id.empty()) table.fail("participant is empty. Give every row its participant's ID, or remove the row.");
  if (const std::string& earlier = ids_.try_emplace(spelling_key(id), id).first->second; earlier != id) {
    table.fail(
        fmt::format(R"("{}" and "{}" may be one participant or two. Spell them alike, or rename one.)", earlier, id));
  }
  const auto [entry, is_new] = index_.try_emplace({spelling_key(id), spelling_key(whose.task)}, people_.size());
  if (is_new) {
    people_.push_back({.id = id, .task = whose.task});
    sources_.emplace_back();
  }
  return entry->second;
}

void TrialGatherer::note_features(const CsvReader& table, Participant& participant, const Trial& trial,
                                  std::string_view uneven_remedy) {
  const std::size_t features = trial.features.size();
  if (features == 0 && !trial.item.empty() && participant.feature_names.empty()) return;
  if (features == 0) table.fail("the item is not given. Fill in its features, or remove the row.");
  if (learnt_without_features(participant)) {
    table.fail(fmt::format(
        R"(this item has features, but earlier items of participant "{}" have none. Fill in theirs.)", participant.id));
  }
  require_few_enough(table, features);
  if (participant.feature_names.empty()) add_numbered_names(participant.feature_names, "f", features);
  if (features != participant.feature_names.size()) {
    table.fail(fmt::format("this item has {} features, but earlier items of participant \"{}\" have {}. {}", features,
                           participant.id, participant.feature_names.size(), uneven_remedy));
  }
}

void TrialGatherer::note_condition(const CsvReader& table, Participant& participant, const std::string& condition) {
  if (condition.empty()) return;
  conditions_.add(condition);
  if (participant.condition.empty()) participant.condition = condition;
  if (spelling_key(condition) == spelling_key(participant.condition)) return;
  table.fail(
      fmt::format(R"(participant "{}" is in condition "{}" here and "{}" earlier. If these are two people, give )"
                  R"(each an ID, as a map does with "participant": ["group", "id"]. To fit one person's tests )"
                  "separately, use a column named segment.",
                  participant.id, condition, participant.condition));
}

// Training defines the categories, so that a slip in a test row cannot make a new one.
CsvRow TrialGatherer::categories_of(const Participant& participant) const {
  const auto is_training = [](const Trial& trial) { return trial.role == Role::training; };
  const bool trained = std::ranges::any_of(participant.trials, is_training);
  std::set<std::string> names;
  for (const Trial& trial : participant.trials) {
    if (trained ? is_training(trial) : !trial.category.empty()) names.insert(categories_.usual(trial.category));
  }
  // Where only A is studied, "not-A" has no training rows.
  if (names.size() == 1 && std::ranges::count(participant.trials, "not-" + *names.begin(), &Trial::response) > 0)
    names.insert("not-" + *names.begin());
  return {names.begin(), names.end()};
}

std::string TrialGatherer::one_of(const CsvRow& choices, const std::string& name, std::string_view column,
                                  Source source) const {
  const std::string key = spelling_key(name);
  if (std::ranges::count(choices, name) > 0) return name;
  const auto found = std::ranges::find(choices, key, spelling_key);
  if (found != choices.end()) return *found;
  if (key.empty() || key == "none") return {};
  fail_at(source, fmt::format("the {0} \"{1}\" is not among this participant's choices here ({2}). Correct it, "
                              "leave the cell empty if there is no {0}, or add training items for that category.",
                              column, name, fmt::join(choices, ", ")));
}

void TrialGatherer::settle_names(Participant& participant, const std::vector<Source>& sources) const {
  const CsvRow old_or_new{std::string(old_response), std::string(new_response)};
  if (participant.categories.empty()) participant.categories = categories_of(participant);
  if (participant.categories.size() > most_categories) {
    fail_at(sources.front(),
            fmt::format("this participant has {} categories, and the limit is {}. Check the category column.",
                        participant.categories.size(), most_categories));
  }
  participant.condition = conditions_.usual(participant.condition);
  participant.task = tasks_.usual(participant.task);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    Trial& trial = participant.trials[i];
    const CsvRow& responses = trial.role == Role::recognition ? old_or_new : participant.categories;
    if (!is_export_) trial.segment = segments_.usual(trial.segment);
    trial.category = one_of(participant.categories, trial.category, "category", sources[i]);
    if (auto* const chosen = std::get_if<Chosen>(&trial.answer))
      chosen->response = one_of(responses, chosen->response, "response", sources[i]);
    auto* const judged = std::get_if<Judged>(&trial.answer);
    if (judged == nullptr) continue;
    const std::string category = one_of(responses, judged->category, "judged category", sources[i]);
    if (participant.categories.size() != 2 || category.empty()) {
      fail_at(sources[i], "a probability must be for one of exactly two categories. Check the category names.");
    }
    judged->category = participant.categories.front();
    if (judged->probability && category != judged->category) judged->probability = 1 - *judged->probability;
  }
}

// Where different trials share a number, the numbers start again, and two equal rows can be two trials.
void TrialGatherer::refuse_pasted_rows(const Participant& participant, const std::vector<Source>& sources) const {
  const auto facts = [](const Trial& trial) {
    return std::tuple(item_id(trial), trial.category, trial.answer, trial.rt);
  };
  std::map<std::tuple<std::size_t, Role, std::string, std::optional<int>, int>, std::size_t> numbered;
  std::optional<std::pair<Source, Source>> repeat;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const Trial& trial = participant.trials[i];
    if (!trial.number) continue;
    const auto [first, is_new] =
        numbered.try_emplace({sources[i].file, trial.role, trial.segment, trial.block, *trial.number}, i);
    if (is_new) continue;
    if (facts(participant.trials[first->second]) != facts(trial)) return;
    if (!repeat) repeat = {sources[first->second], sources[i]};
  }
  if (!repeat) return;
  fail_at(
      repeat->second,
      fmt::format("this repeats row {}, with the same trial number, so the trial would count twice. Remove the rows "
                  "that were copied or, if they are different trials, tell them apart by a block column.",
                  repeat->first.row));
}

// Groups often number their people from 1 each. A whole session then comes again, after other people's rows.
void TrialGatherer::refuse_shared_id(const Participant& participant, const std::vector<Source>& sources) const {
  struct Turn {
    Source first;
    std::set<std::string> trained;
    std::set<std::pair<Role, std::string>> tests;
  };
  std::vector<Turn> turns;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (i == 0 || sources[i].turn != sources[i - 1].turn) turns.push_back({sources[i]});
    const Trial& trial = participant.trials[i];
    if (trial.role == Role::training) {
      turns.back().trained.insert(trial.category);
    } else {
      turns.back().tests.emplace(trial.role, trial.segment);
    }
  }
  const auto whole = [&](const Turn& turn) {
    return turn.trained.size() > 1 && !turn.tests.empty() && turn.tests == turns.front().tests;
  };
  if (turns.size() < 2 || !std::ranges::all_of(turns, whole)) return;
  fail_at(turns[1].first,
          fmt::format(R"(participant "{}" is trained and tested again here, after other people. If these are two )"
                      R"(people, give each an ID, as a map does with "participant": ["group", "id"]. If it is one, )"
                      "give each test its own segment.",
                      participant.id));
}

// By the trial numbers, if they run through the whole session. Files come in the order of their names, which puts
// "test" before "training".
void TrialGatherer::put_in_order(Participant& participant, std::vector<Source>& sources) {
  std::vector<Trial>& trials = participant.trials;
  std::vector<std::size_t> order(trials.size());
  std::iota(order.begin(), order.end(), 0);
  std::set<int> numbers;
  for (const Trial& trial : trials) {
    if (trial.number) numbers.insert(*trial.number);
  }
  const auto is_training = [&](std::size_t row) { return trials[row].role == Role::training; };
  const auto first_training = std::ranges::find_if(order, is_training);
  if (numbers.size() == trials.size()) {
    std::ranges::sort(order, {}, [&](std::size_t row) { return trials[row].number; });
  } else if (first_training != order.begin() && first_training != order.end() &&
             std::all_of(first_training, order.end(), is_training) &&
             sources[*first_training].file != sources[*first_training - 1].file) {
    std::ranges::rotate(order, first_training);
  }
  const auto reorder = [&](auto& values) {
    auto before = std::exchange(values, {});
    for (const std::size_t row : order) values.push_back(std::move(before[row]));
  };
  reorder(trials);
  reorder(sources);
}

void TrialGatherer::fail_at(Source source, std::string_view message) const {
  throw InputError(fmt::format("{}, row {}: {}", files_[source.file], source.row, message));
}

}  // namespace kindred
