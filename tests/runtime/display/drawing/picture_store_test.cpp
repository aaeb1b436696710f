#include "runtime/drawing/picture_store.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "models/core/errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/drawing/bitmap_file.hpp"
#include "runtime/drawing/resizing.hpp"
#include "runtime/platform/system.hpp"
#include "tests/support/folders.hpp"

namespace kindred {
namespace {
namespace fs = std::filesystem;

Surface picture_by(SDL_Point size, const std::function<SDL_Color(int, int)>& colour_at) {
  Surface picture = clear_surface(size.x, size.y);
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) row_of(*picture, y)[x] = colour_at(x, y);
  }
  return picture;
}

// In any channel of any pixel.
int largest_step(const Surface& one, const Surface& other) {
  REQUIRE(one->w == other->w);
  REQUIRE(one->h == other->h);
  const auto* const first = static_cast<const Uint8*>(one->pixels);
  const auto* const second = static_cast<const Uint8*>(other->pixels);
  int largest = 0;
  for (int at = 0; at < one->h * one->pitch; ++at) largest = std::max(largest, std::abs(first[at] - second[at]));
  return largest;
}

struct LargePictures {
  static constexpr std::size_t ample = 1 << 24;
  const testing::ScratchFolder folder;
  const fs::path cache = folder / "cache";

  // Long enough to be reduced in blocks, which do not divide it. Its grain would show any averaging of stored values.
  [[nodiscard]] StimulusFile file(const std::string& name, Uint8 blue) const {
    const Surface picture = picture_by({2601, 101}, [&](int x, int y) {
      return SDL_Color{static_cast<Uint8>(x / 11), static_cast<Uint8>((x + y) % 2 * 255), blue, 255};
    });
    replace_file(folder / name, png_of(*picture));
    return {folder.path(), name};
  }

  [[nodiscard]] std::vector<fs::path> entries(const char* part) const {
    return {fs::directory_iterator(cache / part), fs::directory_iterator()};
  }
};

TEST_CASE("resizing: blocks are averaged in linear light, and clear pixels lend them no colour") {
  const auto mean_of = [](SDL_Color one, SDL_Color other) {
    const Surface mean = in_blocks(*picture_by({2, 2}, [&](int x, int) { return x == 0 ? one : other; }), 2);
    const SDL_Color colour = *row_of(*mean, 0);
    return std::vector<int>{colour.r, colour.g, colour.b, colour.a};
  };
  CHECK(mean_of({0, 0, 255, 255}, {255, 0, 255, 255}) == std::vector{188, 0, 255, 255});
  CHECK(mean_of({255, 0, 0, 0}, {10, 200, 30, 255}) == std::vector{10, 200, 30, 128});
  CHECK(mean_of({255, 0, 0, 0}, {0, 255, 0, 0})[3] == 0);
  const auto ramp = [](int step) {
    return picture_by({256 * step, step}, [=](int x, int) {
      const auto level = static_cast<Uint8>(x / step);
      return SDL_Color{level, level, level, 77};
    });
  };
  CHECK(largest_step(in_blocks(*ramp(3), 3), ramp(1)) == 0);
}

TEST_CASE("resizing: a shrunk picture has no dark fringe, and loses no thin line") {
  const auto lines = [](int x, int) { return x % 10 == 0 ? SDL_Color{255, 255, 255, 255} : SDL_Color{}; };
  const Surface shrunk = shrunk_to(picture_by({200, 100}, lines), 20);
  CHECK(shrunk->h == 10);
  for (int x = 2; x < 18; ++x) {
    CHECK(row_of(*shrunk, 5)[x].r == 255);
    CHECK(std::abs(row_of(*shrunk, 5)[x].a - 25) <= 2);
  }
}

TEST_CASE("bitmaps: one that is reduced as it is read has the same colours") {
  for (const char* const name : {"wide-profile.jpg", "linear-grey-profile.png", "srgb-profile.png", "grey.jpg"}) {
    const std::string contents = read_file(testing::source_folder() / "tests/runtime/display/pictures" / name);
    CHECK(largest_step(read_bitmap(name, contents, 2), in_blocks(*read_bitmap(name, contents), 2)) == 0);
  }
}

TEST_CASE_FIXTURE(LargePictures, "stored pictures: the pixels are the same from a full, damaged or blocked cache") {
  const StimulusFile photograph = file("a.png", 40);
  replace_file(folder / "blocked", "");
  const auto fresh = [&](int side) { return PictureStore(folder / "blocked", ample).fitted(photograph, {side, side}); };
  const auto cached = [&](int side) { return PictureStore(cache, ample).fitted(photograph, {side, side}); };
  const Surface expected = fresh(300);
  CHECK(largest_step(expected, resized(*read_bitmap("a.png", photograph.contents()), {300, 12})) <= 2);
  CHECK(largest_step(cached(300), expected) == 0);
  CHECK(largest_step(cached(300), expected) == 0);
  for (const int side : {200, 1000}) CHECK(largest_step(cached(side), fresh(side)) == 0);
  REQUIRE(entries("reduced").size() == 1);
  REQUIRE(entries("fitted").size() == 3);
  for (const char* const part : {"fitted", "reduced"}) {
    for (const fs::path& entry : entries(part)) replace_file(entry, read_file(entry).replace(100, 400, 400, 'x'));
    CHECK(largest_step(cached(300), expected) == 0);
  }
}

TEST_CASE_FIXTURE(LargePictures, "stored pictures: a changed file is never shown as it was, however full memory is") {
  const std::vector versions{file("a.png", 40), file("a.png", 200)};
  for (const std::size_t most_bytes : {ample, std::size_t{2000}}) {
    PictureStore store(cache, most_bytes);
    for (const int version : {0, 1, 0})
      CHECK(row_of(*store.fitted(versions[version], {100, 100}), 0)->b == (version == 0 ? 40 : 200));
  }
}

TEST_CASE_FIXTURE(LargePictures,
                  "stored pictures: reading ahead tells its progress, can be stopped, and is done once") {
  replace_file(folder / "table.csv", "name");
  std::vector files{file("a.png", 1), file("b.png", 2), StimulusFile(folder.path(), "table.csv")};
  struct Stop {};
  CHECK_THROWS_AS(PictureStore(cache, ample).read_ahead(files, 50, [](double) { throw Stop(); }), Stop);
  std::vector<double> shares;
  const Progress note = [&, own_thread = std::this_thread::get_id()](double share) {
    CHECK(std::this_thread::get_id() == own_thread);
    shares.push_back(share);
  };
  PictureStore(cache, ample).read_ahead(files, 50, note);
  REQUIRE(shares.size() >= 2);
  CHECK(std::ranges::is_sorted(shares));
  CHECK(shares.back() == 1);
  CHECK(entries("fitted").size() == 2);
  shares.clear();
  PictureStore(cache, ample).read_ahead(files, 50, note);
  CHECK(shares.empty());

  replace_file(folder / "c.png", files[0].contents().substr(0, 200));
  files.emplace_back(folder.path(), "c.png");
  CHECK_THROWS_WITH_AS(PictureStore(cache, ample).read_ahead(files, 50, {}), doctest::Contains("c.png: is damaged"),
                       InputError);
}

TEST_CASE("stored pictures: tests have a cache of their own") {
  CHECK(cache_folder().string().find("kindred-test-") != std::string::npos);
}

}  // namespace
}  // namespace kindred
