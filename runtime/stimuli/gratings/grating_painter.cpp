#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "runtime/drawing/palette.hpp"
#include "runtime/drawing/sdl.hpp"
#include "runtime/stimuli/gratings/gratings.hpp"

namespace kindred {
namespace {

constexpr double grating_contrast = 0.8;  // Michelson's; more would need a darker screen than text is legible on
constexpr double fading_share = 0.25;     // of the radius, over which the contrast falls to 0 as a raised cosine
constexpr int wave_steps = 2048;          // from the mean to a crest; finer than 8-bit pixels can show

// The pixel value for each height of the wave, from a trough to a crest.
const auto& wave_levels() {
  static const auto levels = [] {
    const double mean = linear_light(Gratings::grey);
    std::array<Uint8, 2 * wave_steps + 1> table{};
    for (int step = -wave_steps; step <= wave_steps; ++step) {
      const double light = mean * (1 + grating_contrast * step / wave_steps);
      table[step + wave_steps] = static_cast<Uint8>(std::lround(255 * (1.055 * std::pow(light, 1 / 2.4) - 0.055)));
    }
    return table;
  }();
  return levels;
}

// Distances are in radii.
double aperture_at(double squared_distance) {
  constexpr double plateau = 1 - fading_share;
  if (squared_distance <= plateau * plateau) return 1;
  if (squared_distance >= 1) return 0;
  return (1 + std::cos(std::numbers::pi * (std::sqrt(squared_distance) - plateau) / fading_share)) / 2;
}

// The light follows a sine on a display that keeps to sRGB. The wave crosses its mean at the centre, so the two halves
// cancel and the patch's mean light is the surround's at any frequency.
Surface paint_grating(double cycles, double degrees, int size) {
  const double angle = degrees * std::numbers::pi / 180;
  const double per_radius = std::numbers::pi * cycles;
  // The sine of a sum splits into a term for the column and one for the row, which spares a sine for every pixel.
  struct Term {
    double squared_offset, sine, cosine;
  };
  const auto terms = [&](double rate) {
    std::vector<Term> along(size);
    for (int pixel = 0; pixel < size; ++pixel) {
      const double offset = (2.0 * pixel + 1 - size) / size;
      along[pixel] = {offset * offset, std::sin(rate * offset), std::cos(rate * offset)};
    }
    return along;
  };
  const std::vector<Term> across = terms(per_radius * std::sin(angle));
  const std::vector<Term> down = terms(per_radius * std::cos(angle));

  Surface patch = clear_surface(size, size);
  const auto& levels = wave_levels();
  auto* pixel = static_cast<SDL_Color*>(patch->pixels);
  for (const Term& row : down) {
    for (const Term& column : across) {
      const double height = aperture_at(row.squared_offset + column.squared_offset) *
                            (column.sine * row.cosine + column.cosine * row.sine);
      const Uint8 level = levels[std::lround(height * wave_steps) + wave_steps];
      *pixel++ = {level, level, level, SDL_ALPHA_OPAQUE};
    }
  }
  return patch;
}

}  // namespace

StimulusPainter Gratings::painter(int size, const Typeface& /*typeface*/) const {
  return [size](const DisplayedItem& item) { return paint_grating(item.displayed.at(0), item.displayed.at(1), size); };
}

}  // namespace kindred
