#include "runtime/console/console.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/core/errors.hpp"
#include "runtime/app/session_ending.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/names.hpp"
#include "runtime/common/text.hpp"
#include "runtime/console/preview.hpp"
#include "runtime/design/config/pc_profile.hpp"
#include "runtime/display/checks/prototype_pictures.hpp"
#include "runtime/platform/desktop.hpp"
#include "runtime/platform/durable_file.hpp"
#include "runtime/report/plans/plan_report.hpp"
#include "runtime/storage/sessions/data_folder.hpp"
#include "runtime/storage/sessions/record_changes.hpp"
#include "runtime/storage/sessions/study_folder.hpp"

namespace kindred::console {
namespace fs = std::filesystem;
namespace {

fs::file_time_type time_saved(const fs::path& file) {
  std::error_code absent;
  return fs::last_write_time(file, absent);
}

BackupFolders backups_now(const fs::path& config, const ListedSession& session) {
  return {config_backup(config, session.folder), load_pc_profile().backup_folder};
}

// A study with a mistake keeps its name if it can, so that its sessions stay within reach.
ChosenStudy checked_study(const fs::path& file) {
  ChosenStudy chosen{.file = file, .saved = time_saved(file)};
  try {
    chosen.name = study_name(Json::read(file));
    CheckedStudy checked = check_study({file});
    chosen.summary = checked.summary;
    chosen.cautions = checked.cautions;
    chosen.study = std::make_shared<const Study>(std::move(checked.study));
  } catch (const InputError& error) {
    chosen.problem = error.what();
  }
  return chosen;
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
    } else {
      ++(session.status == ListedSession::Status::finished ? count.finished : count.unfinished);
    }
  }
  return counts;
}

// Null if none did, as when the start was refused or cancelled.
const ListedSession* session_that_grew(const std::vector<ListedSession>& before,
                                       const std::vector<ListedSession>& after) {
  const auto grown = std::ranges::find_if(after, [&](const ListedSession& session) {
    const auto earlier = std::ranges::find(before, session.folder, &ListedSession::folder);
    return session.status != ListedSession::Status::running &&
           (earlier == before.end() || earlier->journal_size != session.journal_size);
  });
  return grown == after.end() ? nullptr : &*grown;
}

void save_all_labels(const StudyResult& study, const std::vector<ListedSession>& sessions) {
  std::map<std::string, const ParticipantResult*> by_id;
  for (const ParticipantResult& result : study.participants) by_id[result.participant.id] = &result;
  for (const ListedSession& session : sessions) {
    const ParticipantResult* const result = by_id[session.id];
    if (result != nullptr && result->participant.origin == session.origin && result->participant.finished &&
        session.origin != Origin::pilot) {  // pilots can share an ID
      save_labels(*result, session.folder);
    }
  }
}

// A task has one bar for all its stages.
Observer one_bar(const Progress& progress) {
  return {[progress](const std::string&) { return progress; }};
}

}  // namespace

void Message::add(const Remark& remark) {
  failure = failure || remark.kind == Remark::Kind::error;
  if (remark.kind != Remark::Kind::aside) lines.push_back(remark.labelled());
}

Console::Console(fs::path home, fs::path preferences_file, SessionRunner runner)
    : home_(std::move(home)),
      preferences_file_(std::move(preferences_file)),
      runner_(std::move(runner)),
      state_{.preferences = {home_ / "kindred-data"}} {
  try {
    state_.shipped = list_folder(resource_folder() / "configs");
    state_.preferences.load(preferences_file_);
  } catch (const std::exception& error) {
    state_.message = {true, {error.what()}};
  }
  begin("Opening", [this](const Progress&) -> Task::Finish {
    return [this, listing = list_folder(home_)] { state_.browsed = listing; };
  });
}

fs::path Console::study_folder() const { return state_.preferences.data / state_.chosen.name; }
fs::path Console::results_folder() const { return home_ / "kindred-results" / state_.chosen.name; }

// People type "~/data", and the console has no working folder that they know of.
fs::path Console::typed_path(const fs::path& path) const {
  const std::string typed = trimmed(path.string());
  if (typed.empty()) throw InputError("Type a path first.");
  return home_ / (typed.starts_with("~/") ? typed.substr(2) : typed);
}

void Console::begin(std::string title, const Task::Work& work) {
  if (!task_) task_ = std::make_unique<Task>(std::move(title), work);
}

// For what the user asks for, which replaces the last message.
void Console::act(std::string title, const Task::Work& work) {
  if (!task_) state_.message = {};
  begin(std::move(title), work);
}

void Console::follow_study_file() {
  if (state_.chosen.file.empty() || time_saved(state_.chosen.file) == state_.chosen.saved) return;
  begin("Reading the changed study", [this, file = state_.chosen.file](const Progress&) -> Task::Finish {
    return [this, fresh = checked_study(file)] {
      const ChosenStudy before = std::exchange(state_.chosen, fresh);
      ChosenStudy& chosen = state_.chosen;
      if (chosen.name.empty()) chosen.name = before.name;
      chosen.report = before.report;
      if (chosen.name == before.name) {
        chosen.sessions = before.sessions;
        chosen.last_run = before.last_run;
        chosen.next_id = before.next_id;
      }
      const Page page = state_.page;
      const bool needs_study = page == Page::preview || page == Page::run || page == Page::planner;
      go_to(needs_study && !chosen.study ? Page::overview : page);
    };
  });
}

bool Console::update() {
  if (!task_) follow_study_file();
  if (!task_ || !task_->done()) return false;
  const std::unique_ptr<Task> ended = std::move(task_);
  in_session_ = false;
  try {
    ended->finish();
  } catch (const Task::Cancelled&) {
    state_.message = {false, {ended->title() + ": cancelled."}};
  } catch (const std::exception& error) {
    state_.message = {true, {error.what()}};
  }
  if (page_waits_) go_to(state_.page);
  return true;
}

void Console::cancel() {
  if (task_ && !in_session_) task_->cancel();
}

void Console::go_to(Page page) {
  state_.page = page;
  page_waits_ = task_ != nullptr;
  if (page == Page::run || page == Page::sessions) refresh_sessions();
  if (page == Page::preview && !state_.chosen.preview) preview(0);
}

Task::Finish Console::choose(const fs::path& file, Preferences preferences) {
  ChosenStudy chosen = checked_study(fs::weakly_canonical(file));
  if (fs::exists(file)) preferences.note_opened(chosen.file);
  Message message;
  try {
    preferences.save(preferences_file_);
  } catch (const std::exception& error) {
    message = {true, {fmt::format("The list of recent studies could not be saved. {}", error.what())}};
  }
  return [=, this] {
    state_.chosen = chosen;
    state_.preferences = preferences;
    state_.message = message;
    state_.page = Page::overview;
  };
}

Task::Finish Console::showing(report::Document document, Message message) {
  return [this, shown = std::make_shared<const report::Document>(std::move(document)), message = std::move(message)] {
    state_.chosen.report = shown;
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

void Console::open(const fs::path& path) {
  act("Opening", [this, path, preferences = state_.preferences](const Progress&) -> Task::Finish {
    const fs::path target = typed_path(path);
    if (!fs::is_directory(target)) return choose(target, preferences);
    return [this, listing = list_folder(target)] { state_.browsed = listing; };
  });
}

void Console::create_study(const fs::path& shipped, const std::string& name) {
  act("Copying the study",
      [this, shipped, name = trimmed(name), folder = state_.browsed.path,
       preferences = state_.preferences](const Progress&) -> Task::Finish {
        if (!name.empty() && !find_journals(preferences.data / safe_folder_name(name)).empty()) {
          throw InputError(fmt::format("A study named \"{}\" already has sessions. Choose another name.", name));
        }
        const Task::Finish chosen = choose(kindred::create_study({shipped, folder, name}), preferences);
        return [this, chosen, listing = list_folder(folder)] {
          chosen();
          state_.browsed = listing;
        };
      });
}

void Console::use_data_folder(const fs::path& folder) {
  act("Saving", [this, folder, before = state_.preferences](const Progress&) -> Task::Finish {
    const Preferences preferences{typed_path(folder), before.recent};
    preferences.save(preferences_file_);
    return [this, preferences] {
      state_.preferences = preferences;
      state_.chosen.sessions.clear();
      state_.message = {false, {fmt::format("Sessions are now kept in {}.", preferences.data.string())}};
    };
  });
}

void Console::show_data_folder() {
  act("Opening", [this, folder = state_.preferences.data](const Progress&) -> Task::Finish {
    create_private_folders(folder);
    return [this, folder] {
      if (!show_on_desktop(folder)) state_.message = {true, {folder.string() + " could not be shown."}};
    };
  });
}

void Console::preview(std::size_t cell) {
  if (!state_.chosen.study) return;
  begin("Drawing the preview", [this, cell, study = state_.chosen.study](const Progress& progress) -> Task::Finish {
    auto painted = std::make_shared<const Preview>(paint_preview(*study, study->cells.at(cell), progress));
    return [this, cell, painted] {
      state_.chosen.preview = painted;
      state_.chosen.previewed_cell = cell;
    };
  });
}

void Console::run_session(RunRequest request) {
  if (task_) return;
  request.config = state_.chosen.file;
  request.data = state_.preferences.data;
  act("A session is running",
      [this, request, folder = study_folder(),
       known = state_.chosen.sessions](const Progress& progress) -> Task::Finish {
        const std::vector<ListedSession> before = list_sessions(folder, known, progress);
        Message message;
        for (const Remark& remark : runner_(request, progress)) message.add(remark);
        return [this, message, before, after = list_sessions(folder, before, progress)] {
          const ListedSession* const ran = session_that_grew(before, after);
          state_.message = message;
          state_.chosen.sessions = after;
          if (ran != nullptr) state_.chosen.last_run = ran->folder;
          if (ran != nullptr && ran->status == ListedSession::Status::unfinished) {
            state_.message.lines.push_back(
                fmt::format(R"({} is unfinished, with {} saved. To go on, press "Resume the session".)", ran->id,
                            counted(ran->trials, "trial")));
          }
          go_to(ran != nullptr || !message.failure ? Page::sessions : state_.page);
        };
      });
  in_session_ = true;
}

void Console::check_timing(bool photodiode) {
  if (task_) return;
  act("The timing check is running",
      [this, request = TimingRequest{state_.preferences.data, photodiode}](const Progress& progress) -> Task::Finish {
        Message message;
        for (const Remark& remark : check_timing_in_child(request, progress)) message.add(remark);
        return [this, message] {
          state_.timing = message.failure ? std::vector<std::string>() : message.lines;
          if (message.failure) state_.message = message;
        };
      });
  in_session_ = true;
}

void Console::refresh_sessions() {
  if (state_.chosen.name.empty()) return;
  begin("Reading the sessions",
        [this, folder = study_folder(), known = state_.chosen.sessions](const Progress& progress) -> Task::Finish {
          erase_from_backups(folder);  // in case one has come back
          const std::string prefix = load_pc_profile().id_prefix;
          return [this, sessions = list_sessions(folder, known, progress),
                  next_id = StudyFolder(folder.parent_path(), folder.filename().string()).next_free_id(prefix)] {
            state_.chosen.sessions = sessions;
            state_.chosen.next_id = next_id;
            state_.chosen.counts = count_conditions(state_.chosen);
          };
        });
}

void Console::open_report(const ListedSession& session) {
  act("Making the report", [this, folder = session.folder, config = state_.chosen.file](const Progress& progress) {
    const Dataset data = read_journals(std::array{folder / journal_file_name}, config);
    const Findings findings = find_all(data, {}, progress, draw_prototypes);
    if (findings.learning && data.participants.at(0).finished)
      save_labels(findings.learning->participants.at(0), folder);
    return showing(session_report(findings, data.participants.at(0)), {false, data.notices});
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

void Console::analyse(const fs::path& out, const std::string& version) {
  act("Analysing the study", [=, this, folder = study_folder(), config = state_.chosen.file,
                              known = state_.chosen.sessions](const Progress& progress) {
    const fs::path target = typed_path(out);
    const std::vector<ListedSession> sessions = list_sessions(folder, known, [&](double) { progress(0); });
    if (sessions.empty()) throw InputError("This study has no sessions yet.");
    const auto [findings, settings] = analyze_study({{folder}, target, config, trimmed(version)}, one_bar(progress));
    if (findings.learning) save_all_labels(*findings.learning, sessions);
    return showing(whole_study_report(findings),
                   {false, {"The tables and reports are in " + target.string(), settings}});
  });
}

void Console::export_data(const fs::path& out, ExportChoices choices) {
  act("Exporting", [=, this, folder = study_folder(), config = state_.chosen.file](const Progress& progress) {
    Message message;
    const Observer observer{one_bar(progress).stage, [&](const Remark& remark) { message.add(remark); }};
    const std::string written = export_study({folder, typed_path(out), config, choices}, observer);
    message.lines.insert(message.lines.begin(), written);
    return [this, message] { state_.message = message; };
  });
}

void Console::plan(const fs::path& out, Role phase, std::optional<std::size_t> people) {
  act("Simulating participants", [=, this, file = state_.chosen.file](const Progress& progress) {
    const fs::path target = typed_path(out);
    const Plan result = plan_study({file, target, phase, people}, one_bar(progress));
    return showing(report::plan_report(result), {false, {"The tables and the report are in " + target.string()}});
  });
}

}  // namespace kindred::console
