#include <doctest/doctest.h>

#include <array>
#include <boost/crc.hpp>
#include <string>
#include <vector>

#include "models/core/errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/drawing/bitmap_file.hpp"
#include "tests/support/folders.hpp"

namespace kindred {
namespace {

using Channels = std::array<int, 4>;
Channels channels_at(const Surface& picture, int x, int y) {
  const SDL_Color colour = row_of(*picture, y)[x];
  return {colour.r, colour.g, colour.b, colour.a};
}

std::string bytes_for(std::size_t number, int count) {
  std::string bytes;
  while (count-- > 0) bytes += static_cast<char>(number >> (8 * count));
  return bytes;
}

std::string png_chunk(const std::string& kind_and_data) {
  boost::crc_32_type sum;
  sum.process_bytes(kind_and_data.data(), kind_and_data.size());
  return bytes_for(kind_and_data.size() - 4, 4) + kind_and_data + bytes_for(sum.checksum(), 4);
}

// As zlib holds data that it has not compressed.
std::string stored(const std::string& data) {
  std::size_t low = 1;
  std::size_t high = 0;
  for (const char byte : data) high += low += static_cast<Uint8>(byte);
  const std::string length{static_cast<char>(data.size()), static_cast<char>(data.size() >> 8)};
  return "\x78\x01\x01" + length + static_cast<char>(~length[0]) + static_cast<char>(~length[1]) + data +
         bytes_for(high % 65521, 2) + bytes_for(low % 65521, 2);
}

// A PNG of any kind, and the pixels that it stands for.
struct PngKind {
  static constexpr int side = 9;
  enum Type { grey = 0, rgb = 2, palette = 3, grey_alpha = 4, rgb_alpha = 6 };
  Type type = rgb;
  int depth = 8;
  bool clear_colour = false;  // that of the first pixel
  bool interlaced = false;

  [[nodiscard]] std::vector<int> samples(int x, int y) const {
    constexpr std::array counts{1, 0, 3, 1, 2, 0, 4};
    std::vector<int> values(counts.at(type));
    for (int channel = 0; channel < counts.at(type); ++channel) {
      values[channel] = ((x * 29 + y * 53 + channel * 71 + 101) % 256 * 257) % (1 << depth);
    }
    return values;
  }

  [[nodiscard]] Channels expected(int x, int y) const {
    const std::vector<int> values = samples(x, y);
    const auto level = [&](std::size_t index) { return values[index] * 255 / ((1 << depth) - 1); };
    int alpha = clear_colour && values == samples(0, 0) ? 0 : 255;
    if (type == grey_alpha || type == rgb_alpha) alpha = level(values.size() - 1);
    if (type == palette) return {values[0], 7, 255 - values[0], alpha};
    return values.size() < 3 ? Channels{level(0), level(0), level(0), alpha}
                             : Channels{level(0), level(1), level(2), alpha};
  }

  [[nodiscard]] std::string row(int y, int first, int step) const {
    std::string bytes(1, '\0');
    for (int x = first, bits = 0; x < side; x += step) {
      for (const int value : samples(x, y)) {
        if (bits % 8 == 0) bytes += bytes_for(depth < 8 ? 0 : value, (depth + 7) / 8);
        if (depth < 8) bytes.back() = static_cast<char>(bytes.back() | value << (8 - depth - bits % 8));
        bits += depth;
      }
    }
    return bytes;
  }

  [[nodiscard]] std::string colour_chunks() const {
    std::string colours = "PLTE";
    std::string clear = "tRNS";
    if (type != palette) {
      for (const int value : samples(0, 0)) clear += bytes_for(value, 2);
      return clear_colour ? png_chunk(clear) : "";
    }
    for (int index = 0; index < 1 << depth; ++index) colours += bytes_for(index << 16 | 7 << 8 | (255 - index), 3);
    return png_chunk(colours) + (clear_colour ? png_chunk(clear + std::string(samples(0, 0)[0], '\xFF') + '\0') : "");
  }

  [[nodiscard]] std::string file(const std::string& notes = {}) const {
    using Passes = std::vector<std::array<int, 4>>;
    const Passes adam7{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                       {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    std::string rows;
    for (const auto& [left, top, across, down] : interlaced ? adam7 : Passes{{0, 0, 1, 1}}) {
      for (int y = top; y < side; y += down) rows += row(y, left, across);
    }
    return "\x89PNG\r\n\x1A\n" +
           png_chunk("IHDR" + bytes_for(side, 4) + bytes_for(side, 4) + bytes_for(depth, 1) + bytes_for(type, 1) +
                     bytes_for(interlaced ? 1 : 0, 3)) +
           notes + colour_chunks() + png_chunk("IDAT" + stored(rows)) + png_chunk("IEND");
  }

  void check(const std::string& notes = {}) const {
    INFO("type ", type, ", depth ", depth, ", clear ", clear_colour, ", interlaced ", interlaced);
    const Surface picture = read_bitmap("a.png", file(notes));
    int wrong = 0;
    for (int at = 0; at < side * side; ++at) {
      if (channels_at(picture, at % side, at / side) != expected(at % side, at / side)) ++wrong;
    }
    CHECK(wrong == 0);
  }
};

Surface kept_bitmap(const std::string& name) {
  return read_bitmap(name, read_file(testing::source_folder() / "tests/runtime/display/pictures" / name));
}

TEST_CASE("bitmaps: every type and depth of PNG gives its pixels, with a clear colour or none, interlaced or not") {
  const std::vector<std::pair<PngKind::Type, std::vector<int>>> depths{{PngKind::grey, {1, 2, 4, 8, 16}},
                                                                       {PngKind::rgb, {8, 16}},
                                                                       {PngKind::palette, {1, 2, 4, 8}},
                                                                       {PngKind::grey_alpha, {8, 16}},
                                                                       {PngKind::rgb_alpha, {8, 16}}};
  for (const auto& [type, of_type] : depths) {
    for (const int depth : of_type) {
      for (const bool interlaced : {false, true}) {
        PngKind{type, depth, false, interlaced}.check();
        if (type < PngKind::grey_alpha) PngKind{type, depth, true, interlaced}.check();
      }
    }
  }
}

TEST_CASE("bitmaps: a PNG that is cut short, altered or animated is refused") {
  const std::string whole = PngKind{}.file();
  for (std::size_t at = 0; at < whole.size(); at += 7) {
    std::string altered = whole;
    altered[at] = static_cast<char>(altered[at] ^ 1);
    for (const std::string& contents : {whole.substr(0, at), altered}) {
      CHECK_THROWS_WITH_AS(read_bitmap("a.png", contents), doctest::Contains("a.png: is damaged"), InputError);
    }
  }
  CHECK_THROWS_WITH_AS(read_bitmap("a.png", PngKind{}.file(png_chunk("acTL"))), doctest::Contains("animation"),
                       InputError);
}

TEST_CASE("bitmaps: sRGB keeps its values, and other colours are converted as a browser converts them") {
  PngKind{}.check(png_chunk("gAMA" + bytes_for(45455, 4)));
  const std::string linear = png_chunk("gAMA" + bytes_for(100000, 4));
  PngKind{}.check(linear + png_chunk(std::string("sRGB") + '\0'));
  // 101 of 255 in linear light.
  CHECK(channels_at(read_bitmap("a.png", PngKind{PngKind::grey}.file(linear)), 0, 0) == Channels{169, 169, 169, 255});

  // Each is of one colour: 100 if grey, and otherwise 200, 100, 50. These are the colours that Chromium shows.
  const std::vector<std::pair<std::string, Channels>> shown{{"grey.jpg", {100, 100, 100, 255}},
                                                            {"progressive.jpg", {200, 100, 50, 255}},
                                                            {"cmyk.jpg", {200, 100, 50, 255}},
                                                            {"srgb-profile.png", {200, 100, 50, 255}},
                                                            {"wide-profile.png", {227, 100, 42, 255}},
                                                            {"wide-profile.jpg", {227, 100, 42, 255}},
                                                            {"linear-grey-profile.png", {168, 168, 168, 255}}};
  for (const auto& [name, colour] : shown) {
    const std::string file = name;
    CHECK_MESSAGE(channels_at(kept_bitmap(file), 15, 15) == colour, file);
  }
  CHECK_THROWS_WITH_AS(kept_bitmap("cmyk-profile.jpg"), doctest::Contains("CMYK"), InputError);
}

}  // namespace
}  // namespace kindred
