#include <fmt/chrono.h>
#include <fmt/core.h>

#include <array>
#include <ctime>
#include <future>

#include "runtime/analysis/analyze.hpp"
#include "runtime/common/files.hpp"
#include "runtime/console/report_window.hpp"
#include "runtime/design/study.hpp"
#include "runtime/display/participant_window.hpp"
#include "runtime/display/stimulus_sheet.hpp"
#include "runtime/report/html.hpp"
#include "runtime/report/participant_report.hpp"
#include "runtime/session/seeds.hpp"
#include "runtime/session/session.hpp"
#include "runtime/storage/data_folder.hpp"
#include "runtime/storage/export.hpp"
#include "runtime/storage/journal_writer.hpp"
#include "runtime/storage/names.hpp"
#include "runtime/storage/study_folder.hpp"
#include "tools/commands/commands.hpp"
#include "tools/commands/progress_bar.hpp"

namespace kindred::commands {
namespace {

namespace fs = std::filesystem;

SessionHeader new_header(const Study& study, const Cell& cell, const std::string& participant) {
  SessionHeader header = header_for(study, draw_schedule(study, cell, fresh_seed()));
  const std::tm now = fmt::gmtime(std::time(nullptr));
  header.participant = participant;
  header.started = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", now);
  header.session = fmt::format("{:%Y%m%d-%H%M%S}-{:08x}", now, static_cast<std::uint32_t>(fresh_seed()));
  return header;
}

// The tables and the report are made from the journal on disk, just as `export` and `analyze` make theirs.
Dataset save_trials(const fs::path& journal) {
  Dataset data = read_journals(std::array{journal});
  replace_file(journal.parent_path() / "trials.csv", trials_csv(data.participants));
  return data;
}

report::Document save_report(const fs::path& journal) {
  const StudyResult result = kindred::analyze(save_trials(journal), {}, progress_bar("Analysing"));
  report::Document document = report::participant_report(result.participants.front(), result.settings);
  const fs::path page = journal.parent_path() / "report.html";
  replace_file(page, report::to_html(document));
  fmt::print("The report is {}\n", page.string());
  std::fflush(stdout);
  return document;
}

// Keeps the thanks up until the experimenter quits, or has asked for the report and it is ready. True for the report.
bool wait_for_experimenter(ParticipantWindow& window, const std::future<report::Document>& document) {
  constexpr Seconds glance = 0.05;
  for (bool asked = false;;) {
    if (asked && document.wait_for(std::chrono::seconds(0)) == std::future_status::ready) return true;
    const std::optional<InputEvent> event = window.input().wait_until(asked ? window.clock().now() + glance : never);
    const Command* const command = event ? std::get_if<Command>(&*event) : nullptr;
    if (command == nullptr) continue;
    if (*command == Command::quit) return false;
    if (!std::exchange(asked, true)) window.display().show({screen::Page{"Preparing the report\u2026"}});
  }
}

}  // namespace

void run(const RunOptions& options) {
  const Study study = load_study(options.config);
  check_stimulus_set(study.appearance.set);
  const std::string participant = checked_participant_id(options.participant);

  // The window opens between checking the ID and claiming it, so that a missing display does not use the ID up.
  std::optional<StudyFolder> folder(std::in_place, options.data, study.name);
  folder->require_unused(participant);
  const std::uint64_t study_seed = models::StreamKey(0).with(study.name).value();
  const Cell& cell = choose_cell(study, study_seed, folder->real_sessions(), options.condition);
  SessionHeader header = new_header(study, cell, participant);
  std::optional<ParticipantWindow> window(std::in_place, study.appearance.set,
                                          WindowOptions{.windowed = options.windowed});
  header.display = to_json(window->description());
  auto [path, file] = folder->create_journal(header);
  folder.reset();

  fmt::print(stderr,
             "Saving to {}\nCtrl+Shift+R opens the report once the thanks are shown. Ctrl+Shift+Q quits at any time "
             "and keeps the data.\n",
             path.string());
  JournalWriter journal(std::move(file), header.schedule);
  SessionState state;
  const bool thanked =
      run_session(header.schedule, state, {window->clock(), window->display(), window->input(), journal});
  if (state.next_step < header.schedule.steps.size()) {
    if (!state.trials.empty()) save_trials(path);
    fmt::print("The session was stopped early. Trials kept in {}: {}\n", path.parent_path().string(),
               state.trials.size());
    return;
  }

  std::future<report::Document> analysis = std::async(std::launch::async, save_report, path);
  const bool report_wanted = thanked && wait_for_experimenter(*window, analysis);
  window.reset();
  const report::Document document = analysis.get();
  if (report_wanted) show_report(document);
}

}  // namespace kindred::commands
