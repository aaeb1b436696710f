#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

// The operating system's part in keeping data. Every failure is a std::system_error that names the path.
namespace kindred {

class AppendFile {
 public:
  virtual ~AppendFile() = default;
  virtual void append(std::string_view bytes) = 0;
  // Returns when everything appended would survive a power cut.
  virtual void sync() = 0;
};

// Only one AppendFile is open on a file at a time, among all processes. Gives nullptr while there is another.
std::unique_ptr<AppendFile> open_for_append(const std::filesystem::path& file);
bool is_being_written(const std::filesystem::path& file);

// Makes or replaces a file that only this account can read, and syncs it. The next read of it comes from the disk.
void write_to_disk(const std::filesystem::path& file, std::string_view bytes);
// Replaces any file at `to`. Returns when the new name would survive a power cut.
void rename_on_disk(const std::filesystem::path& from, const std::filesystem::path& to);

// Makes the folder and any missing parents, each for this account only. Folders that exist are left as they are.
void create_private_folders(const std::filesystem::path& folder);

// Waits until no other process holds the folder, then holds it for as long as this object lives.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);

 private:
  std::shared_ptr<const void> held_;
};

}  // namespace kindred
