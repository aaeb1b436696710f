#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

// What the experimenter adds to a session's record afterwards. The journal itself is never changed.
namespace kindred {

inline constexpr std::string_view amendments_file_name = "amendments.jsonl";

struct Amendment {
  enum class Kind { note, exclude, include, correct_id };  // `include` lifts an earlier `exclude`
  Kind kind = Kind::note;
  std::string text;  // the note, the reason or the new ID
  std::string date;
};

// In the order in which they were made. A damaged line is an InputError, since it could be an exclusion.
std::vector<Amendment> read_amendments(const std::filesystem::path& session_folder);
// Dates it and syncs it. Throws InputError for an empty text, or an ID that is unfit or taken.
void amend_session(const std::filesystem::path& session_folder, Amendment::Kind kind, const std::string& text);

std::string amended_id(std::span<const Amendment> amendments, const std::string& original);
// The reason for an exclusion that still stands; otherwise empty.
std::string standing_exclusion(std::span<const Amendment> amendments);

// For someone who withdraws consent: deletes the session for good, from the data folder and from the backup folders
// that its config and `pc_backup` name, and leaves a dated line without their ID in the study's folder. Returns what
// the experimenter must still see to, such as a backup that could not be reached. Throws InputError while it is
// running.
std::vector<std::string> erase_session(const std::filesystem::path& session_folder,
                                       const std::filesystem::path& pc_backup);

}  // namespace kindred
