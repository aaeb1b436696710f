#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

namespace kindred {

// A folder of what is slow to make, which threads and processes may share. No fault of the disk is an error here: an
// entry that is damaged, or could not be written, is simply not found.
class DiskCache {
 public:
  // Beyond about `most_bytes`, the entries that have gone unused the longest are removed.
  DiskCache(std::filesystem::path folder, std::uintmax_t most_bytes);

  // A key must name all that its entry depends on, besides Kindred's version.
  [[nodiscard]] std::optional<std::string> find(std::string_view key) const;
  void keep(std::string_view key, std::string_view bytes);
  // Quick, as it does not see whether the entry is sound.
  [[nodiscard]] bool has(std::string_view key) const;

 private:
  [[nodiscard]] std::filesystem::path file_for(std::string_view key) const;
  void make_room(std::uintmax_t wanted);

  std::filesystem::path folder_;
  std::uintmax_t most_bytes_;
  std::mutex mutex_;
  std::uintmax_t room_ = 0;  // for more entries, before the folder must be looked through again
};

}  // namespace kindred
