#include "runtime/storage/import/trial_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "runtime/common/text.hpp"
#include "runtime/data/feature_columns.hpp"
#include "runtime/data/graded_columns.hpp"
#include "runtime/data/item_facts.hpp"
#include "runtime/data/roster.hpp"
#include "runtime/storage/import/trial_gatherer.hpp"
#include "runtime/storage/journal/session_trials.hpp"

namespace kindred {
namespace {

CsvRow trial_table_columns() { return {"participant", "phase", "category", "response"}; }

// Many programs call each phase a task. A column that parts tests from all training does not name tasks of learning.
bool tasks_stand_alone(const std::filesystem::path& file, std::string_view bytes) {
  CsvReader table(file, bytes, trial_table_columns());
  std::set<std::string> trained;
  std::set<std::string> tested;
  while (table.next()) {
    const Role role = role_named(table, table.text(table.column("phase")));
    if (!rates_items(role))
      (role == Role::training ? trained : tested).insert(spelling_key(table.value(table.column("task"))));
  }
  return std::ranges::includes(trained, tested);
}

class TrialTable {
 public:
  TrialTable(const std::filesystem::path& file, std::string_view bytes, std::vector<Participant> known)
      : table_(file, bytes, trial_table_columns()), is_export_(!known.empty()), gatherer_(std::move(known)) {
    if (is_export_) table_.keep_single_quotes();
    if (task_ && !is_export_ && !tasks_stand_alone(file, bytes)) task_.reset();
    for (const std::string& name : table_.header()) {
      if (name.starts_with(factor_prefix) && !is_export_) factors_.push_back(name);
    }
  }

  std::vector<Participant> read() && {
    while (table_.next()) add_row();
    // A table that gives the items' usual categories has said that its feedback varies on purpose.
    const bool declared = is_export_ || usual_.has_value();
    std::vector<Participant> people = std::move(gatherer_).finish({is_export_, declared});
    if (people.empty()) table_.fail("there are no trials below the header. Check that this is the right file.");
    return people;
  }

 private:
  void add_row() {
    Trial trial{.role = role_named(table_, table_.text(phase_)),
                .segment = table_.value(segment_),
                .features = features_.read(),
                .category = table_.value(category_),
                .count = table_.number(count_).value_or(1),
                .block = table_.whole_number(block_),
                .number = table_.whole_number(trial_),
                .rt = table_.number(rt_)};
    trial.answer = graded_.read(trial.role, table_.value(response_));
    if (!rates_items(trial.role)) trial.item = table_.value(item_);
    if (is_export_ && finished_) {
      read_session_columns(trial);
    } else {
      if (usual_) trial.details.emplace_back(usual_category_column, table_.value(usual_));
      if (const std::string adaptive = spelling_key(table_.value(adaptive_)); !adaptive.empty())
        trial.details.emplace_back(adaptive_column,
                                   adaptive == "1" || adaptive == "true" || adaptive == "yes" ? "1" : "0");
    }
    Participant& participant = gatherer_.add(table_, {table_.text(participant_), condition(), table_.value(task_)},
                                             std::move(trial), features_.remedy_for_uneven_items());
    note_levels(participant);
    participant.origin = std::max(participant.origin, origin_named(table_.text(origin_)));
    const std::string finished = spelling_key(table_.text(finished_));
    if (finished == "0" || finished == "false" || finished == "no") participant.finished = false;
  }

  // Without a column of its own, it is the combination of the factors' levels.
  [[nodiscard]] std::string condition() const {
    if (condition_) return table_.value(condition_);
    std::string name;
    for (const std::string& factor : factors_) {
      const std::string level = table_.value(table_.column(factor));
      if (!level.empty()) name.append(name.empty() ? "" : "+").append(level);
    }
    return name;
  }

  void note_levels(Participant& participant) const {
    for (const std::string& factor : factors_) {
      const std::string level = table_.value(table_.column(factor));
      const std::string earlier = detail_named(participant.details, factor);
      if (level.empty() || level == earlier) continue;
      if (!earlier.empty()) {
        table_.fail(fmt::format(R"({} is "{}" here and "{}" earlier for participant "{}". A factor has one level for )"
                                "each person: correct it, or give the column another name.",
                                factor, level, earlier, participant.id));
      }
      participant.details.emplace_back(factor, level);
    }
  }

  void read_session_columns(Trial& trial) {
    trial.details = table_.cells_from(*finished_ + 1);
    if (table_.number(table_.column(observed_column)) == 1) trial.answer = Watched{};
    trial.late_frames = table_.whole_number(table_.column("late_frames"));
    if (const auto cut = table_.number(table_.column("interrupted"))) trial.interrupted = *cut > 0;
  }

  CsvReader table_;
  FeatureColumns features_{table_};
  GradedColumns graded_{table_};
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
  CsvReader::Column task_ = table_.column("task");
  CsvReader::Column item_ = table_.column("item");
  CsvReader::Column usual_ = table_.column(usual_category_column);
  CsvReader::Column adaptive_ = table_.column(adaptive_column);
  CsvRow factors_;  // their columns' names

  bool is_export_;  // whose last columns are the trials' details
  TrialGatherer gatherer_;
};

}  // namespace

std::vector<Participant> read_trial_table(const std::filesystem::path& file, std::string_view bytes,
                                          std::vector<Participant> known) {
  return TrialTable(file, bytes, std::move(known)).read();
}

}  // namespace kindred
