#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/platform/durable_file.hpp"
#include "runtime/storage/journal/journal_format.hpp"
#include "runtime/storage/sessions/erasures.hpp"
#include "runtime/storage/sessions/session_folder.hpp"

namespace kindred {

// Whose a session is, by its folder's name or a corrected ID, as folder_key gives it. It reads no journal.
std::string owner_key(const std::filesystem::path& session_folder);
// IDs such as "a/b" and "A:b" share one.
std::string folder_key(std::string_view participant);
// Whether the session is this participant's, after any correction.
bool belongs_to(const std::filesystem::path& session_folder, const SessionHeader& header, std::string_view participant);

struct NewJournal {
  std::filesystem::path path;
  std::unique_ptr<AppendFile> file;
};

// DATA/<study>, held against other processes for as long as this object lives, so that no two can claim one ID or one
// place. A folder that cannot be written to is an InputError.
class StudyFolder {
 public:
  StudyFolder(const std::filesystem::path& data, std::string_view study);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  // Throws InputError unless a whole session's data can be written now, as a journal is.
  void require_room() const;

  // The folder of the session with this ID, in any letter case. Pilots have no claim to an ID.
  [[nodiscard]] std::optional<std::filesystem::path> session_of(std::string_view participant) const;
  [[nodiscard]] std::optional<std::filesystem::path> latest_pilot_of(std::string_view participant) const;
  [[nodiscard]] std::vector<std::filesystem::path> real_journals() const;
  // The PC's prefix, or "P", and the first number that no session has: P001.
  [[nodiscard]] std::string next_free_id(std::string_view prefix) const;
  // Throws InputError, with the remedy, if a session has this ID.
  void require_unused(std::string_view participant, std::string_view prefix) const;

  // Makes the session's folder and its journal, with the header and any `records` already synced.
  NewJournal create_journal(const SessionHeader& header, std::string_view records = {});

 private:
  using Folders = std::multimap<std::string, std::filesystem::path>;  // by the ID part of the name, made comparable

  void list(const std::filesystem::path& session_folder);
  static std::optional<std::filesystem::path> latest_among(const Folders& folders, std::string_view participant);

  std::filesystem::path path_;
  std::optional<FolderLock> lock_;
  Erasures erasures_;
  Folders sessions_;
  Folders pilots_;
};

}  // namespace kindred
