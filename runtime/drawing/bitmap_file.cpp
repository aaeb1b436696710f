#include "runtime/drawing/bitmap_file.hpp"

#include <fmt/core.h>
#include <libexif/exif-data.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include <algorithm>
#include <boost/crc.hpp>
#include <cstdint>
#include <map>
#include <new>
#include <optional>
#include <string>
#include <vector>

#include "models/core/errors.hpp"
#include "runtime/drawing/colour_profile.hpp"
#include "runtime/drawing/resizing.hpp"
#include "runtime/drawing/stimulus_file.hpp"

namespace kindred {
namespace {
using namespace std::string_view_literals;

constexpr std::size_t png_signature_size = 8;
constexpr std::string_view exif_signature = "Exif\0\0"sv;
constexpr std::string_view damaged = "is damaged, or is not the kind of picture that its name says. Export it again.";

// What a file says beside its pixels.
struct BitmapNotes {
  std::string profile;  // ICC
  std::string exif;
  std::string_view fault;  // with its remedy
};

const Uint8* bytes_of(std::string_view contents) { return reinterpret_cast<const Uint8*>(contents.data()); }

std::size_t big_endian(std::string_view bytes) {
  std::size_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<Uint8>(byte);
  return number;
}

// Each with its length, kind, data and checksum, up to the last. Nothing if the picture is cut short.
std::vector<std::string_view> chunks_of(std::string_view png) {
  std::vector<std::string_view> chunks;
  for (png.remove_prefix(png_signature_size); chunks.empty() || chunks.back().substr(4, 4) != "IEND";) {
    const std::size_t size = big_endian(png.substr(0, 4)) + 12;
    if (png.size() < size) return {};
    chunks.push_back(png.substr(0, size));
    png.remove_prefix(size);
  }
  return chunks;
}

bool passes_checksum(std::string_view chunk) {
  boost::crc_32_type sum;
  sum.process_bytes(chunk.data() + 4, chunk.size() - 8);
  return sum.checksum() == big_endian(chunk.substr(chunk.size() - 4));
}

// The decoder would notice neither a missing end nor a failed checksum.
bool is_sound_png(std::string_view png) {
  const std::vector<std::string_view> chunks = chunks_of(png);
  return !chunks.empty() && std::ranges::all_of(chunks, [](std::string_view chunk) {
    const bool only_a_note = chunk[4] >= 'a' && chunk.substr(4, 4) != "tRNS";
    return only_a_note || passes_checksum(chunk);
  });
}

// The data of the first sound one of each kind, but for the pixels.
std::map<std::string_view, std::string_view> notes_among(const std::vector<std::string_view>& chunks) {
  std::map<std::string_view, std::string_view> notes;
  for (const std::string_view chunk : chunks) {
    const std::string_view kind = chunk.substr(4, 4);
    if (kind != "IDAT" && passes_checksum(chunk)) notes.emplace(kind, chunk.substr(8, chunk.size() - 12));
  }
  return notes;
}

// After its name, a zero and the number of its compression.
std::string unpacked_profile(std::string_view chunk) {
  chunk.remove_prefix(std::min(chunk.find('\0') + 2, chunk.size()));
  int size = 0;
  const std::unique_ptr<char, decltype(&stbi_image_free)> profile(
      stbi_zlib_decode_malloc(chunk.data(), static_cast<int>(chunk.size()), &size), stbi_image_free);
  return profile ? std::string(profile.get(), size) : std::string();
}

std::vector<double> png_fractions(std::string_view chunk) {
  std::vector<double> fractions;
  for (; chunk.size() >= 4; chunk.remove_prefix(4)) {
    fractions.push_back(static_cast<double>(big_endian(chunk.substr(0, 4))) / 100'000);
  }
  return fractions;
}

BitmapNotes png_notes(std::string_view png) {
  auto chunks = notes_among(chunks_of(png));
  if (chunks.contains("acTL")) return {.fault = "is an animation. Export one frame of it."};
  BitmapNotes notes{.exif = std::string(exif_signature).append(chunks["eXIf"])};
  if (chunks.contains("iCCP")) {
    notes.profile = unpacked_profile(chunks.at("iCCP"));
  } else if (chunks.contains("cICP") && !chunks.at("cICP").starts_with("\x01\x0D")) {
    notes.fault = "has the colours of a video or an HDR screen. Export it in sRGB.";
  } else if (const auto gamma = png_fractions(chunks["gAMA"]); !gamma.empty() && !chunks.contains("sRGB")) {
    notes.profile = profile_with(gamma.front(), png_fractions(chunks["cHRM"]));
  }
  return notes;
}

BitmapNotes jpeg_notes(std::string_view jpeg) {
  constexpr std::string_view profile_signature = "ICC_PROFILE\0"sv;  // then the piece's number, and their count
  BitmapNotes notes;
  bool four_inks = false;
  bool by_adobe = false;
  // The segments before the first scan.
  for (jpeg.remove_prefix(2); jpeg.size() > 4 && jpeg[0] == '\xFF' && jpeg[1] != '\xDA';) {
    const char kind = jpeg[1];
    const std::string_view segment = jpeg.substr(0, kind == '\xFF' ? 1 : 2 + big_endian(jpeg.substr(2, 2)));
    const std::string_view body = segment.substr(std::min<std::size_t>(4, segment.size()));
    if (kind == '\xE1' && body.starts_with(exif_signature) && notes.exif.empty()) notes.exif = body;
    if (kind == '\xE2' && body.starts_with(profile_signature) && body.size() > profile_signature.size() + 2) {
      notes.profile += body.substr(profile_signature.size() + 2);
    }
    if (kind == '\xEE' && body.starts_with("Adobe")) by_adobe = true;
    if ("\xC0\xC1\xC2"sv.find(kind) != std::string_view::npos && body.size() > 5) four_inks = body[5] == 4;
    jpeg.remove_prefix(segment.size());
  }
  // Newer versions of the decoder make up the rest of a picture that stops before its end marker.
  if (jpeg.rfind("\xFF\xD9") == std::string_view::npos) return {.fault = damaged};
  // The decoder knows only Adobe's way of storing inks, and turns them into RGB before a profile could.
  if (four_inks && (!by_adobe || !notes.profile.empty())) notes.fault = "is in CMYK, for printing. Export it in sRGB.";
  return notes;
}

BitmapNotes notes_of(std::string_view contents) {
  return is_jpeg(contents) ? jpeg_notes(contents) : png_notes(contents);
}

// A camera saves the pixels as its sensor lay, with a number from 1 to 8 that says how to turn them.
int exif_orientation(std::string_view notes) {
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(
      exif_data_new_from_data(bytes_of(notes), notes.size()), exif_data_unref);
  const ExifEntry* const entry = exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT) return 1;
  const int orientation = exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
  return orientation <= 8 ? orientation : 1;
}

bool is_on_its_side(int orientation) { return orientation >= 5; }

Surface upright(const SDL_Surface& saved, int orientation) {
  const bool transposed = is_on_its_side(orientation);
  const bool from_right = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
  const bool from_below = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  Surface turned = transposed ? clear_surface(saved.h, saved.w) : clear_surface(saved.w, saved.h);
  for (int y = 0; y < saved.h; ++y) {
    const SDL_Color* const row = row_of(saved, from_below ? saved.h - 1 - y : y);
    for (int x = 0; x < saved.w; ++x) {
      (transposed ? row_of(*turned, x)[y] : row_of(*turned, y)[x]) = row[from_right ? saved.w - 1 - x : x];
    }
  }
  return turned;
}

}  // namespace

Surface read_bitmap(const std::filesystem::path& file, std::string_view contents, int factor) {
  const auto refusal = [&](std::string_view fault) { return InputError(fmt::format("{}: {}", file.string(), fault)); };
  if (!is_jpeg(contents) && !(is_png(contents) && is_sound_png(contents))) throw refusal(damaged);
  const BitmapNotes notes = notes_of(contents);
  if (!notes.fault.empty()) throw refusal(notes.fault);

  int width = 0;
  int height = 0;
  const std::unique_ptr<Uint8, decltype(&stbi_image_free)> pixels(
      stbi_load_from_memory(bytes_of(contents), static_cast<int>(contents.size()), &width, &height, nullptr,
                            STBI_rgb_alpha),
      stbi_image_free);
  if (!pixels) throw refusal(damaged);
  const auto colours = notes.profile.empty() ? ColourConversion() : conversion_to_srgb(notes.profile);
  if (!colours) throw refusal("has a colour profile that cannot be read. Export it in sRGB.");

  const Surface whole =
      own(SDL_CreateRGBSurfaceWithFormatFrom(pixels.get(), width, height, 32, 4 * width, SDL_PIXELFORMAT_RGBA32),
          "make room for a picture");
  if (!colours->is_linear) colours->apply(*whole);
  Surface picture = factor > 1 ? in_blocks(*whole, factor) : surface_from(pixels.get(), width, height);
  if (colours->is_linear) colours->apply(*picture);
  const int orientation = exif_orientation(notes.exif);
  return orientation > 1 ? upright(*picture, orientation) : std::move(picture);
}

SDL_Point bitmap_size(std::string_view contents) {
  SDL_Point size{};
  if (!is_jpeg(contents) && !is_png(contents)) return {};
  if (stbi_info_from_memory(bytes_of(contents), static_cast<int>(contents.size()), &size.x, &size.y, nullptr) == 0)
    return {};
  return is_on_its_side(exif_orientation(notes_of(contents).exif)) ? SDL_Point{size.y, size.x} : size;
}

std::string png_of(const SDL_Surface& picture) {
  std::string bytes;
  const auto append = [](void* target, void* data, int size) {
    static_cast<std::string*>(target)->append(static_cast<const char*>(data), size);
  };
  if (stbi_write_png_to_func(append, &bytes, picture.w, picture.h, picture.format->BytesPerPixel, picture.pixels,
                             picture.pitch) == 0) {
    throw std::bad_alloc();
  }
  return bytes;
}

}  // namespace kindred
