#include "runtime/storage/sessions/study_folder.hpp"

#include <fmt/core.h>

#include <ranges>
#include <system_error>

#include "models/core/errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/names.hpp"
#include "runtime/session/seeds.hpp"
#include "runtime/storage/sessions/amendments.hpp"

namespace kindred {
namespace fs = std::filesystem;
namespace {

[[noreturn]] void refuse_folder(const fs::path& folder, const std::system_error& error) {
  throw InputError(fmt::format(
      "{}: sessions cannot be saved here ({}). Give --data a folder that you can write to and that has room.",
      folder.string(), error.code().message()));
}

// "a/b" and "a:b" have folders that begin alike, so only the journal can say whose a session is.
bool may_belong_to(const fs::path& session_folder, std::string_view participant) {
  try {
    return belongs_to(session_folder, read_journal(session_folder / journal_file_name).header, participant);
  } catch (const InputError&) {
    return true;
  }
}

// Does to the file what a session does to its journal.
bool serves_as_journal(const fs::path& file) {
  try {
    const std::string expected = read_file(file) + '\n';
    const std::unique_ptr<AppendFile> writer = open_for_append(file);
    if (!writer) return false;
    writer->append("\n");
    writer->sync();
    return is_being_written(file) && read_file(file) == expected;
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace

std::string folder_key(std::string_view participant) { return comparable_name(safe_folder_name(participant)); }

std::string owner_key(const fs::path& session_folder) {
  const std::string corrected = amended_id(read_amendments(session_folder), "");
  const std::string name = session_folder.filename().string();
  return corrected.empty() ? comparable_name(name.substr(0, name.rfind('_'))) : folder_key(corrected);
}

bool belongs_to(const fs::path& session_folder, const SessionHeader& header, std::string_view participant) {
  return comparable_name(amended_id(read_amendments(session_folder), header.participant)) ==
         comparable_name(participant);
}

StudyFolder::StudyFolder(const fs::path& data, std::string_view study) : path_(data / study) {
  try {
    create_private_folders(path_);
    lock_.emplace(path_);
    erasures_.read(path_);
    for (const fs::directory_entry& entry : fs::directory_iterator(path_)) list(entry.path());
  } catch (const std::system_error& error) {
    refuse_folder(path_, error);
  }
}

void StudyFolder::list(const fs::path& session_folder) {
  if (session_folder.filename().string().find('_') == std::string::npos) return;
  std::error_code unreadable;  // another account's session, which counts
  if (!fs::exists(session_folder / journal_file_name, unreadable) && !unreadable) return;
  if (erasures_.covers(session_folder / journal_file_name)) return;
  Folders& folders = origin_of_folder(session_folder) == Origin::pilot ? pilots_ : sessions_;
  folders.emplace(owner_key(session_folder), session_folder);
}

// Writing is the only test that also meets quotas and network drives. Other PCs may be testing the same share.
void StudyFolder::require_room() const {
  constexpr std::size_t ample = 2 << 20;
  const fs::path probe = path_ / fmt::format(".room-{:x}", fresh_seed());
  try {
    save_verified(probe, std::string(ample, '.'));
    const bool usable = serves_as_journal(probe);
    fs::remove(probe);
    if (usable) return;
  } catch (const std::system_error& error) {
    refuse_folder(path_, error);
  }
  throw InputError(fmt::format(
      "{}: sessions cannot be saved here, because this drive cannot lock a file, add to it and read it meanwhile. Give "
      "--data a folder on this PC, and name this one as the backup.",
      path_.string()));
}

std::optional<fs::path> StudyFolder::latest_among(const Folders& folders, std::string_view participant) {
  const auto [first, last] = folders.equal_range(folder_key(participant));
  const auto session_id = [](const fs::path& folder) { return folder.string().substr(folder.string().rfind('_')); };
  std::optional<fs::path> latest;
  for (const auto& [name, folder] : std::ranges::subrange(first, last)) {
    if ((!latest || session_id(folder) > session_id(*latest)) && may_belong_to(folder, participant)) latest = folder;
  }
  return latest;
}

std::optional<fs::path> StudyFolder::session_of(std::string_view participant) const {
  return latest_among(sessions_, participant);
}

std::optional<fs::path> StudyFolder::latest_pilot_of(std::string_view participant) const {
  return latest_among(pilots_, participant);
}

std::vector<fs::path> StudyFolder::real_journals() const {
  std::vector<fs::path> journals;
  for (const auto& [name, folder] : sessions_) {
    if (origin_of_folder(folder) == Origin::real) journals.push_back(folder / journal_file_name);
  }
  return journals;
}

std::string StudyFolder::next_free_id(std::string_view prefix) const {
  for (std::size_t number = 1;; ++number) {
    std::string id = fmt::format("{}{:03}", prefix.empty() ? "P" : prefix, number);
    if (!sessions_.contains(folder_key(id))) return id;
  }
}

void StudyFolder::require_unused(std::string_view participant, std::string_view prefix) const {
  if (const std::optional<fs::path> earlier = session_of(participant)) {
    throw InputError(fmt::format(
        "Participant \"{}\" already has a session in {} (letter case does not count). Use another ID, such as {}; or "
        "add --resume to continue that session; or, if it was a false start, move its folder out of the data folder.",
        participant, earlier->string(), next_free_id(prefix)));
  }
}

NewJournal StudyFolder::create_journal(const SessionHeader& header, std::string_view records) {
  if (!header.pilot) require_unused(header.participant, header.id_prefix);
  const fs::path folder = path_ / fmt::format("{}_{}", safe_folder_name(header.participant), header.session);
  NewJournal journal{folder / journal_file_name};
  bool made = false;
  try {
    create_private_folders(folder);
    if (fs::exists(journal.path)) throw std::system_error(std::make_error_code(std::errc::file_exists));
    // Whole or not at all, so that a session that never began does not use up its ID.
    save_verified(journal.path, journal_line(header).append(records));
    made = true;
    journal.file = open_for_append(journal.path);
    if (!journal.file) throw std::system_error(std::make_error_code(std::errc::device_or_resource_busy));
  } catch (const std::system_error& error) {
    std::error_code not_empty;
    if (made) fs::remove(journal.path, not_empty);
    fs::remove(folder, not_empty);
    refuse_folder(path_, error);
  }
  list(folder);
  return journal;
}

}  // namespace kindred
