#include "runtime/storage/sessions/erasures.hpp"

#include <vector>

#include "runtime/common/files.hpp"
#include "runtime/platform/durable_file.hpp"
#include "runtime/storage/sessions/session_folder.hpp"

namespace kindred {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view marks_folder_name = "erased";

// A checksum, because a session's ID says when the person came.
std::string mark_of(const fs::path& journal) { return checksum(session_identity(journal)).substr(0, 32) + ".txt"; }

}  // namespace

void Erasures::read(const fs::path& study_folder) {
  if (!fs::is_directory(study_folder / marks_folder_name)) return;
  for (const fs::directory_entry& entry : fs::directory_iterator(study_folder / marks_folder_name)) {
    if (entry.path().extension() == ".txt") marks_.insert(entry.path().filename().string());
  }
}

void Erasures::gather(const fs::path& folder) {
  if (!fs::is_directory(folder)) return;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.path().filename() == marks_folder_name) read(entry.path().parent_path());
  }
}

bool Erasures::covers(const fs::path& journal) const { return !empty() && marks_.contains(mark_of(journal)); }

void Erasures::add(const fs::path& journal) { marks_.insert(mark_of(journal)); }

void Erasures::carry_out(const fs::path& study_folder) const {
  if (empty()) return;
  create_private_folders(study_folder / marks_folder_name);
  for (const std::string& mark : marks_) {
    const fs::path file = study_folder / marks_folder_name / mark;
    if (!fs::exists(file)) save_verified(file, "Keep this file. By its name, Kindred knows an erased session.\n");
  }
  for (const fs::path& folder : std::vector<fs::path>(fs::directory_iterator(study_folder), {})) {
    const fs::path journal = folder / journal_file_name;
    if (!fs::is_directory(folder) || !covers(journal)) continue;
    if (!fs::exists(journal) || !is_being_written(journal)) fs::remove_all(folder);
  }
}

Erasures erasures_in(const fs::path& study_folder) {
  Erasures erasures;
  erasures.read(study_folder);
  return erasures;
}

}  // namespace kindred
