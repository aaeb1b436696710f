#include "runtime/storage/study_folder.hpp"

#include <fmt/core.h>

#include <ranges>
#include <system_error>

#include "models/core/errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/storage/data_folder.hpp"
#include "runtime/storage/names.hpp"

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
    const fs::path journal = session_folder / journal_file_name;
    const std::string owner = parse_journal(read_file(journal), journal.string()).header.participant;
    return comparable_name(owner) == comparable_name(participant);
  } catch (const InputError&) {
    return true;
  }
}

}  // namespace

StudyFolder::StudyFolder(const fs::path& data, std::string_view study) : path_(data / study) {
  try {
    create_private_folders(path_);
    lock_.emplace(path_);
    for (const fs::directory_entry& entry : fs::directory_iterator(path_)) list(entry.path());
  } catch (const std::system_error& error) {
    refuse_folder(path_, error);
  }
}

void StudyFolder::list(const fs::path& session_folder) {
  const std::string name = session_folder.filename().string();
  const std::size_t divide = name.rfind('_');
  std::error_code unreadable;  // another account's session, which counts
  if (divide == std::string::npos || !(fs::exists(session_folder / journal_file_name, unreadable) || unreadable))
    return;
  sessions_.emplace(comparable_name(name.substr(0, divide)), session_folder);
  if (!name.substr(divide + 1).starts_with(simulated_session_prefix)) ++real_sessions_;
}

std::optional<fs::path> StudyFolder::session_of(std::string_view participant) const {
  const auto [first, last] = sessions_.equal_range(comparable_name(safe_folder_name(participant)));
  for (const auto& [name, folder] : std::ranges::subrange(first, last)) {
    if (may_belong_to(folder, participant)) return folder;
  }
  return std::nullopt;
}

void StudyFolder::require_unused(std::string_view participant) const {
  if (const std::optional<fs::path> earlier = session_of(participant)) {
    throw InputError(fmt::format(
        "Participant \"{}\" already has a session in {} (letter case does not count). Use another ID; or, if that "
        "session was a false start, move its folder out of the data folder first.",
        participant, earlier->string()));
  }
}

NewJournal StudyFolder::create_journal(const SessionHeader& header, std::string_view records) {
  require_unused(header.participant);
  const fs::path folder = path_ / fmt::format("{}_{}", safe_folder_name(header.participant), header.session);
  NewJournal journal{folder / journal_file_name};
  try {
    create_private_folders(folder);
    journal.file = create_private_file(journal.path);
    journal.file->append(journal_line(header).append(records));
    journal.file->sync();
  } catch (const std::system_error& error) {
    // A session that never began must not use up its ID.
    std::error_code ignored;
    if (journal.file) fs::remove(journal.path, ignored);
    fs::remove(folder, ignored);
    refuse_folder(path_, error);
  }
  list(folder);
  return journal;
}

}  // namespace kindred
