#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/storage/durable_file.hpp"
#include "runtime/storage/journal_format.hpp"

namespace kindred {

// Begins the session ID of every simulated session, so that a folder's name says what it holds.
inline constexpr std::string_view simulated_session_prefix = "simulated-";

struct NewJournal {
  std::filesystem::path path;
  std::unique_ptr<AppendFile> file;
};

// DATA/<study>, held against other processes for as long as this object lives, so that no two can claim one ID.
// A folder that cannot be written to is an InputError.
class StudyFolder {
 public:
  StudyFolder(const std::filesystem::path& data, std::string_view study);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::size_t real_sessions() const { return real_sessions_; }
  // The folder of the session with this ID, in any letter case.
  [[nodiscard]] std::optional<std::filesystem::path> session_of(std::string_view participant) const;
  // Throws InputError, with the remedy, if there is one.
  void require_unused(std::string_view participant) const;

  // Makes the session's folder and its journal, with the header and any `records` already synced.
  NewJournal create_journal(const SessionHeader& header, std::string_view records = {});

 private:
  void list(const std::filesystem::path& session_folder);

  std::filesystem::path path_;
  std::optional<FolderLock> lock_;
  std::multimap<std::string, std::filesystem::path> sessions_;  // by the ID part of the folder's name, made comparable
  std::size_t real_sessions_ = 0;
};

}  // namespace kindred
