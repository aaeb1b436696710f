#include "runtime/drawing/colour_profile.hpp"

#include <lcms2.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <utility>

namespace kindred {
namespace {

using IccProfile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
using IccTransform = std::unique_ptr<void, decltype(&cmsDeleteTransform)>;
using IccCurve = std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)>;

// Profiles of sRGB differ by rounding, and most where a channel is near 0.
bool changes_colours(const IccTransform& transform, bool grey) {
  constexpr std::array<Uint8, 5> levels{48, 96, 144, 192, 240};
  for (std::size_t index = 0; index < 125; ++index) {
    const SDL_Color before{levels.at(index % 5), levels.at(grey ? index % 5 : index / 5 % 5),
                           levels.at(grey ? index % 5 : index / 25)};
    SDL_Color after{};
    cmsDoTransform(transform.get(), &before, &after, 1);
    if (std::max({std::abs(after.r - before.r), std::abs(after.g - before.g), std::abs(after.b - before.b)}) > 2) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::optional<ColourConversion> conversion_to_srgb(std::string_view profile) {
  const IccProfile source(cmsOpenProfileFromMem(profile.data(), profile.size()), cmsCloseProfile);
  if (!source) return std::nullopt;
  const IccProfile screen(cmsCreate_sRGBProfile(), cmsCloseProfile);
  const bool grey = cmsGetColorSpace(source.get()) == cmsSigGrayData;
  // Of a grey pixel's four bytes, the first is read. Alpha is left alone.
  const cmsUInt32Number layout = grey ? TYPE_GRAY_8 | EXTRA_SH(3) : TYPE_RGBA_8;
  IccTransform transform(cmsCreateTransform(source.get(), layout, screen.get(), TYPE_RGBA_8, INTENT_PERCEPTUAL,
                                            grey ? cmsFLAGS_NOOPTIMIZE : 0),
                         cmsDeleteTransform);
  if (!transform) return std::nullopt;
  if (!changes_colours(transform, grey)) return ColourConversion();
  const bool only_mixes = cmsIsMatrixShaper(source.get()) != 0 && !changes_colours(transform, true);
  return ColourConversion{[shared = std::shared_ptr<void>(std::move(transform))](SDL_Surface& picture) {
                            cmsDoTransform(shared.get(), picture.pixels, picture.pixels, picture.w * picture.h);
                          },
                          only_mixes};
}

std::string profile_with(double gamma, std::vector<double> chromaticities) {
  const std::vector<double> of_srgb{0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06};
  if (chromaticities.size() != of_srgb.size()) chromaticities = of_srgb;
  // Programs write a gamma of 1 / 2.2 when they mean sRGB.
  const auto alike = [](double one, double other) { return std::abs(one - other) < 0.01; };
  if (gamma <= 0 || (alike(gamma, 1 / 2.2) && std::ranges::equal(chromaticities, of_srgb, alike))) return {};

  const auto point = [&](std::size_t index) { return cmsCIExyY{chromaticities[index], chromaticities[index + 1], 1}; };
  const cmsCIExyY white = point(0);
  const cmsCIExyYTRIPLE primaries{point(2), point(4), point(6)};
  const IccCurve curve(cmsBuildGamma(nullptr, 1 / gamma), cmsFreeToneCurve);
  const std::array curves{curve.get(), curve.get(), curve.get()};
  const IccProfile profile(cmsCreateRGBProfile(&white, &primaries, curves.data()), cmsCloseProfile);
  cmsUInt32Number size = 0;
  if (!profile || cmsSaveProfileToMem(profile.get(), nullptr, &size) == 0) return {};
  std::string bytes(size, '\0');
  cmsSaveProfileToMem(profile.get(), bytes.data(), &size);
  return bytes;
}

}  // namespace kindred
