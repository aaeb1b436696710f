#pragma once

#include <map>

#include "runtime/stimuli/stimulus_kind.hpp"

namespace kindred {

inline constexpr std::string_view stimulus_manifest_name = "manifest.json";

// Colours of SVG layers and their replacements, as lower-case "#rrggbb".
using Recolouring = std::map<std::string, std::string>;

struct StimulusLayer {
  struct Mirror {
    std::size_t feature = 0;  // its value 1 flips the layer
    double axis = 0.5;        // as a share of the layer's width
  };
  std::string file;  // "{tail}" stands for the name of that feature's value
  std::optional<Mirror> mirror;
};

// One layer as a particular item shows it.
struct LayerPicture {
  std::string file;
  Recolouring recolour;  // only of colours that the file has
  std::optional<double> mirror_axis;

  auto operator<=>(const LayerPicture&) const = default;
};

// A folder of picture layers, and the manifest that says how they make up an item.
struct Layers : StimulusKind {
  static constexpr std::string_view key = "set";
  static bool is_in(const std::filesystem::path& set_folder);
  Layers(const Json& section, const std::filesystem::path& set_folder);

  [[nodiscard]] StimulusPainter painter(int size, const Typeface& typeface) const override;
  [[nodiscard]] std::vector<StimulusFile> pictures_in(const DisplayedItem& item) const override;
  [[nodiscard]] std::vector<std::string> check() const override;
  [[nodiscard]] std::vector<LayerPicture> pictures_of(const models::Stimulus& displayed) const;  // back to front

  std::vector<StimulusLayer> layers;  // back to front
  std::vector<Recolouring> recolour;  // what value 1 of each feature replaces
};

}  // namespace kindred
