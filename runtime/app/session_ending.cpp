#include "runtime/app/session_ending.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "runtime/common/files.hpp"
#include "runtime/report/document/html.hpp"
#include "runtime/report/document/wording.hpp"
#include "runtime/storage/export/export.hpp"
#include "runtime/storage/export/output_folder.hpp"
#include "runtime/storage/journal/journal_format.hpp"
#include "runtime/storage/sessions/data_folder.hpp"

namespace kindred {
namespace fs = std::filesystem;
namespace {

std::string labelled_test(const Participant& person, const std::string& test, const std::string& label) {
  return fmt::format("{}{}{}: {}", person.task, person.task.empty() ? "" : " · ", test, label);
}

std::string labelled_test(const Participant& person, const PhaseResult& test) {
  return labelled_test(person, report::test_name(test), report::label_in_brief(test));
}

HearVerdicts in_words(const TellVerdicts& tell) {
  if (!tell) return {};
  return [&tell](std::span<const EarlyVerdict> verdicts) {
    std::vector<std::string> lines;
    for (const auto& [person, test] : verdicts) {
      if (test->role != Role::training) lines.push_back(labelled_test(*person, *test));
    }
    if (!lines.empty()) tell(fmt::to_string(fmt::join(lines, "\n")));
  };
}

// From the journal on disk, just as `export` and `analyze` make theirs.
void save_table_and_report(const fs::path& journal, const fs::path& config, const Progress& progress,
                           const Illustrate& illustrate, const TellVerdicts& tell, SessionEnding& ending) {
  if (read_journal(journal).state.trials.empty()) return;
  const Dataset data = read_journals(std::array{journal}, config);
  write_output_keeping_others(journal.parent_path() / session_trials_name, trials_csv(data.participants),
                              save_verified);
  if (!data.participants.front().finished) return;
  const Findings findings = find_all(data, {}, progress, illustrate, in_words(tell));
  report::Document document = session_report(findings, data.participants.front());
  ending.report_file = journal.parent_path() / session_report_name;
  write_output_keeping_others(ending.report_file, report::to_html(document), save_verified);
  ending.report = std::move(document);
  if (findings.learning) save_labels(by_person(findings.learning->participants).front(), journal.parent_path());
}

}  // namespace

SessionEnding end_session(const fs::path& journal, const BackupFolders& backups, const Progress& progress,
                          const Illustrate& illustrate, const fs::path& config, const TellVerdicts& tell) {
  const fs::path study_folder = journal.parent_path().parent_path();
  back_up(study_folder, backups);  // the journal need not wait for the fitting; failures recur below
  SessionEnding ending;
  try {
    save_table_and_report(journal, config, progress, illustrate, tell, ending);
  } catch (const std::exception& error) {
    ending.failures.push_back(fmt::format(
        "The table or the report could not be made ({}). The journal is safe: `kindred analyze` makes them from it.",
        error.what()));
  }
  std::ranges::move(back_up(study_folder, backups), std::back_inserter(ending.failures));
  return ending;
}

void save_labels(const PersonResults& tasks, const fs::path& session_folder) {
  std::vector<std::string> labels;
  for (const ParticipantResult* const result : tasks) {
    for (const PhaseResult& test : result->phases) {
      if (test.role != Role::training) labels.push_back(labelled_test(result->participant, test));
    }
    for (const JudgmentResult& test : result->judgments) {
      labels.push_back(labelled_test(
          result->participant, report::judgment_name(test.segment),
          test.source().empty() ? "no source of noise named" : fmt::format("noise in {}", test.source())));
    }
  }
  save_verified(session_folder / session_labels_name, fmt::format("{}\n", fmt::join(labels, "; ")));
}

}  // namespace kindred
