#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/app/mailbox.hpp"
#include "runtime/app/use_cases/use_cases.hpp"
#include "runtime/console/builder/study_draft.hpp"
#include "runtime/console/import_state.hpp"
#include "runtime/console/study_shelf.hpp"
#include "runtime/console/task.hpp"
#include "runtime/storage/sessions/live_session.hpp"
#include "runtime/storage/sessions/session_list.hpp"

namespace kindred::console {

struct Preview;
struct StudyCard;

enum class Page {
  studies,
  overview,
  build,
  preview,
  run,
  sessions,
  analyse,
  exports,
  planner,
  report,
  timing,
  imports
};

struct Message {
  bool failure = false;
  std::vector<std::string> lines;
  std::filesystem::path folder;  // that the work has filled

  void add(const Remark& remark);
};

// Real people only.
struct ConditionCount {
  std::size_t finished = 0;    // and not excluded
  std::size_t unfinished = 0;  // and still holding a place
  std::size_t dropped_out = 0;
  std::size_t excluded = 0;
  std::size_t waiting = 0;  // between two visits
};

// What the backups hold of a study with several visits, from this PC and others.
struct LabSessions {
  std::vector<ListedSession> sessions;
  std::vector<std::string> failures;
};

// All that is known of the chosen study.
struct ChosenStudy {
  std::filesystem::path file;
  std::filesystem::file_time_type saved;  // when the file that was read had last been changed
  std::string name;                       // empty if not even that can be read
  std::shared_ptr<const Study> study;     // none if it has a problem
  std::string problem;
  std::vector<SummarySection> summary;
  std::vector<std::string> cautions;
  std::shared_ptr<const Preview> preview;  // the last that could be drawn
  bool preview_is_current = false;
  bool is_under_way = false;  // real people have taken it
  std::size_t previewed_cell = 0;
  std::vector<ListedSession> sessions;
  std::filesystem::path last_run;  // the folder of the session that this console ran last
  std::map<std::string, ConditionCount> counts;
  std::size_t declined = 0;
  LabSessions lab;
  std::vector<ListedSession> awaited;  // for a visit, on any PC
  std::string next_id;
  std::shared_ptr<const report::Document> report;
  std::filesystem::path report_page;  // where it is saved for a browser
};

struct ConsoleState {
  Page page = Page::studies;
  Preferences preferences;
  FolderListing shipped;
  std::vector<std::shared_ptr<const StudyCard>> gallery;  // of those, as far as they have been drawn
  FolderListing browsed;
  ChosenStudy chosen;
  std::optional<StudyDraft> draft;  // none for a shipped study, or a file that is not JSON
  std::optional<LiveSession> live;
  std::vector<std::string> verdict;  // of the running session, while its report is being made
  ImportState imported;
  std::vector<std::string> timing;  // what the last timing check said
  Message message;
};

// A task has one bar for all its stages.
inline Observer one_bar(const Progress& progress) {
  return {[progress](const std::string&) { return progress; }};
}

using SessionRunner = std::function<void(const RunRequest&, const Observer&)>;

// What the console knows and does, without any drawing. Every action returns at once: its work is a Task, one at a
// time, whose outcome update() puts in the state. An action is ignored while the console is busy.
class Console {
 public:
  // `home` is where browsing starts, and holds the default folders for data and results.
  Console(std::filesystem::path home, std::filesystem::path preferences_file, SessionRunner runner);

  [[nodiscard]] const ConsoleState& state() const { return state_; }
  [[nodiscard]] const Task* task() const { return task_.get(); }
  // Drawing the preview does not count, for it gives way to whatever the user asks for.
  [[nodiscard]] bool is_busy() const { return task_ && !in_preview_; }
  [[nodiscard]] bool in_session() const { return in_session_; }
  [[nodiscard]] std::filesystem::path results_folder(const std::string& name) const;
  // True if there is news to draw. While there is none, it reads the study again if its file has been saved.
  bool update();
  void cancel();
  void go_to(Page page);
  // For a console that stays in view while a session runs.
  void follow_sessions(bool follows) { follows_sessions_ = follows; }
  [[nodiscard]] bool has_work() const {
    return (task_ && !in_session_) || chore_ || (state_.draft && !state_.draft->is_saved());
  }
  void show_outside(const std::filesystem::path& page_or_folder);
  void dismiss_message() { state_.message = {}; }

  // Browses a folder, or chooses a study's file.
  void open(const std::filesystem::path& path);
  void create_study(const std::filesystem::path& shipped, const std::string& name);
  void use_data_folder(const std::filesystem::path& folder);
  void show_data_folder();
  void preview(std::size_t cell);

  // These take effect at once. The file is saved, checked and drawn when typing rests.
  void edit(const StudyDraft::Change& change, const JsonPath& typed_into = {});
  void undo();
  void redo();
  void save_edits();

  // The study and the data folder are filled in.
  void run_session(RunRequest request);

  void refresh_sessions();
  void open_report(const ListedSession& session);
  void amend(const ListedSession& session, Amendment::Kind kind, const std::string& text);
  // `confirmation` must be the participant's ID.
  void erase(const ListedSession& session, const std::string& confirmation);

  void analyse(const std::filesystem::path& out, const std::string& version, const SettingTexts& changes = {});
  void export_data(const std::filesystem::path& out, ExportChoices choices);
  void plan(PlanRequest request);  // for the chosen study
  // Like a session, it has a window and a process of its own.
  void check_timing(bool photodiode);

  // Browses a folder for tables, or chooses a file, with those like it in its folder.
  void open_for_import(const std::filesystem::path& path);
  // Looks at the files again, and proposes a map unless one was saved for their columns and is not to be ignored.
  void survey(SurveyRequest request, bool afresh = false);
  // With no path, it stops using one.
  void use_item_table(const std::filesystem::path& path);
  // These take effect at once, and what they make of the files follows.
  void choose_meanings(MapChoices choices);
  // Saves the map, for the next files with these columns too.
  void analyse_import(const std::filesystem::path& out, const SettingTexts& settings);

 private:
  void try_map();
  [[nodiscard]] std::filesystem::path maps_folder() const { return results_folder("maps"); }
  void begin(std::string title, const Task::Work& work);
  void act(std::string title, const Task::Work& work);
  void follow_study_file();
  void read_study_again();
  void open_draft();
  void begin_chore();
  bool finish_chore();
  Task::Finish choose(const std::filesystem::path& file, Preferences preferences, const Progress& progress);
  Task::Finish showing(report::Document document, std::filesystem::path page, Message message);
  Task::Finish changed_sessions(Message message);
  [[nodiscard]] std::filesystem::path study_folder() const;
  [[nodiscard]] std::filesystem::path typed_path(const std::filesystem::path& path) const;

  std::filesystem::path home_;
  std::filesystem::path preferences_file_;
  SessionRunner runner_;
  ConsoleState state_;
  bool in_session_ = false;
  bool in_preview_ = false;
  bool page_waits_ = false;  // it was opened during a task, so what it shows is still to be read
  bool follows_sessions_ = false;
  std::filesystem::file_time_type session_began_;
  std::chrono::steady_clock::time_point next_look_;
  Mailbox<std::vector<std::string>> verdict_;
  // Last, so that they end before the rest goes. A chore is brief work that nobody asked for, and keeps nothing
  // waiting.
  std::unique_ptr<Task> chore_;
  std::unique_ptr<Task> task_;
};

}  // namespace kindred::console
