#include "runtime/console/study_shelf.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/core/errors.hpp"
#include "runtime/common/file_errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/json.hpp"
#include "runtime/common/text.hpp"
#include "runtime/common/names.hpp"
#include "runtime/storage/export/output_folder.hpp"

namespace kindred::console {
namespace fs = std::filesystem;
namespace {
constexpr std::string_view schema_name = "kindred.schema.json";
constexpr std::size_t most_recent = 6;
}  // namespace

void Preferences::load(const fs::path& file) {
  if (!fs::exists(file)) return;
  const Json json = Json::read(file);
  data = json.at("data").text();
  for (const std::string& study : json.at("recent").texts()) recent.emplace_back(study);
}

void Preferences::save(const fs::path& file) const {
  const std::vector<std::string> studies(recent.begin(), recent.end());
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
    if (name.starts_with('.') || name == schema_name) continue;
    if (fs::is_directory(visible_status(entry.path()))) {
      listing.folders.push_back(listing.path / name);
    } else if (ascii_lower(name).ends_with(".json")) {
      listing.studies.push_back(listing.path / name);
    }
  }
  if (error) throw InputError(fmt::format("{}: cannot be opened ({}).", folder.string(), error.message()));
  std::ranges::sort(listing.folders);
  std::ranges::sort(listing.studies);
  return listing;
}

fs::path copy_study(const fs::path& shipped, const fs::path& folder, const std::string& name) {
  if (name.empty() || safe_folder_name(name) != name) {
    throw InputError("Give the new study a name of letters, digits, hyphens and underscores.");
  }
  const auto entry = [](const std::string& value) { return "\"name\": " + Json(value).compact(); };
  std::string config = read_file(shipped);
  const std::string old_entry = entry(Json::read(shipped).at("name").text());
  config.replace(config.find(old_entry), old_entry.size(), entry(name));

  fs::path file = folder / (name + ".json");
  if (!folder.empty() && !fs::is_directory(folder))
    throw InputError(fmt::format("{}: cannot be made, as there is no such folder. Make it first.", file.string()));
  if (!write_if_absent(file, config))
    throw InputError(
        fmt::format("{}: cannot be made, as it exists already. Choose another name or folder.", file.string()));
  write_if_absent(folder / schema_name, read_file(shipped.parent_path() / schema_name));
  return file;
}

}  // namespace kindred::console
