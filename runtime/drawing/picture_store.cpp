#include "runtime/drawing/picture_store.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <optional>
#include <set>
#include <thread>

#include "models/core/workers.hpp"
#include "runtime/drawing/bitmap_file.hpp"
#include "runtime/drawing/resizing.hpp"
#include "runtime/drawing/svg_picture.hpp"
#include "runtime/platform/system.hpp"

namespace kindred {
namespace {

constexpr std::int64_t least_large_area = 500 * 500;  // smaller pictures are decoded in a moment
constexpr unsigned most_decoding_threads = 8;         // each may need a hundred megabytes
// A photograph is decoded once, to a copy whose longer side is at least this. Most sizes can be made from that.
constexpr int least_reduced_side = 1280;
// Blocks are at most this share of a fitted pixel wide, so that the proper filter has the last word.
constexpr double widest_block = 2.0 / 3;

std::size_t bytes_in(const SDL_Surface& picture) { return sizeof(SDL_Color) * picture.w * picture.h; }

bool is_large_bitmap(const StimulusFile& file) {
  const SDL_Point size = is_svg(file.name) ? SDL_Point{} : bitmap_size(file.contents());
  return std::int64_t{size.x} * size.y >= least_large_area;
}

std::string key_for(const StimulusFile& file, SDL_Point room) {
  return fmt::format("{} {} {}x{}", file.checksum, is_svg(file.name) ? "drawing" : "bitmap", room.x, room.y);
}

// An entry is the width and the height, and then the pixels.
template <class Make>
Surface through_cache(DiskCache& cache, const std::string& key, const Make& make) {
  SDL_Point size{};
  if (const std::optional<std::string> entry = cache.find(key); entry && entry->size() > sizeof size) {
    std::memcpy(&size, entry->data(), sizeof size);
    if (entry->size() == sizeof size + sizeof(SDL_Color) * size.x * size.y)
      return surface_from(entry->data() + sizeof size, size.x, size.y);
  }
  Surface picture = make();
  size = {picture->w, picture->h};
  cache.keep(key, std::string(reinterpret_cast<const char*>(&size), sizeof size)
                      .append(static_cast<const char*>(picture->pixels), bytes_in(*picture)));
  return picture;
}

Surface fitted_drawing(const StimulusFile& file, SDL_Point room) {
  const SvgDrawing drawing = read_svg(file.contents(), file.path);
  const int side = std::max(room.x, room.y);
  Surface large = draw_svg(drawing, side);
  const double scale = std::min(static_cast<double>(room.x) / std::min(large->w, side),
                                static_cast<double>(room.y) / std::min(large->h, side));
  if (scale >= 1) return large;
  return draw_svg(drawing, std::max(1, static_cast<int>(side * scale)));
}

}  // namespace

PictureStore::PictureStore(const std::filesystem::path& folder, std::size_t most_bytes)
    : fitted_(folder / "fitted", most_bytes), reduced_(folder / "reduced", most_bytes), most_bytes_(most_bytes) {}

Surface PictureStore::fitted(const StimulusFile& file, SDL_Point room) {
  const std::string key = key_for(file, room);
  if (Surface known = recall(key)) return known;
  const auto make = [&] { return is_svg(file.name) ? fitted_drawing(file, room) : fitted_bitmap(file, room); };
  Surface picture = is_large_bitmap(file) ? through_cache(fitted_, key, make) : make();
  remember(key, *picture);
  return picture;
}

Surface PictureStore::fitted_bitmap(const StimulusFile& file, SDL_Point room) {
  const auto decoded = [&](int factor) { return read_bitmap(file.path, file.contents(), factor); };
  const SDL_Point whole = bitmap_size(file.contents());
  if (whole.x == 0 || whole.y == 0) return decoded(1);  // which says what is wrong with it
  const SDL_Point size = fitted_size(whole, room);
  const int longer = std::max(whole.x, whole.y);
  const int usual = longer / least_reduced_side;
  const int factor = std::min(usual, static_cast<int>(widest_block * longer / std::max(size.x, size.y)));
  const auto make = [&] { return decoded(factor); };
  Surface source = factor > 1 && factor == usual ? through_cache(reduced_, file.checksum, make) : make();
  return source->w == size.x && source->h == size.y ? std::move(source) : resized(*source, size);
}

void PictureStore::read_ahead(const std::vector<StimulusFile>& files, int side, const Progress& progress) {
  std::vector<const StimulusFile*> large;
  std::set<std::string> keys;
  bool any_new = false;
  for (const StimulusFile& file : files) {
    const std::string key = key_for(file, {side, side});
    if (!keys.insert(key).second || remembers(key) || !is_large_bitmap(file)) continue;
    large.push_back(&file);
    any_new = any_new || !fitted_.has(key);
  }
  const auto tell = [&, caller = std::this_thread::get_id()](std::size_t finished) {
    if (any_new && progress && std::this_thread::get_id() == caller)
      progress(static_cast<double>(finished) / static_cast<double>(large.size()));
  };
  tell(0);
  std::atomic<std::size_t> done = 0;
  models::Workers workers(std::clamp(std::thread::hardware_concurrency(), 1U, most_decoding_threads));
  workers.for_each(large.size(), [&](std::size_t index) {
    fitted(*large[index], {side, side});
    tell(++done);
  });
  tell(done);
}

bool PictureStore::remembers(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  return memory_.contains(key);
}

Surface PictureStore::recall(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  const auto known = memory_.find(key);
  if (known == memory_.end()) return nullptr;
  auto& [picture, last_use] = known->second;
  last_use = ++uses_;
  return surface_from(picture->pixels, picture->w, picture->h);
}

void PictureStore::remember(const std::string& key, const SDL_Surface& picture) {
  const std::scoped_lock lock(mutex_);
  if (memory_.emplace(key, Remembered{surface_from(picture.pixels, picture.w, picture.h), ++uses_}).second)
    bytes_ += bytes_in(picture);
  while (bytes_ > most_bytes_) {
    const auto oldest = std::ranges::min_element(memory_, {}, [](const auto& entry) { return entry.second.last_use; });
    bytes_ -= bytes_in(*oldest->second.picture);
    memory_.erase(oldest);
  }
}

PictureStore& picture_store() {
  static PictureStore store(cache_folder() / "kindred" / "picture-cache", std::size_t{1} << 30);
  return store;
}

}  // namespace kindred
