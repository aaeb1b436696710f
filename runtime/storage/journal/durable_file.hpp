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

// Makes the bytes appear under this name whole or not at all, and only once they have been synced and read back.
// Only this account can read the file.
void save_verified(const std::filesystem::path& file, std::string_view bytes);

// Makes the folder and any missing parents, each for this account only. Folders that exist are left as they are.
void create_private_folders(const std::filesystem::path& folder);

class Descriptor {
 public:
  Descriptor(const std::filesystem::path& path, int flags);
  ~Descriptor();
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  [[nodiscard]] int number() const { return number_; }

 private:
  int number_;
};

// Waits until no other process holds the folder, then holds it for as long as this object lives.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);

 private:
  Descriptor folder_;
};

}  // namespace kindred
