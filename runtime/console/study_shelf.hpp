#pragma once

#include <filesystem>
#include <string>
#include <vector>

// Where the console finds studies.
namespace kindred::console {

// What the console remembers from one day to the next.
struct Preferences {
  std::filesystem::path data;
  std::vector<std::filesystem::path> recent;  // the latest first

  // Keeps these values if there is no such file.
  void load(const std::filesystem::path& file);
  void save(const std::filesystem::path& file) const;
  void note_opened(const std::filesystem::path& study);
};

struct FolderListing {
  std::filesystem::path path;
  std::vector<std::filesystem::path> folders;
  std::vector<std::filesystem::path> studies;
  std::vector<std::filesystem::path> files;  // the studies too
};
FolderListing list_folder(const std::filesystem::path& folder);

}  // namespace kindred::console
