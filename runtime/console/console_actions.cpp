// The part of Console that acts on the chosen study: it runs, lists, amends, analyses and exports sessions, and plans.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "models/core/errors.hpp"
#include "runtime/app/output_files.hpp"
#include "runtime/app/session_ending.hpp"
#include "runtime/common/text.hpp"
#include "runtime/console/console.hpp"
#include "runtime/design/config/pc_profile.hpp"
#include "runtime/display/checks/prototype_pictures.hpp"
#include "runtime/report/plans/plan_report.hpp"
#include "runtime/storage/sessions/data_folder.hpp"
#include "runtime/storage/sessions/declines.hpp"
#include "runtime/storage/sessions/record_changes.hpp"
#include "runtime/storage/sessions/study_folder.hpp"

namespace kindred::console {
namespace fs = std::filesystem;
namespace {

BackupFolders backups_now(const fs::path& config, const ListedSession& session) {
  return {config_backup(config, session.folder), load_pc_profile().backup_folder};
}

std::map<std::string, ConditionCount> count_conditions(const ChosenStudy& chosen) {
  std::map<std::string, ConditionCount> counts;
  if (chosen.study) {
    for (const auto& cell : chosen.study->cells) counts.try_emplace(cell.condition);
  }
  for (const ListedSession& session : chosen.sessions) {
    if (session.origin != Origin::real || session.status == ListedSession::Status::unreadable) continue;
    ConditionCount& count = counts[session.condition];
    if (!session.exclusion.empty()) {
      ++count.excluded;
    } else if (session.dropped_out()) {
      ++count.dropped_out;
    } else if (session.visit) {
      ++count.waiting;
    } else {
      ++(session.status == ListedSession::Status::finished ? count.finished : count.unfinished);
    }
  }
  return counts;
}

// Null if none did, as when the start was refused or cancelled.
const ListedSession* session_that_grew(const std::vector<ListedSession>& before,
                                       const std::vector<ListedSession>& after) {
  std::map<fs::path, std::uintmax_t> sizes;
  for (const ListedSession& session : before) sizes[session.folder] = session.journal_size;
  const auto grown = std::ranges::find_if(after, [&](const ListedSession& session) {
    return session.status != ListedSession::Status::running &&
           (!sizes.contains(session.folder) || sizes.at(session.folder) != session.journal_size);
  });
  return grown == after.end() ? nullptr : &*grown;
}

void save_all_labels(const StudyResult& study, const std::vector<ListedSession>& sessions) {
  std::map<std::string, PersonResults> by_id;
  for (const ParticipantResult& result : study.participants) by_id[result.participant.id].push_back(&result);
  for (const ListedSession& session : sessions) {
    const PersonResults& tasks = by_id[session.id];
    if (!tasks.empty() && tasks.front()->participant.origin == session.origin && tasks.front()->participant.finished &&
        session.origin != Origin::pilot) {  // pilots can share an ID
      save_labels(tasks, session.folder);
    }
  }
}

// Any PC that shares a backup can have run a visit. This one's copies are brought up to date on the way.
LabSessions sessions_in_backups(const fs::path& folder, const BackupFolders& places,
                                std::span<const ListedSession> known, const Progress& progress) {
  LabSessions lab{.failures = back_up(folder, places)};
  for (const fs::path& place : places) {
    std::error_code out_of_reach;  // which the backup has reported
    if (place.empty() || !fs::is_directory(place / folder.filename(), out_of_reach)) continue;
    std::ranges::move(list_sessions(place / folder.filename(), known, progress), std::back_inserter(lab.sessions));
  }
  return lab;
}

}  // namespace

Task::Finish Console::showing(report::Document document, fs::path page, Message message) {
  return [this, shown = std::make_shared<const report::Document>(std::move(document)), page = std::move(page),
          message = std::move(message)] {
    state_.chosen.report = shown;
    state_.chosen.report_page = page;
    state_.message = message;
    state_.page = Page::report;
  };
}

Task::Finish Console::changed_sessions(Message message) {
  return [this, message = std::move(message)] {
    state_.message = message;
    refresh_sessions();
  };
}

void Console::run_session(RunRequest request) {
  if (is_busy()) return;
  request.config = state_.chosen.file;
  request.data = state_.preferences.data;
  state_.live.reset();
  session_began_ = fs::file_time_type::clock::now();
  act("A session is running",
      [this, request, folder = study_folder(),
       known = state_.chosen.sessions](const Progress& progress) -> Task::Finish {
        const std::vector<ListedSession> before = list_sessions(folder, known, progress);
        Message message;
        const auto hear = [&](const Remark& remark) {
          remark.kind == Remark::Kind::verdict ? verdict_.post(split(remark.text, '\n')) : message.add(remark);
        };
        runner_(request, {one_bar(progress).stage, hear});
        return [this, message, before, after = list_sessions(folder, before, progress)] {
          const ListedSession* const ran = session_that_grew(before, after);
          state_.message = message;
          state_.chosen.sessions = after;
          if (ran != nullptr) state_.chosen.last_run = ran->folder;
          if (ran != nullptr && ran->status == ListedSession::Status::unfinished && !ran->visit) {
            state_.message.lines.push_back(
                fmt::format(R"({} is unfinished, with {} saved. To go on, press "Resume the session".)", ran->id,
                            counted(ran->trials, "trial")));
          }
          go_to(ran != nullptr || !message.failure ? Page::sessions : state_.page);
        };
      });
  in_session_ = true;
}

void Console::refresh_sessions() {
  if (state_.chosen.name.empty()) return;
  begin("Reading the sessions",
        [this, folder = study_folder(), study = state_.chosen.study, known = state_.chosen.sessions,
         copies = state_.chosen.lab.sessions](const Progress& progress) -> Task::Finish {
          erase_from_backups(folder);  // in case one has come back
          const PcProfile profile = load_pc_profile();
          const std::string next_id =
              StudyFolder(folder.parent_path(), folder.filename().string()).next_free_id(profile.id_prefix);
          const LabSessions lab =
              study && has_visits(*study)
                  ? sessions_in_backups(folder, {study->backup, profile.backup_folder}, copies, progress)
                  : LabSessions();
          return [this, next_id, lab, sessions = list_sessions(folder, known, progress),
                  declined = count_declines(std::array{folder})] {
            ChosenStudy& chosen = state_.chosen;
            chosen.sessions = sessions;
            chosen.next_id = next_id;
            chosen.counts = count_conditions(chosen);
            chosen.declined = declined;
            chosen.lab = lab;
            std::vector<ListedSession> all = sessions;
            all.insert(all.end(), lab.sessions.begin(), lab.sessions.end());
            chosen.awaited = awaited_sessions(std::move(all));
          };
        });
}

void Console::open_report(const ListedSession& session) {
  act("Making the report", [this, folder = session.folder, config = state_.chosen.file](const Progress& progress) {
    const Dataset data = read_journals(std::array{folder / journal_file_name}, config);
    const Findings findings = find_all(data, {}, progress, draw_prototypes);
    if (findings.learning && data.participants.at(0).finished)
      save_labels(by_person(findings.learning->participants).at(0), folder);
    report::Document document = session_report(findings, data.participants.at(0));
    // The one beside the journal is kept as it was made, with the settings of its day.
    const fs::path page = fs::exists(folder / session_report_name) ? folder / session_report_name : fs::path();
    return showing(std::move(document), page, {false, data.notices});
  });
}

void Console::amend(const ListedSession& session, Amendment::Kind kind, const std::string& text) {
  act("Saving", [=, this, config = state_.chosen.file](const Progress&) {
    using Kind = Amendment::Kind;
    const BackupFolders backups = backups_now(config, session);
    const bool has_results = fs::exists(session.folder / session_trials_name);
    std::vector<std::string> lines = amend_session(session.folder, kind, text, backups);
    if (has_results && (kind == Kind::correct_id || kind == Kind::exclude || kind == Kind::include)) {
      lines = end_session(session.folder / journal_file_name, backups, [](double) {}, draw_prototypes, config).failures;
    }
    const bool failure = !lines.empty();
    if (kind == Kind::correct_id)
      lines.emplace_back("Exports and analyses that were made earlier still hold the old ID. Make them again.");
    lines.insert(lines.begin(),
                 fmt::format("Added to the record of {}.", kind == Kind::correct_id ? trimmed(text) : session.id));
    return changed_sessions({failure, lines});
  });
}

void Console::erase(const ListedSession& session, const std::string& confirmation) {
  act("Erasing", [=, this, config = state_.chosen.file](const Progress&) {
    if (trimmed(confirmation) != session.id) {
      throw InputError(fmt::format("Nothing was erased. To erase this person, type their ID: {}", session.id));
    }
    std::vector<std::string> lines = erase_session(session.folder, backups_now(config, session));
    const bool out_of_reach = !lines.empty();
    lines.insert(lines.begin(), fmt::format("{} was erased.", session.id));
    lines.emplace_back(
        "Exports and analyses that were made earlier still hold this person. Delete them, and make them again.");
    return changed_sessions({out_of_reach, lines});
  });
}

void Console::analyse(const fs::path& out, const std::string& version, const SettingTexts& changes) {
  act("Analysing the study", [=, this, folder = study_folder(), config = state_.chosen.file,
                              known = state_.chosen.sessions](const Progress& progress) {
    const fs::path target = typed_path(out);
    const std::vector<ListedSession> sessions = list_sessions(folder, known, [&](double) { progress(0); });
    if (sessions.empty()) throw InputError("This study has no sessions yet.");
    const auto [findings, settings] =
        analyze_study({{folder}, target, config, trimmed(version), {}, changes}, one_bar(progress));
    if (findings.learning && changes.empty()) save_all_labels(*findings.learning, sessions);
    return showing(whole_study_report(findings), target / report::report_file,
                   {false, {"The tables and reports are in " + target.string(), settings}});
  });
}

void Console::export_data(const fs::path& out, ExportChoices choices) {
  act("Exporting", [=, this, folder = study_folder(), config = state_.chosen.file](const Progress& progress) {
    Message message{.folder = typed_path(out)};
    const Observer observer{one_bar(progress).stage, [&](const Remark& remark) { message.add(remark); }};
    const std::string written = export_study({folder, typed_path(out), config, choices}, observer);
    message.lines.insert(message.lines.begin(), written);
    return [this, message] { state_.message = message; };
  });
}

void Console::plan(PlanRequest request) {
  request.designs = {state_.chosen.file};
  act("Simulating participants", [this, asked = std::move(request)](const Progress& progress) {
    PlanRequest placed = asked;
    placed.out = typed_path(asked.out);
    return showing(report::plan_report(plan_study(placed, one_bar(progress))), placed.out / report::report_file,
                   {false, {"The tables and the report are in " + placed.out.string()}});
  });
}

}  // namespace kindred::console
