#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "models/core/progress.hpp"
#include "runtime/common/disk_cache.hpp"
#include "runtime/drawing/sdl.hpp"
#include "runtime/drawing/stimulus_file.hpp"

namespace kindred {

// Fits picture files to sizes. It keeps what it has made in memory, as a trial cannot wait for a file to be decoded,
// and what it has made of large ones on disk too. The pixels are the same wherever they come from.
class PictureStore {
 public:
  // `most_bytes` is for memory, and for each of two folders within `folder`.
  PictureStore(const std::filesystem::path& folder, std::size_t most_bytes);

  // JPEG, PNG or SVG as RGBA32 pixels, as large as fits. Throws InputError, naming the file, if it cannot be drawn
  // rightly.
  Surface fitted(const StimulusFile& file, SDL_Point room);
  // Fits the large bitmaps among any files into squares of this side, on several cores. `progress` is told on the
  // calling thread, and only if one of them is new at this size.
  void read_ahead(const std::vector<StimulusFile>& files, int side, const Progress& progress);

 private:
  Surface fitted_bitmap(const StimulusFile& file, SDL_Point room);
  [[nodiscard]] bool remembers(const std::string& key);
  Surface recall(const std::string& key);
  void remember(const std::string& key, const SDL_Surface& picture);

  struct Remembered {
    Surface picture;
    std::uint64_t last_use = 0;
  };

  DiskCache fitted_;
  DiskCache reduced_;  // apart, or these would crowd out the fitted ones, which are small and serve every day
  std::size_t most_bytes_;
  std::mutex mutex_;  // for the rest
  std::map<std::string, Remembered> memory_;
  std::size_t bytes_ = 0;
  std::uint64_t uses_ = 0;
};

// The program's own, in the user's cache folder.
PictureStore& picture_store();
inline Surface fitted_picture(const StimulusFile& file, SDL_Point room) { return picture_store().fitted(file, room); }

}  // namespace kindred
