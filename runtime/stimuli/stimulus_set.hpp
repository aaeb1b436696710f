#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/core/stimulus.hpp"

namespace kindred {

inline constexpr std::string_view stimulus_manifest_name = "manifest.json";

struct StimulusFeature {
  std::string name;
  std::array<std::string, 2> values;  // what 0 and 1 look like
  // Colours of the SVG layers that value 1 replaces, as lower-case "#rrggbb".
  std::map<std::string, std::string> recolour;
};

struct StimulusLayer {
  struct Mirror {
    std::size_t feature = 0;  // its value 1 flips the layer
    double axis = 0.5;        // as a share of the layer's width
  };
  std::string file;  // "{tail}" stands for the name of that feature's value
  std::optional<Mirror> mirror;
};

struct StimulusFile {
  std::string name;  // relative to the set's folder
  std::string checksum;
  std::string contents;  // kept, so that what is drawn is what was checksummed
};

// A folder of picture layers and the manifest that says how they make up an item. Or, with no manifest and no
// layers, a folder of finished pictures named like 0110.png, whose features are f1, f2 and so on.
struct StimulusSet {
  // What a ShownStimulus shows. Layers: `displayed` has a 0 or 1 for each feature. Gratings: `displayed` has the cycles
  // across the patch, then the degrees anticlockwise from horizontal bars. Named: the picture in `pictures` under its
  // name or, if there is none, the name as a word.
  enum class Kind { layers, gratings, named };
  Kind kind = Kind::layers;
  std::map<std::string, std::string> pictures;  // from an item's name to that of one of `files`
  std::filesystem::path folder;
  std::vector<StimulusFeature> features;
  std::vector<StimulusLayer> layers;  // back to front
  std::vector<StimulusFile> files;    // the manifest, then every layer's files
};

// Whether the folder has a manifest or finished pictures.
bool holds_stimuli(const std::filesystem::path& folder);

// Throws InputError for a faulty manifest, a missing file or SVG that would not be drawn as written.
// What only drawing can reveal is left to check_stimulus_set, in display/stimulus_check.hpp.
StimulusSet load_stimulus_set(const std::filesystem::path& folder);

// One layer as a particular item shows it.
struct LayerPicture {
  std::string file;
  std::map<std::string, std::string> recolour;  // only of colours that the file has
  std::optional<double> mirror_axis;

  auto operator<=>(const LayerPicture&) const = default;
};

// Back to front. `displayed` holds a 0 or 1 for each feature of the set, in the set's order.
std::vector<LayerPicture> pictures_of(const StimulusSet& set, const models::Stimulus& displayed);
// In a set of finished pictures. Throws InputError if it lacks this item.
const StimulusFile& item_picture(const StimulusSet& set, const models::Stimulus& displayed);

// Throws InputError if there is none.
const StimulusFile& file_named(const std::vector<StimulusFile>& files, const std::string& name);

bool is_jpeg(std::string_view contents);
bool is_svg(const std::filesystem::path& file);

}  // namespace kindred
