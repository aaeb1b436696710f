// The part of Console that chooses, creates, edits and draws a study.
#include <fmt/core.h>

#include "models/core/errors.hpp"
#include "runtime/common/names.hpp"
#include "runtime/common/text.hpp"
#include "runtime/console/console.hpp"
#include "runtime/console/preview.hpp"
#include "runtime/storage/sessions/data_folder.hpp"

namespace kindred::console {
namespace fs = std::filesystem;
namespace {

fs::file_time_type time_saved(const fs::path& file) {
  std::error_code absent;
  return fs::last_write_time(file, absent);
}

// A study with a mistake keeps its name if it can, so that its sessions stay within reach.
ChosenStudy checked_study(const fs::path& file, const Progress& progress) {
  ChosenStudy chosen{.file = file, .saved = time_saved(file)};
  try {
    chosen.name = study_name(Json::read(file));
    CheckedStudy checked = check_study({file}, {[&](const std::string&) { return progress; }});
    chosen.summary = checked.summary;
    chosen.cautions = checked.cautions;
    chosen.study = std::make_shared<const Study>(std::move(checked.study));
  } catch (const std::runtime_error& error) {
    chosen.problem = error.what();
  } catch (const Task::Cancelled&) {
    chosen.problem = "Its check was cancelled. Open the study again to go on with it.";
  }
  return chosen;
}

}  // namespace

void Console::open_draft() {
  const fs::path& file = state_.chosen.file;
  try {
    if (state_.draft) {
      state_.draft->reload();
    } else if (file.parent_path() != fs::weakly_canonical(state_.shipped.path)) {
      state_.draft.emplace(file);
    }
  } catch (const std::runtime_error&) {
    state_.draft.reset();  // the study's problem says why
  }
}

void Console::follow_study_file() {
  if (!state_.chosen.file.empty() && time_saved(state_.chosen.file) != state_.chosen.saved) read_study_again();
}

void Console::read_study_again() {
  begin("Checking the study", [this, file = state_.chosen.file](const Progress& progress) -> Task::Finish {
    return [this, fresh = checked_study(file, progress)] {
      const ChosenStudy before = std::exchange(state_.chosen, fresh);
      ChosenStudy& chosen = state_.chosen;
      if (chosen.name.empty()) chosen.name = before.name;
      std::tie(chosen.report, chosen.report_page, chosen.preview) =
          std::tie(before.report, before.report_page, before.preview);
      if (!chosen.study || before.previewed_cell < chosen.study->cells.size())
        chosen.previewed_cell = before.previewed_cell;
      if (chosen.name == before.name) {
        chosen.sessions = before.sessions;
        chosen.last_run = before.last_run;
        chosen.next_id = before.next_id;
      }
      open_draft();
      const Page page = state_.page;
      const bool needs_study = page == Page::preview || page == Page::run || page == Page::planner;
      go_to(needs_study && !chosen.study ? Page::overview : page);
    };
  });
}

void Console::edit(const StudyDraft::Change& change, const JsonPath& typed_into) {
  try {
    if (state_.draft) state_.draft->change(change, typed_into);
  } catch (const InputError& error) {
    state_.message = {true, {error.what()}};
  }
}

void Console::undo() {
  if (state_.draft) state_.draft->undo();
}

void Console::redo() {
  if (state_.draft) state_.draft->redo();
}

void Console::save_edits() {
  if (!state_.draft || state_.draft->is_saved()) return;
  try {
    if (!state_.draft->save())
      state_.message = {true,
                        {"Another editor has just saved this study, so its version is shown. Undo brings yours back."}};
    state_.chosen.saved = {};  // a file's time may be too coarse to show it
  } catch (const std::exception& error) {
    state_.message = {true, {fmt::format("The last change was not saved. {}", error.what())}};
    state_.draft.reset();
    open_draft();
  }
}

Task::Finish Console::choose(const fs::path& file, Preferences preferences, const Progress& progress) {
  ChosenStudy chosen = checked_study(fs::weakly_canonical(file), progress);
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
    state_.draft.reset();
    open_draft();
    go_to(Page::overview);
  };
}

void Console::open(const fs::path& path) {
  act("Opening", [this, path, preferences = state_.preferences](const Progress& progress) -> Task::Finish {
    const fs::path target = typed_path(path);
    if (!fs::is_directory(target)) return choose(target, preferences, progress);
    return [this, listing = list_folder(target)] { state_.browsed = listing; };
  });
}

void Console::create_study(const fs::path& shipped, const std::string& name) {
  act("Copying the study",
      [this, shipped, name = trimmed(name), folder = state_.browsed.path,
       preferences = state_.preferences](const Progress& progress) -> Task::Finish {
        if (!name.empty() && !find_journals(preferences.data / safe_folder_name(name)).empty()) {
          throw InputError(fmt::format("A study named \"{}\" already has sessions. Choose another name.", name));
        }
        const Task::Finish chosen = choose(kindred::create_study({shipped, folder, name}), preferences, progress);
        return [this, chosen, listing = list_folder(folder)] {
          chosen();
          state_.browsed = listing;
          go_to(Page::build);
        };
      });
}

void Console::preview(std::size_t cell) {
  if (task_ || !state_.chosen.study) return;
  in_preview_ = true;
  begin("Drawing the preview", [this, cell, study = state_.chosen.study](const Progress& progress) -> Task::Finish {
    auto painted = std::make_shared<const Preview>(paint_preview(*study, study->cells.at(cell), progress));
    return [this, cell, painted] {
      state_.chosen.preview = painted;
      state_.chosen.preview_is_current = true;
      state_.chosen.previewed_cell = cell;
    };
  });
}

}  // namespace kindred::console
