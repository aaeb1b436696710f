#include "runtime/storage/trial_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "runtime/common/text.hpp"
#include "runtime/storage/feature_columns.hpp"
#include "runtime/storage/names.hpp"

namespace kindred {
namespace {

// Names that differ only in letter case, or as 1 and 1.0 do, are one name, spelled as it most often is.
class Spellings {
 public:
  void add(const std::string& name) { ++uses_[key(name)][name]; }

  [[nodiscard]] std::string usual(const std::string& name) const {
    const auto found = uses_.find(key(name));
    if (found == uses_.end()) return name;
    return std::ranges::max_element(found->second, {}, [](const auto& use) { return use.second; })->first;
  }

  static std::string key(const std::string& name) {
    const bool needless_decimal = name.ends_with(".0") || name.ends_with(",0");
    return comparable_name(needless_decimal ? name.substr(0, name.size() - 2) : name);
  }

 private:
  std::map<std::string, std::map<std::string, std::size_t>> uses_;
};

class TrialTable {
 public:
  TrialTable(const std::filesystem::path& file, std::string_view bytes, std::vector<Participant> known)
      : table_(file, bytes, {"participant", "phase", "category", "response"}), people_(std::move(known)) {
    rows_.resize(people_.size());
    for (std::size_t i = 0; i < people_.size(); ++i) index_[Spellings::key(people_[i].id)] = i;
  }

  std::vector<Participant> read() && {
    while (table_.next()) add_row();
    if (people_.empty()) table_.fail("there are no trials below the header. Check that this is the right file.");
    for (std::size_t i = 0; i < people_.size(); ++i) settle_names(people_[i], rows_[i]);
    return std::move(people_);
  }

 private:
  void add_row() {
    const std::size_t person = find_person();
    Participant& participant = people_[person];
    note_condition(participant);
    Trial trial{.role = role(),
                .segment = table_.value(segment_),
                .features = item(participant),
                .category = table_.value(category_),
                .response = table_.value(response_),
                .count = table_.number(count_).value_or(1),
                .block = table_.whole_number(block_),
                .number = table_.whole_number(trial_),
                .rt = table_.number(rt_)};
    if (is_export_ && finished_) trial.details = table_.cells_from(*finished_ + 1);
    if (trial.count < 0) table_.fail("count is negative. Give the number of responses that the row stands for.");
    if (trial.role == Role::training && trial.category.empty()) {
      table_.fail("this training item has no category. Give it one, or remove the row.");
    }
    segments_.add(trial.segment);
    categories_.add(trial.category);
    participant.trials.push_back(std::move(trial));
    rows_[person].push_back(table_.row());
  }

  std::size_t find_person() {
    const std::string id = table_.text(participant_);
    if (id.empty()) table_.fail("participant is empty. Give every row its participant's ID, or remove the row.");
    const auto [entry, is_new] = index_.try_emplace(Spellings::key(id), people_.size());
    if (is_new) {
      people_.push_back({.id = id});
      rows_.emplace_back();
    }
    Participant& participant = people_[entry->second];
    if (participant.id != id) {
      table_.fail(fmt::format(R"("{}" and "{}" may be one participant or two. Spell them alike, or rename one.)",
                              participant.id, id));
    }
    participant.origin = std::max(participant.origin, origin_named(table_.text(origin_)));
    const std::string finished = Spellings::key(table_.text(finished_));
    if (finished == "0" || finished == "false" || finished == "no") participant.finished = false;
    return entry->second;
  }

  void note_condition(Participant& participant) {
    const std::string condition = table_.value(condition_);
    if (condition.empty()) return;
    conditions_.add(condition);
    if (participant.condition.empty()) participant.condition = condition;
    if (Spellings::key(condition) == Spellings::key(participant.condition)) return;
    table_.fail(
        fmt::format(R"(participant "{}" is in condition "{}" here and "{}" earlier. Give each person one condition; )"
                    "to fit their tests separately, use a column named segment.",
                    participant.id, condition, participant.condition));
  }

  [[nodiscard]] Role role() const {
    const std::string phase = table_.text(phase_);
    const std::string name = ascii_lower(phase);
    const auto* const found = std::ranges::find(role_names, name == "categorisation" ? "categorization" : name);
    if (found == role_names.end()) {
      table_.fail(fmt::format("the phase \"{}\" is unknown. {}", phase,
                              suggestion(phase, CsvRow(role_names.begin(), role_names.end()))));
    }
    return static_cast<Role>(found - role_names.begin());
  }

  models::Stimulus item(Participant& participant) const {
    models::Stimulus features = features_.read();
    if (features.empty()) table_.fail("the item is not given. Fill in its features, or remove the row.");
    if (participant.feature_names.empty()) add_numbered_names(participant.feature_names, "f", features.size());
    if (features.size() != participant.feature_names.size()) {
      table_.fail(fmt::format("this item has {} features, but earlier items of participant \"{}\" have {}. {}",
                              features.size(), participant.id, participant.feature_names.size(),
                              features_.remedy_for_uneven_items()));
    }
    return features;
  }

  // Training defines the categories, so that a slip in a test row cannot make a new one.
  [[nodiscard]] CsvRow categories_of(const Participant& participant) const {
    const auto is_training = [](const Trial& trial) { return trial.role == Role::training; };
    const bool trained = std::ranges::any_of(participant.trials, is_training);
    std::set<std::string> names;
    for (const Trial& trial : participant.trials) {
      if (trained ? is_training(trial) : !trial.category.empty()) names.insert(categories_.usual(trial.category));
    }
    return {names.begin(), names.end()};
  }

  [[nodiscard]] std::string one_of(const CsvRow& choices, const std::string& name, std::string_view column,
                                   std::size_t row) const {
    const std::string key = Spellings::key(name);
    const auto found = std::ranges::find(choices, key, Spellings::key);
    if (found != choices.end()) return *found;
    if (key.empty() || key == "none") return {};
    table_.fail_at(row, fmt::format("the {0} \"{1}\" is not among this participant's choices here ({2}). Correct it, "
                                    "or leave the cell empty if there is no {0}.",
                                    column, name, fmt::join(choices, ", ")));
  }

  void settle_names(Participant& participant, const std::vector<std::size_t>& rows) const {
    const CsvRow old_or_new{std::string(old_response), std::string(new_response)};
    if (participant.categories.empty()) participant.categories = categories_of(participant);
    participant.condition = conditions_.usual(participant.condition);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      Trial& trial = participant.trials[i];
      const CsvRow& responses = trial.role == Role::recognition ? old_or_new : participant.categories;
      trial.segment = segments_.usual(trial.segment);
      trial.category = one_of(participant.categories, trial.category, "category", rows[i]);
      trial.response = one_of(responses, trial.response, "response", rows[i]);
    }
  }

  CsvReader table_;
  FeatureColumns features_{table_};
  CsvReader::Column participant_ = table_.column("participant");
  CsvReader::Column condition_ = table_.column("condition");
  CsvReader::Column origin_ = table_.column("origin");
  CsvReader::Column finished_ = table_.column("finished");
  CsvReader::Column phase_ = table_.column("phase");
  CsvReader::Column segment_ = table_.column("segment");
  CsvReader::Column category_ = table_.column("category");
  CsvReader::Column response_ = table_.column("response");
  CsvReader::Column count_ = table_.column("count");
  CsvReader::Column block_ = table_.column("block");
  CsvReader::Column trial_ = table_.column("trial");
  CsvReader::Column rt_ = table_.column("rt");

  std::vector<Participant> people_;
  bool is_export_ = !people_.empty();           // whose last columns are the trials' details
  std::vector<std::vector<std::size_t>> rows_;  // where each person's trials stand in the file
  std::map<std::string, std::size_t> index_;
  Spellings categories_;
  Spellings conditions_;
  Spellings segments_;
};

}  // namespace

std::string origin_name(Origin origin) {
  if (origin == Origin::real) return "real";
  return origin == Origin::simulated ? "simulated" : "pilot";
}

Origin origin_named(std::string_view name) {
  for (const Origin origin : {Origin::simulated, Origin::pilot}) {
    if (ascii_lower(name) == origin_name(origin)) return origin;
  }
  return Origin::real;
}

std::vector<Participant> read_trial_table(const std::filesystem::path& file, std::string_view bytes,
                                          std::vector<Participant> known) {
  return TrialTable(file, bytes, std::move(known)).read();
}

}  // namespace kindred
