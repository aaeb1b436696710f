#include "runtime/console/console.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/core/errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/names.hpp"
#include "runtime/common/text.hpp"
#include "runtime/console/preview.hpp"
#include "runtime/platform/desktop.hpp"
#include "runtime/platform/durable_file.hpp"
#include "runtime/storage/sessions/data_folder.hpp"

namespace kindred::console {
namespace fs = std::filesystem;
namespace {

fs::file_time_type time_saved(const fs::path& file) {
  std::error_code absent;
  return fs::last_write_time(file, absent);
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
fs::path Console::results_folder(const std::string& name) const { return home_ / "kindred-results" / name; }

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
  if (!task_ && state_.imported.is_stale) try_map();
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
  if (page == Page::imports && state_.imported.folder.empty()) open_for_import(state_.browsed.path);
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

}  // namespace kindred::console
