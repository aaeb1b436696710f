#include "runtime/storage/amendments.hpp"

#include <fmt/core.h>

#include <set>

#include "models/core/errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/text.hpp"
#include "runtime/storage/data_folder.hpp"
#include "runtime/storage/lab_session.hpp"
#include "runtime/storage/names.hpp"
#include "runtime/storage/study_folder.hpp"

namespace kindred {
namespace fs = std::filesystem;
namespace {

const std::vector<std::string> amendment_kinds{"note", "exclude", "include", "correct-id"};

// Rewritten whole, so that a power cut cannot leave half a line.
void add_line(const fs::path& file, const std::string& line) {
  try {
    save_verified(file, (fs::exists(file) ? read_file(file) : "") + line + '\n');
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("{}: cannot be written ({}). Use the account that ran the session.", file.string(),
                                 error.code().message()));
  }
}

fs::path without_trailing_slash(const fs::path& folder) { return fs::absolute(folder / "").parent_path(); }

}  // namespace

std::vector<Amendment> read_amendments(const fs::path& session_folder) {
  const fs::path file = session_folder / amendments_file_name;
  std::vector<Amendment> amendments;
  if (std::error_code unreadable; !fs::exists(file, unreadable)) return amendments;
  for (std::size_t number = 0; const std::string& line : split(read_file(file), '\n')) {
    ++number;
    if (line.empty()) continue;
    const Json json = Json::parse(line, file.string(), number);
    amendments.push_back({static_cast<Amendment::Kind>(json.at("kind").one_of(amendment_kinds)), json.at("text").text(),
                          json.at("date").text()});
  }
  return amendments;
}

void amend_session(const fs::path& session_folder, Amendment::Kind kind, const std::string& text) {
  const fs::path folder = without_trailing_slash(session_folder);
  const StudyFolder study(folder.parent_path().parent_path(), folder.parent_path().filename().string());
  const std::string value = kind == Amendment::Kind::correct_id ? checked_participant_id(text) : trimmed(text);
  if (value.empty()) throw InputError(kind == Amendment::Kind::note ? "Type the note." : "Give a reason.");
  if (kind == Amendment::Kind::correct_id) {
    if (const auto owner = study.session_of(value); owner && !fs::equivalent(*owner, folder)) {
      throw InputError(
          fmt::format("The ID \"{}\" belongs to the session in {}. Correct that one first, or choose another.", value,
                      owner->string()));
    }
  }
  add_line(
      folder / amendments_file_name,
      Json::object({{"kind", amendment_kinds[static_cast<std::size_t>(kind)]}, {"text", value}, {"date", utc_date()}})
          .compact());
}

std::string amended_id(std::span<const Amendment> amendments, const std::string& original) {
  std::string id = original;
  for (const Amendment& amendment : amendments) {
    if (amendment.kind == Amendment::Kind::correct_id) id = amendment.text;
  }
  return id;
}

std::string standing_exclusion(std::span<const Amendment> amendments) {
  std::string reason;
  for (const Amendment& amendment : amendments) {
    if (amendment.kind == Amendment::Kind::exclude) reason = amendment.text;
    if (amendment.kind == Amendment::Kind::include) reason.clear();
  }
  return reason;
}

std::vector<std::string> erase_session(const fs::path& session_folder, const fs::path& pc_backup) {
  const fs::path folder = without_trailing_slash(session_folder);
  const fs::path study = folder.parent_path();
  const fs::path journal = folder / journal_file_name;
  const FolderLock nobody_resumes(study);
  const std::string text = read_file(journal);  // so that only a session's folder can be erased
  if (is_being_written(journal)) throw InputError("This session is running. Stop it before erasing it.");

  std::vector<std::string> left_to_do;
  std::set<fs::path> places{pc_backup};
  try {
    places.insert(parse_journal(text, journal.string()).header.backup);
  } catch (const InputError&) {
    left_to_do.emplace_back(
        "The journal was damaged, so its backup folder is unknown. Delete any copy there yourself.");
  }
  places.erase("");
  for (const fs::path& place : places) {
    const fs::path copy = place / study.filename() / folder.filename();
    std::error_code failure;
    if (fs::is_directory(place, failure)) fs::remove_all(copy, failure);
    if (failure || !fs::is_directory(place, failure)) {
      left_to_do.push_back(fmt::format("The backup {} could not be reached. Delete it yourself.", copy.string()));
    }
  }
  fs::remove_all(folder);
  add_line(study / "erased.txt", fmt::format("{}: a session was erased.", utc_date()));
  left_to_do.emplace_back(
      "Exports and analyses that were made earlier still hold this person. Delete them, and make them again.");
  return left_to_do;
}

}  // namespace kindred
