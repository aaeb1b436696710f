#include "runtime/stimuli/dots/dots.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "runtime/drawing/palette.hpp"
#include "runtime/drawing/svg_picture.hpp"

namespace kindred {
namespace {

constexpr int prototype_cells = 30;  // across the middle of the grid
constexpr double farthest_cell = 25;
constexpr double dot_radius = 0.65;

// A dot stays, or moves to any cell of one of four rings: these squares about it, each without the one before. The
// rings have 8, 16, 75 and 300 cells.
constexpr std::array<int, 5> ring_sides{1, 3, 5, 10, 20};

// A level is named for the bits of uncertainty in a dot's place (Posner, Goldsmith & Welton, 1967).
struct DotLevel {
  std::string_view name;
  std::array<double, 5> ring_probabilities;
};
constexpr auto dot_levels =
    std::to_array<DotLevel>({{"1", {0.88, 0.10, 0.015, 0.004, 0.001}},
                             {"2", {0.75, 0.15, 0.05, 0.03, 0.02}},
                             {"3", {0.59, 0.20, 0.16, 0.03, 0.02}},
                             {"4", {0.36, 0.48, 0.06, 0.05, 0.05}},
                             {"5", {0.20, 0.30, 0.40, 0.05, 0.05}},
                             {"6", {0, 0.40, 0.32, 0.15, 0.13}},
                             {"7.7", {0, 0.24, 0.16, 0.30, 0.30}},
                             {"8.6", {1 / 400.0, 8 / 400.0, 16 / 400.0, 75 / 400.0, 300 / 400.0}}});

// A square with an even side reaches one cell further right and up.
int first_cell(int side) { return -(side - 1) / 2; }
int cell_within(int side, models::RandomStream& random) {
  return first_cell(side) + static_cast<int>(random.below(side));
}

std::array<int, 2> move_into_ring(std::size_t ring, models::RandomStream& random) {
  const int inner = ring == 0 ? 0 : ring_sides.at(ring - 1);
  const auto is_inner = [inner](int cell) { return cell >= first_cell(inner) && cell < first_cell(inner) + inner; };
  for (;;) {
    const std::array move{cell_within(ring_sides.at(ring), random), cell_within(ring_sides.at(ring), random)};
    if (!std::ranges::all_of(move, is_inner)) return move;
  }
}

models::Stimulus distorted_dots(const models::Stimulus& prototype, std::size_t level, models::RandomStream& random) {
  models::Stimulus item = prototype;
  for (std::size_t k = 0; k < item.size(); k += 2) {
    const auto [x, y] = move_into_ring(random.choose(dot_levels.at(level).ring_probabilities), random);
    // Only a listed prototype can lie so near the edge that this holds a dot back.
    item[k] = std::clamp(item[k] + x, -farthest_cell, farthest_cell);
    item[k + 1] = std::clamp(item[k + 1] + y, -farthest_cell, farthest_cell);
  }
  return item;
}

// No two dots share a cell.
models::Stimulus random_dots(std::size_t count, models::RandomStream& random) {
  std::vector<std::array<int, 2>> cells;
  models::Stimulus item;
  while (cells.size() < count) {
    const std::array cell{cell_within(prototype_cells, random), cell_within(prototype_cells, random)};
    if (std::ranges::count(cells, cell) > 0) continue;
    cells.push_back(cell);
    item.insert(item.end(), cell.begin(), cell.end());
  }
  return item;
}

}  // namespace

Dots::Dots(const Json& section, const std::filesystem::path& /*config_folder*/)
    : StimulusKind(FeatureType::continuous) {
  section.allow_keys({"count", "joined"});
  joined = config::read_flag(section, "joined");
  const std::size_t count =
      section.find("count") != nullptr ? section.at("count").whole(joined ? 3 : 1, models::max_features / 2) : 9;
  for (std::size_t dot = 1; dot <= count; ++dot)
    features.insert(features.end(), {{fmt::format("x{}", dot)}, {fmt::format("y{}", dot)}});
  distortions = {std::vector<std::string>(dot_levels.size()), std::bind_front(random_dots, count), distorted_dots};
  std::ranges::transform(dot_levels, distortions.levels.begin(), &DotLevel::name);
}

StimulusPainter Dots::painter(int size, const Typeface& typeface) const {
  const SDL_Color ink = legible(screen_ink, typeface.background);
  return [size, polygon = joined,
          fill = fmt::format("#{:02x}{:02x}{:02x}", ink.r, ink.g, ink.b)](const DisplayedItem& item) {
    constexpr double middle = farthest_cell + 1;
    std::string shapes;
    for (std::size_t k = 0; k + 1 < item.displayed.size(); k += 2) {
      const double x = middle + item.displayed[k];
      const double y = middle - item.displayed[k + 1];
      shapes +=
          polygon ? fmt::format("{},{} ", x, y) : fmt::format(R"(<circle cx="{}" cy="{}" r="{}"/>)", x, y, dot_radius);
    }
    if (polygon) shapes = fmt::format(R"(<polygon points="{}"/>)", shapes);
    const std::string text =
        fmt::format(R"(<svg viewBox="0 0 {0} {0}"><g fill="{1}">{2}</g></svg>)", 2 * middle, fill, shapes);
    return draw_svg(read_svg(text, "dots.svg"), size);
  };
}

std::string Dots::describe(const FeatureMapping& /*mapping*/) const {
  return fmt::format("  {} dots{}. An item's numbers are x and y of each in turn.\n", features.size() / 2,
                     joined ? ", joined into a shape" : "");
}

std::string Dots::objection_to_ranges(const std::vector<FeatureRange>& shown, const std::string& reach) const {
  const auto fits = [](FeatureRange range) { return range.low >= -farthest_cell && range.high <= farthest_cell; };
  if (std::ranges::all_of(shown, fits)) return {};
  return fmt::format("A dot would lie off the grid.{0} Keep x and y from -{1} to {1}, with 0 in the middle.", reach,
                     farthest_cell);
}

}  // namespace kindred
