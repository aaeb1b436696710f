#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

// What the experimenter adds to a session's record afterwards. The journal itself is never changed.
namespace kindred {

struct Amendment {
  // `include` lifts an earlier `exclude`, and `come_back` an earlier `drop_out`.
  enum class Kind { note, exclude, include, correct_id, drop_out, come_back };
  Kind kind = Kind::note;
  std::string text;  // the note, the reason or the new ID
  std::string date;

  bool operator==(const Amendment&) const = default;
};

// In the order in which they were made. A damaged line is an InputError, since it could be an exclusion.
std::vector<Amendment> read_amendments(const std::filesystem::path& session_folder);
// Dates it and syncs it. A corrected ID deletes the table and the report beside the journal, which show the old one.
void add_amendment(const std::filesystem::path& session_folder, Amendment::Kind kind, const std::string& text);

// All that either copy of a session has, once. Each copy's order is kept, whatever its clock said, and dates decide
// the rest.
std::vector<Amendment> merged_amendments(std::vector<Amendment> one, std::vector<Amendment> other);
// Gives each of two copies of a session what the other has. The caller holds the FolderLock of the first.
void share_amendments(const std::filesystem::path& session_folder, const std::filesystem::path& copy);

std::string amended_id(std::span<const Amendment> amendments, const std::string& original);
// The reason for an exclusion that still stands; otherwise empty.
std::string standing_exclusion(std::span<const Amendment> amendments);
bool has_dropped_out(std::span<const Amendment> amendments);

}  // namespace kindred
