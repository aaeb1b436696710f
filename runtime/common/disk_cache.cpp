#include "runtime/common/disk_cache.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <stdexcept>
#include <tuple>
#include <utility>
#include <vector>

#include "runtime/common/files.hpp"
#include "runtime/common/version.hpp"
#include "runtime/platform/durable_file.hpp"

namespace kindred {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t seal_size = 64;

// It ends an entry, and fits only those bytes under that name.
std::string seal_of(const fs::path& file, std::string_view bytes) {
  return checksum(file.filename().string() + checksum(bytes));
}

}  // namespace

DiskCache::DiskCache(fs::path folder, std::uintmax_t most_bytes)
    : folder_(std::move(folder)), most_bytes_(most_bytes) {}

fs::path DiskCache::file_for(std::string_view key) const {
  return folder_ / checksum(fmt::format("{} {}", program_version(), key));
}

bool DiskCache::has(std::string_view key) const {
  std::error_code unreadable;
  return fs::is_regular_file(file_for(key), unreadable);
}

std::optional<std::string> DiskCache::find(std::string_view key) const try {
  if (!has(key)) return std::nullopt;
  const fs::path file = file_for(key);
  std::string bytes = read_file(file);
  const std::size_t size = bytes.size() - std::min(bytes.size(), seal_size);
  if (bytes.substr(size) != seal_of(file, std::string_view(bytes).substr(0, size))) return std::nullopt;
  bytes.resize(size);
  std::error_code read_only;
  fs::last_write_time(file, fs::file_time_type::clock::now(), read_only);
  return bytes;
} catch (const std::runtime_error&) {
  return std::nullopt;
}

void DiskCache::keep(std::string_view key, std::string_view bytes) try {
  const std::uintmax_t size = bytes.size() + seal_size;
  create_private_folders(folder_);
  // The last of a disk's room is left for sessions.
  if (size > most_bytes_ || fs::space(folder_).available < most_bytes_) return;
  make_room(size);
  const fs::path file = file_for(key);
  std::string entry;
  entry.reserve(size);
  replace_file(file, entry.append(bytes).append(seal_of(file, bytes)));
} catch (const std::runtime_error&) {
  return;
}

void DiskCache::make_room(std::uintmax_t wanted) {
  const std::scoped_lock lock(mutex_);
  if (room_ < wanted) {
    // Only a little at a time, as other processes may be adding to the folder too.
    const std::uintmax_t room = std::max(wanted, most_bytes_ / 16);
    std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> entries;
    std::error_code gone;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
      const std::uintmax_t size = entry.file_size(gone);
      if (!gone) entries.emplace_back(entry.last_write_time(gone), size, entry.path());
    }
    std::ranges::sort(entries, std::greater());
    std::uintmax_t total = room;
    for (const auto& [used, size, file] : entries) {
      total += size;
      if (total > most_bytes_) fs::remove(file, gone);
    }
    room_ = room;
  }
  room_ -= wanted;
}

}  // namespace kindred
