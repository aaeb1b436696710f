#include "runtime/drawing/installed_fonts.hpp"

#include <fontconfig/fontconfig.h>

#include <algorithm>
#include <array>
#include <memory>
#include <ranges>
#include <stdexcept>

#include "runtime/common/files.hpp"

namespace kindred {
namespace {

using FontList = std::unique_ptr<FcFontSet, decltype(&FcFontSetDestroy)>;

// The PC's fonts, and any that come with Kindred. A PC without a desktop has no settings for fonts, which is no error.
FcConfig* known_fonts() {
  static FcConfig* const known = [] {
    FcConfig* const config = FcConfigCreate();
    FcConfigParseAndLoad(config, nullptr, FcFalse);
    FcConfigBuildFonts(config);
    std::error_code none_shipped;
    for (const auto& file : std::filesystem::directory_iterator(resource_folder() / "fonts", none_shipped))
      FcConfigAppFontAddFile(config, reinterpret_cast<const FcChar8*>(file.path().string().c_str()));
    return config;
  }();
  return known;
}

// The known fonts, closest to the default first, without those that add no character.
FontList fonts_by_likeness(bool bold) {
  const std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)> wanted(
      FcPatternBuild(nullptr, FC_FAMILY, FcTypeString, "Noto Sans", FC_WEIGHT, FcTypeInteger,
                     bold ? FC_WEIGHT_BOLD : FC_WEIGHT_REGULAR, nullptr),
      FcPatternDestroy);
  FcConfigSubstitute(known_fonts(), wanted.get(), FcMatchPattern);
  FcDefaultSubstitute(wanted.get());
  FcResult result{};
  FontList fonts(FcFontSort(known_fonts(), wanted.get(), FcTrue, nullptr, &result), FcFontSetDestroy);
  if (!fonts || fonts->nfont == 0) throw std::runtime_error("No font is installed. Install fonts-noto-core.");
  return fonts;
}

bool covers(const FcPattern* font, char32_t character) {
  FcCharSet* characters = nullptr;
  return FcPatternGetCharSet(font, FC_CHARSET, 0, &characters) == FcResultMatch &&
         FcCharSetHasChar(characters, character) != 0;
}

const FcPattern* closest_with(const FcFontSet& set, char32_t character) {
  const std::ranges::subrange fonts(set.fonts, set.fonts + set.nfont);
  auto* const found = std::ranges::find_if(fonts, [&](const FcPattern* font) { return covers(font, character); });
  return found != fonts.end() ? *found : fonts.front();
}

}  // namespace

FontFace font_with(char32_t character, bool bold) {
  static const std::array fonts{fonts_by_likeness(false), fonts_by_likeness(true)};
  const FcPattern* const font = closest_with(*fonts.at(bold ? 1 : 0), character);
  FcChar8* file = nullptr;
  FcPatternGetString(font, FC_FILE, 0, &file);
  FontFace face{reinterpret_cast<const char*>(file)};
  FcPatternGetInteger(font, FC_INDEX, 0, &face.index);
  return face;
}

}  // namespace kindred
