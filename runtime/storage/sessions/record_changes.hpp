#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runtime/storage/sessions/amendments.hpp"
#include "runtime/storage/sessions/backup.hpp"

// The experimenter's changes to a session's record, checked and carried through to the backups.
namespace kindred {

// Saves the amendment and backs it up. Returns a sentence for each backup that failed. Throws InputError for a missing
// text, an ID that is unfit or taken, or a drop-out who has finished or is at work.
std::vector<std::string> amend_session(const std::filesystem::path& session_folder, Amendment::Kind kind,
                                       const std::string& text, const BackupFolders& backups = {});

// For someone who withdraws consent: deletes the session for good, from the data folder, from `backups` and from every
// other backup that the study has had, and leaves a dated line without their ID in the study's folder. Returns a
// sentence for each backup that is out of reach. Throws InputError while the session is running.
std::vector<std::string> erase_session(const std::filesystem::path& session_folder, const BackupFolders& backups);

}  // namespace kindred
