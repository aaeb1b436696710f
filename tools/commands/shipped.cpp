#include "tools/commands/shipped.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/core/errors.hpp"
#include "runtime/common/file_errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/text.hpp"

namespace kindred::commands {
namespace fs = std::filesystem;
namespace {

fs::path shipped_file(const Shipped& kind, const std::string& typed, std::string_view problem) {
  const std::vector<std::string> names = kind.names();
  for (const std::string& name : names) {
    if (ascii_lower(typed) == name || ascii_lower(typed) == name + kind.extension)
      return kind.folder / (name + kind.extension);
  }
  throw InputError(
      fmt::format("{}: {} Kindred comes with these {}: {}.", typed, problem, kind.plural, fmt::join(names, ", ")));
}

}  // namespace

std::vector<std::string> Shipped::names() const {
  std::vector<std::string> found;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const fs::path stem = entry.path().stem();
    // A second extension marks the schema.
    if (entry.path().extension() == extension && !stem.has_extension()) found.push_back(stem.string());
  }
  std::ranges::sort(found);
  return found;
}

fs::path Shipped::file(const std::string& name) const { return shipped_file(*this, name, "the name is not known."); }

fs::path Shipped::find(const fs::path& typed) const {
  if (typed.has_parent_path()) return typed;
  for (const fs::path& here : {typed, fs::path(typed) += extension}) {
    // A folder, such as one of results, often has its study's name.
    if (fs::exists(visible_status(here)) && !fs::is_directory(here)) return here;
  }
  fs::path found = shipped_file(*this, typed.string(), "there is no such file in this folder. Give its path.");
  fmt::print(stderr, "Using the {} that comes with Kindred.\n", found.filename().string());
  return found;
}

Shipped shipped_studies() { return {"studies", resource_folder() / "configs", ".json"}; }
Shipped shipped_maps() { return {"maps", resource_folder() / "configs" / "maps", ".json"}; }
Shipped manual_pages() { return {"pages", resource_folder() / "docs", ".md"}; }

}  // namespace kindred::commands
