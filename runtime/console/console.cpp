#include "runtime/console/console.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/core/errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/text.hpp"
#include "runtime/console/preview.hpp"
#include "runtime/platform/desktop.hpp"
#include "runtime/platform/durable_file.hpp"

namespace kindred::console {
namespace fs = std::filesystem;

namespace {

bool has_real_session(const fs::path& study_folder) {
  std::error_code absent;
  return std::ranges::any_of(fs::directory_iterator(study_folder, absent), [&](const fs::directory_entry& entry) {
    return origin_of_folder(entry.path()) == Origin::real && fs::exists(entry.path() / journal_file_name, absent);
  });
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
    // The two that the manual starts from come first.
    std::vector<fs::path>& studies = state_.shipped.studies;
    std::ranges::stable_partition(
        studies, [](const fs::path& file) { return file.stem() == "demo" || file.stem() == "which-strategy"; });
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
  if (task_) return;
  finish_chore();  // which may be drawing too
  task_ = std::make_unique<Task>(std::move(title), work);
}

// For what the user asks for, which replaces the last message.
void Console::act(std::string title, const Task::Work& work) {
  if (std::exchange(in_preview_, false)) {
    task_.reset();
    page_waits_ = true;
  }
  if (!task_) state_.message = {};
  save_edits();
  begin(std::move(title), work);
}

void Console::begin_chore() {
  constexpr std::chrono::seconds between_looks(2);
  const auto start = [this](const Task::Work& work) { chore_ = std::make_unique<Task>("", work); };
  if (!task_ && state_.page == Page::studies && state_.gallery.size() < state_.shipped.studies.size()) {
    const fs::path file = state_.shipped.studies[state_.gallery.size()];
    state_.gallery.push_back(std::make_shared<const StudyCard>(StudyCard{file}));
    start([this, file](const Progress&) -> Task::Finish {
      return [this, card = std::make_shared<const StudyCard>(paint_card(file))] { state_.gallery.back() = card; };
    });
  } else if (in_session_ && follows_sessions_ && std::chrono::steady_clock::now() > next_look_) {
    next_look_ = std::chrono::steady_clock::now() + between_looks;
    start([this, folder = study_folder(), since = session_began_](const Progress&) -> Task::Finish {
      return [this, live = live_session(folder, since)] { state_.live = live; };
    });
  }
}

bool Console::finish_chore() {
  if (!chore_) return false;
  try {
    std::exchange(chore_, nullptr)->finish();
  } catch (const std::runtime_error&) {
    return false;  // a card stays blank, or a journal that is only just begun is read the next time
  }
  return true;
}

bool Console::update() {
  if (!task_ && state_.draft && state_.draft->is_due()) save_edits();
  if (!task_) follow_study_file();
  if (!task_ && state_.imported.is_stale) try_map();
  const bool chore_ended = chore_ && chore_->done() && finish_chore();
  if (!chore_) begin_chore();
  const auto verdict = verdict_.take();
  if (verdict) state_.verdict = *verdict;
  if (!task_ || !task_->done()) return chore_ended || verdict;
  const std::unique_ptr<Task> ended = std::move(task_);
  in_session_ = in_preview_ = false;
  verdict_.take();  // in case it has only just come
  state_.verdict.clear();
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
  if (page != Page::build) save_edits();
  if (!task_) follow_study_file();
  page_waits_ = task_ != nullptr;
  if (page == Page::run || page == Page::sessions || page == Page::analyse) refresh_sessions();
  if (page == Page::imports && state_.imported.folder.empty()) open_for_import(state_.browsed.path);
  if (page == Page::build) state_.chosen.is_under_way = !state_.chosen.name.empty() && has_real_session(study_folder());
  const bool has_pictures = page == Page::overview || page == Page::build || page == Page::preview;
  if (has_pictures && !state_.chosen.preview_is_current) preview(state_.chosen.previewed_cell);
}

void Console::show_outside(const fs::path& page_or_folder) {
  if (!show_on_desktop(page_or_folder))
    state_.message = {true, {"This PC has no program that opens " + page_or_folder.string()}};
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
    return [this, folder] { show_outside(folder); };
  });
}

void Console::check_timing(bool photodiode) {
  if (task_) return;
  act("The timing check is running",
      [this, request = TimingRequest{state_.preferences.data, photodiode}](const Progress& progress) -> Task::Finish {
        Message message;
        check_timing_in_child(request, {one_bar(progress).stage, [&](const Remark& remark) { message.add(remark); }});
        return [this, message] {
          state_.timing = message.failure ? std::vector<std::string>() : message.lines;
          if (message.failure) state_.message = message;
        };
      });
  in_session_ = true;
}

}  // namespace kindred::console
