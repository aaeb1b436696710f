#include "runtime/storage/sessions/record_changes.hpp"

#include <fmt/core.h>

#include "models/core/errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/names.hpp"
#include "runtime/common/text.hpp"
#include "runtime/storage/sessions/erasures.hpp"
#include "runtime/storage/sessions/study_folder.hpp"

namespace kindred {
namespace fs = std::filesystem;
namespace {

std::string unclaimed_id(const StudyFolder& study, const fs::path& session_folder, const std::string& typed) {
  std::string id = checked_participant_id(typed);
  if (const auto owner = study.session_of(id); owner && !fs::equivalent(*owner, session_folder)) {
    throw InputError(fmt::format(
        "The ID \"{}\" belongs to the session in {}. Correct that one first, or choose another.", id, owner->string()));
  }
  return id;
}

void require_stopped_early(const fs::path& journal) {
  if (is_being_written(journal)) throw InputError("This session is running. Stop it first.");
  if (read_journal(journal).finished()) {
    throw InputError("This session is finished, so it keeps its place. To leave it out of the results, exclude it.");
  }
}

void check_and_amend(const fs::path& folder, Amendment::Kind kind, const std::string& typed) {
  const StudyFolder study(folder.parent_path().parent_path(), folder.parent_path().filename().string());
  const std::string text = kind == Amendment::Kind::correct_id ? unclaimed_id(study, folder, typed) : trimmed(typed);
  if (kind == Amendment::Kind::drop_out) {
    require_stopped_early(folder / journal_file_name);
  } else if (text.empty() && kind != Amendment::Kind::come_back) {
    throw InputError(kind == Amendment::Kind::note ? "Type the note." : "Give a reason.");
  }
  add_amendment(folder, kind, text);
}

// The mark comes before the deleting, so that the next backup finishes what a power cut interrupts.
void erase_from_data_folder(const fs::path& folder) {
  const fs::path study = folder.parent_path();
  const FolderLock nobody_resumes(study);
  if (is_being_written(folder / journal_file_name))
    throw InputError("This session is running. Stop it before erasing it.");
  Erasures erasures;
  // A simulated session is nobody's, and its seed makes it again.
  if (origin_of_folder(folder) != Origin::simulated) erasures.add(folder / journal_file_name);
  erasures.carry_out(study);
  fs::remove_all(folder);
  const fs::path log = study / "erased.txt";
  save_verified(log, fmt::format("{}{}: a session was erased.\n", fs::exists(log) ? read_file(log) : "", utc_date()));
}

}  // namespace

std::vector<std::string> amend_session(const fs::path& session_folder, Amendment::Kind kind, const std::string& text,
                                       const BackupFolders& backups) {
  const fs::path folder = whole_path(session_folder);
  check_and_amend(folder, kind, text);
  return back_up(folder.parent_path(), backups);
}

std::vector<std::string> erase_session(const fs::path& session_folder, const BackupFolders& backups) {
  const fs::path folder = whole_path(session_folder);
  if (!fs::exists(folder / journal_file_name)) {
    throw InputError(fmt::format("{}: holds no journal, so it is not a session's folder.", folder.string()));
  }
  const bool backed_up = origin_of_folder(folder) != Origin::simulated;
  if (backed_up) remember_every_backup(folder.parent_path(), backups);
  erase_from_data_folder(folder);
  return backed_up ? erase_from_backups(folder.parent_path()) : std::vector<std::string>();
}

}  // namespace kindred
