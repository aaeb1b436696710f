#include "runtime/storage/sessions/other_pcs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "models/core/errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/names.hpp"
#include "runtime/common/text.hpp"
#include "runtime/session/seeds.hpp"
#include "runtime/storage/sessions/study_folder.hpp"

namespace kindred {
namespace fs = std::filesystem;
namespace {

// Those of the backups that can be reached and have the session.
std::vector<fs::path> copies_of(const fs::path& session_folder, const BackupFolders& places) {
  std::vector<fs::path> copies;
  for (const fs::path& place : places) {
    const fs::path copy = place / session_folder.parent_path().filename() / session_folder.filename();
    std::error_code out_of_reach;
    if (!place.empty() && fs::is_directory(copy, out_of_reach) && !fs::equivalent(copy, session_folder, out_of_reach))
      copies.push_back(copy);
  }
  return copies;
}

bool has_visits_of(const fs::path& session_folder, const std::string& id) {
  if (origin_of_folder(session_folder) != Origin::real || !fs::exists(session_folder / journal_file_name)) return false;
  if (owner_key(session_folder) != folder_key(id)) return false;
  const SessionHeader header = read_journal(session_folder / journal_file_name).header;
  return visit_count(header.schedule) > 1 && belongs_to(session_folder, header, id);
}

std::optional<fs::path> fetch_session(const fs::path& copies, const fs::path& study_folder, const std::string& id) {
  if (!fs::is_directory(copies)) return std::nullopt;
  Erasures erasures = erasures_in(study_folder);
  erasures.read(copies);
  std::vector<fs::path> found;
  for (const fs::directory_entry& entry : fs::directory_iterator(copies)) {
    if (entry.is_directory() && has_visits_of(entry, id) && !erasures.covers(entry.path() / journal_file_name))
      found.push_back(entry.path());
  }
  if (found.empty()) return std::nullopt;
  if (found.size() > 1) {
    throw std::runtime_error(fmt::format("{} and {} have the same ID. Correct one, on the PC where it began",
                                         found[0].filename().string(), found[1].filename().string()));
  }
  fs::path folder = study_folder / found.front().filename();
  create_private_folders(folder);
  // The journal comes last, since it makes the folder a session.
  for (const std::string_view name : {amendments_file_name, journal_file_name}) {
    if (fs::exists(found.front() / name)) save_verified(folder / name, read_file(found.front() / name));
  }
  return folder;
}

std::optional<fs::path> fetch_from_any(const BackupFolders& places, const fs::path& study_folder, const std::string& id,
                                       std::vector<std::string>& doubts) {
  for (const fs::path& place : places) {
    try {
      if (place.empty()) continue;
      if (auto folder = fetch_session(place / study_folder.filename(), study_folder, id)) return folder;
    } catch (const std::exception& error) {
      doubts.push_back(fmt::format("No earlier visit could be taken from {}: {}.", place.string(), error.what()));
    }
  }
  return std::nullopt;
}

void note_other_claims(const fs::path& session_folder, const BackupFolders& places, std::vector<std::string>& doubts) {
  for (const fs::path& copy : copies_of(session_folder, places)) {
    if (!fs::exists(copy / sitting_file_name) || is_own_claim(session_folder, copy)) continue;
    const std::string claim = read_file(copy / sitting_file_name);
    doubts.push_back(fmt::format(
        "{} Its data have not reached the backup. Go on there, or first start any session of this study there.",
        claim.substr(0, claim.find('\n'))));
  }
}

}  // namespace

Arrival gather_earlier_visits(const SessionRequest& request, const fs::path& pc_backup) {
  Arrival arrival;
  std::string id;
  std::string study;
  std::optional<fs::path> folder;
  BackupFolders places{pc_backup};
  try {
    id = checked_participant_id(request.participant);
    study = study_name(Json::read(request.config));
    if (fs::is_directory(request.data / study)) folder = StudyFolder(request.data, study).session_of(id);
    if (folder && !has_visits_of(*folder, id)) return arrival;
    places.insert(config_backup(request.config, folder.value_or("")));
  } catch (const InputError&) {
    return arrival;
  }
  if (!folder) {
    folder = fetch_from_any(places, request.data / study, id, arrival.doubts);
    if (!folder) return arrival;
    arrival.fetched = true;
  }
  std::ranges::move(back_up(request.data / study, places), std::back_inserter(arrival.doubts));
  if (!fs::exists(*folder / journal_file_name)) return {};  // it had been erased on another PC
  note_other_claims(*folder, places, arrival.doubts);
  arrival.compared = true;
  arrival.between_visits = read_journal(*folder / journal_file_name).between_visits();
  return arrival;
}

void claim_sitting(const fs::path& session_folder, const BackupFolders& places, const std::string& id_prefix) {
  const std::string claim = fmt::format("A sitting began on another PC{} at {}.\n{:012x}\n",
                                        id_prefix.empty() ? "" : fmt::format(", with the ID prefix {},", id_prefix),
                                        utc_date(), fresh_seed());
  for (const fs::path& copy : copies_of(session_folder, places)) {
    try {
      for (const fs::path& folder : {session_folder, copy}) save_verified(folder / sitting_file_name, claim);
    } catch (const std::system_error&) {
      continue;  // a backup that fails must not stop a visit, and is reported when the visit ends
    }
  }
}

void release_sitting(const fs::path& session_folder, const BackupFolders& places) {
  for (const fs::path& copy : copies_of(session_folder, places)) release_claim(session_folder, copy);
}

}  // namespace kindred
