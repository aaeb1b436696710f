#include "runtime/console/study_shelf.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/core/errors.hpp"
#include "runtime/app/use_cases/use_cases.hpp"
#include "runtime/common/file_errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/json.hpp"
#include "runtime/common/text.hpp"

namespace kindred::console {
namespace fs = std::filesystem;
namespace {
constexpr std::size_t most_recent = 6;
}  // namespace

void Preferences::load(const fs::path& file) {
  if (!fs::exists(file)) return;
  const Json json = Json::read(file);
  data = json.at("data").text();
  for (const std::string& study : json.at("recent").texts()) recent.emplace_back(study);
}

void Preferences::save(const fs::path& file) const {
  std::vector<std::string> studies(recent.size());
  std::ranges::transform(recent, studies.begin(), [](const fs::path& study) { return study.string(); });
  replace_file(file, Json::object({{"data", data.string()}, {"recent", studies}}).indented());
}

void Preferences::note_opened(const fs::path& study) {
  std::erase(recent, study);
  recent.insert(recent.begin(), study);
  recent.resize(std::min(recent.size(), most_recent));
}

FolderListing list_folder(const fs::path& folder) {
  std::error_code error;
  FolderListing listing{fs::weakly_canonical(folder, error)};
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with('.') || name == schema_file_name) continue;
    if (fs::is_directory(visible_status(entry.path()))) {
      listing.folders.push_back(listing.path / name);
      continue;
    }
    listing.files.push_back(listing.path / name);
    if (ascii_lower(name).ends_with(".json")) listing.studies.push_back(listing.path / name);
  }
  if (error) throw InputError(fmt::format("{}: cannot be opened ({}).", folder.string(), error.message()));
  std::ranges::sort(listing.folders);
  std::ranges::sort(listing.studies);
  return listing;
}

}  // namespace kindred::console
