#include "runtime/storage/sessions/backup.hpp"

#include <fmt/core.h>

#include <array>
#include <stdexcept>

#include "models/core/errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/text.hpp"
#include "runtime/platform/durable_file.hpp"
#include "runtime/storage/journal/journal_format.hpp"
#include "runtime/storage/sessions/amendments.hpp"
#include "runtime/storage/sessions/declines.hpp"
#include "runtime/storage/sessions/erasures.hpp"
#include "runtime/storage/sessions/session_folder.hpp"

namespace kindred {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view backups_file_name = "backups.txt";
constexpr std::array session_results{session_trials_name, session_report_name, session_labels_name};

BackupFolders remembered_backups(const fs::path& study_folder) {
  BackupFolders places;
  if (!fs::exists(study_folder / backups_file_name)) return places;
  for (const std::string& line : split(read_file(study_folder / backups_file_name), '\n')) {
    if (!line.empty()) places.insert(line);
  }
  return places;
}

void remember_backups(const fs::path& study_folder, const BackupFolders& places) {
  const FolderLock one_writer(study_folder);
  BackupFolders all = remembered_backups(study_folder);
  const std::size_t before = all.size();
  for (const fs::path& place : places) {
    if (!place.empty()) all.insert(whole_path(place));
  }
  if (all.size() == before) return;
  std::string lines;
  for (const fs::path& place : all) lines += place.string() + '\n';
  save_verified(study_folder / backups_file_name, lines);
}

// Empty if the journal cannot say.
fs::path backup_as_begun(const fs::path& session_folder) {
  try {
    const std::string text = read_file(session_folder / journal_file_name);
    return parse_journal(text.substr(0, text.find('\n')), "").header.backup;
  } catch (const InputError&) {
    return {};
  }
}

// A copy gets its name only once verified, and a journal only grows, so a copy of the same size is up to date.
void copy_journal(const fs::path& journal, const fs::path& copy) {
  if (fs::exists(copy) && fs::file_size(copy) == fs::file_size(journal)) return;
  const std::string bytes = read_file(journal);
  if (fs::exists(copy) && !bytes.starts_with(read_file(copy))) {
    throw std::runtime_error("the journal there holds something that this one does not, so both are left as they are");
  }
  save_verified(copy, bytes);
}

// Takes what a visit on another PC has added to the copy, with the table and the report that go with it.
void catch_up(const fs::path& session, const fs::path& target) {
  const fs::path journal = session / journal_file_name;
  const fs::path copy = target / journal_file_name;
  if (!fs::exists(copy) || fs::file_size(copy) <= fs::file_size(journal)) return;
  const std::unique_ptr<AppendFile> file = open_for_append(journal);
  const std::string own = read_file(journal);
  const std::string copied = read_file(copy);
  if (!file || !copied.starts_with(own) || visit_count(parse_journal(own, journal.string()).header.schedule) == 1)
    return;
  for (const std::string_view name : session_results) {
    fs::remove(session / name);
    if (fs::exists(target / name)) save_verified(session / name, read_file(target / name));
  }
  file->append(std::string_view(copied).substr(own.size()));
  file->sync();
}

// These files can be made again at the same size.
void copy_session_results(const fs::path& session, const fs::path& target) {
  for (const std::string_view name : session_results) {
    if (!fs::exists(session / name)) continue;
    const bool up_to_date = fs::exists(target / name) &&
                            fs::file_size(target / name) == fs::file_size(session / name) &&
                            fs::last_write_time(target / name) >= fs::last_write_time(session / name);
    if (!up_to_date) save_verified(target / name, read_file(session / name));
  }
}

// Trouble with the journal must not hold up an exclusion, nor the other way round.
void copy_session(const fs::path& session, const fs::path& target) {
  const FolderLock one_copier(session);
  create_private_folders(target);
  std::exception_ptr trouble;
  try {
    share_amendments(session, target);
  } catch (const std::exception&) {
    trouble = std::current_exception();
  }
  catch_up(session, target);
  copy_journal(session / journal_file_name, target / journal_file_name);
  if (is_own_claim(session, target) && !is_being_written(session / journal_file_name)) release_claim(session, target);
  if (trouble) std::rethrow_exception(trouble);
  copy_session_results(session, target);
}

// Making a missing folder would hide an unplugged drive, and put the copy on the disk that it is meant to outlive.
fs::path folder_for_copies(const fs::path& study_folder, const fs::path& place) {
  if (!fs::is_directory(place)) throw std::runtime_error("there is no such folder; connect its drive, or make it");
  fs::path target = place / study_folder.filename();
  if (std::error_code absent; fs::equivalent(target, study_folder, absent)) {
    throw std::runtime_error("it is the data folder itself; name a folder on another drive");
  }
  if (!fs::exists(target) && remembered_backups(study_folder).contains(whole_path(place))) {
    throw std::runtime_error(
        fmt::format("this study's copies are not there; connect its drive or, on a new drive, make the folder {}",
                    target.string()));
  }
  create_private_folders(target);
  remember_backups(study_folder, {place});
  remember_backups(target, remembered_backups(study_folder));
  return target;
}

void back_up_to(const fs::path& study_folder, const fs::path& place, std::vector<std::string>& failures) {
  const fs::path target = folder_for_copies(study_folder, place);
  Erasures erasures = erasures_in(study_folder);
  erasures.read(target);
  for (const fs::path& folder : {study_folder, target}) erasures.carry_out(folder);
  copy_declines(study_folder, target);
  for (const fs::directory_entry& entry : fs::directory_iterator(study_folder)) {
    try {
      const fs::path journal = entry.path() / journal_file_name;
      if (!fs::exists(journal) || origin_of_folder(entry) == Origin::simulated || erasures.covers(journal)) continue;
      copy_session(entry, target / entry.path().filename());
    } catch (const std::exception& error) {
      failures.push_back(fmt::format("{} is NOT backed up to {}: {}.", entry.path().filename().string(), place.string(),
                                     error.what()));
    }
  }
}

}  // namespace

std::vector<std::string> back_up(const fs::path& study_folder, const BackupFolders& places) {
  std::vector<std::string> failures;
  for (const fs::path& place : places) {
    try {
      if (!place.empty()) back_up_to(study_folder, place, failures);
    } catch (const std::exception& error) {
      failures.push_back(fmt::format("Sessions are NOT backed up to {}: {}.", place.string(), error.what()));
    }
  }
  try {
    erase_from_backups(study_folder);  // those still out of reach were named when the session was erased
  } catch (const std::exception& error) {
    failures.push_back(fmt::format("Erased sessions could not be looked for in the backups: {}.", error.what()));
  }
  return failures;
}

bool is_own_claim(const fs::path& session_folder, const fs::path& copy) {
  return fs::exists(session_folder / sitting_file_name) && fs::exists(copy / sitting_file_name) &&
         read_file(session_folder / sitting_file_name) == read_file(copy / sitting_file_name);
}

void release_claim(const fs::path& session_folder, const fs::path& copy) {
  try {
    if (is_own_claim(session_folder, copy) &&
        fs::file_size(copy / journal_file_name) == fs::file_size(session_folder / journal_file_name)) {
      fs::remove(copy / sitting_file_name);
    }
  } catch (const std::runtime_error&) {
    return;  // the next backup tries again
  }
}

fs::path config_backup(const fs::path& config, const fs::path& session_folder) {
  try {
    return study_backup(Json::read(config), config.parent_path());
  } catch (const InputError&) {
    return backup_as_begun(session_folder);
  }
}

void remember_every_backup(const fs::path& study_folder, BackupFolders places) {
  for (const fs::directory_entry& entry : fs::directory_iterator(study_folder)) {
    if (entry.is_directory() && origin_of_folder(entry) != Origin::simulated) places.insert(backup_as_begun(entry));
  }
  remember_backups(study_folder, places);
}

std::vector<std::string> erase_from_backups(const fs::path& study_folder) {
  const Erasures erasures = erasures_in(study_folder);
  std::vector<std::string> out_of_reach;
  if (erasures.empty()) return out_of_reach;
  for (const fs::path& place : remembered_backups(study_folder)) {
    try {
      // An empty mount point is a folder too, so only the study's own shows that the drive is there.
      const fs::path copies = place / study_folder.filename();
      if (!fs::is_directory(copies)) throw std::runtime_error("this study's folder is not there");
      erasures.carry_out(copies);
    } catch (const std::exception& error) {
      out_of_reach.push_back(fmt::format(
          "The backup {} could not be reached ({}), and may still hold a copy. Once it is back, that is erased when "
          "you next run this study or open its Sessions page.",
          place.string(), error.what()));
    }
  }
  return out_of_reach;
}

}  // namespace kindred
