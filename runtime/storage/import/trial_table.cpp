#include "runtime/storage/import/trial_table.hpp"

#include <algorithm>

#include "runtime/common/text.hpp"
#include "runtime/data/feature_columns.hpp"
#include "runtime/data/graded_columns.hpp"
#include "runtime/storage/import/trial_gatherer.hpp"
#include "runtime/storage/journal/session_trials.hpp"

namespace kindred {
namespace {

class TrialTable {
 public:
  TrialTable(const std::filesystem::path& file, std::string_view bytes, std::vector<Participant> known)
      : table_(file, bytes, {"participant", "phase", "category", "response"}),
        is_export_(!known.empty()),
        gatherer_(std::move(known)) {}

  std::vector<Participant> read() && {
    while (table_.next()) add_row();
    std::vector<Participant> people = std::move(gatherer_).finish({is_export_, is_export_});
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
    if (is_export_ && finished_) read_session_columns(trial);
    Participant& participant = gatherer_.add(table_, table_.text(participant_), table_.value(condition_),
                                             std::move(trial), features_.remedy_for_uneven_items());
    participant.origin = std::max(participant.origin, origin_named(table_.text(origin_)));
    const std::string finished = spelling_key(table_.text(finished_));
    if (finished == "0" || finished == "false" || finished == "no") participant.finished = false;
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

  bool is_export_;  // whose last columns are the trials' details
  TrialGatherer gatherer_;
};

}  // namespace

std::vector<Participant> read_trial_table(const std::filesystem::path& file, std::string_view bytes,
                                          std::vector<Participant> known) {
  return TrialTable(file, bytes, std::move(known)).read();
}

}  // namespace kindred
