#include "runtime/stimuli/layers/layers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "runtime/common/blanks.hpp"
#include "runtime/common/file_errors.hpp"
#include "runtime/common/text.hpp"
#include "runtime/drawing/svg/svg_layer.hpp"
#include "runtime/drawing/svg/svg_values.hpp"
#include "runtime/platform/encodings.hpp"

namespace kindred {
namespace {
namespace fs = std::filesystem;

std::vector<std::string> names_of(const std::vector<StimulusFeature>& features) {
  std::vector<std::string> names;
  names.reserve(features.size());
  for (const StimulusFeature& feature : features) names.push_back(feature.name);
  return names;
}

std::string read_name(const Json& json) {
  const std::string& name = json.text();
  if (trimmed(name).empty() || name.find_first_of("{}/\\") != std::string::npos) {
    json.fail("this name is blank or has a brace or a slash in it. Use a plain word, such as \"tail\".");
  }
  return name;
}

std::string read_colour(const std::string& text, const Json& place) {
  if (const auto colour = svg::colour_of(text); !colour || colour->hex != ascii_lower(text)) {
    place.fail(fmt::format("\"{}\" is not a colour. Write # and six digits, such as \"#f6a94a\".", text));
  }
  return ascii_lower(text);
}

void add_feature(Layers& set, const Json& json) {
  json.allow_keys({"name", "values", "recolour"});
  const Json& values = json.at("values");
  if (values.items().size() != 2) values.fail("a feature has two values. List them, as in [\"short\", \"long\"].");
  StimulusFeature feature{.name = read_name(json.at("name")),
                          .values = {read_name(values.items()[0]), read_name(values.items()[1])}};
  if (ascii_lower(feature.values[0]) == ascii_lower(feature.values[1])) {
    values.fail("the two values have the same name. Rename one.");
  }
  set.features.push_back(std::move(feature));
  set.recolour.emplace_back();
  if (const Json* recolour = json.find("recolour")) {
    for (const Json& swap : recolour->members()) {
      set.recolour.back()[read_colour(swap.key(), swap)] = read_colour(swap.text(), swap);
    }
  }
}

void add_features(Layers& set, const Json& json) {
  if (json.items().empty() || json.items().size() > models::max_features) {
    json.fail(fmt::format("there are {} features. List from 1 to {}.", json.items().size(), models::max_features));
  }
  std::set<std::string> names;
  for (const Json& item : json.items()) {
    add_feature(set, item);
    if (!names.insert(set.features.back().name).second) item.fail("an earlier feature has this name. Rename one.");
  }
}

// The name between a file pattern's first braces.
std::optional<std::string> first_slot(const std::string& pattern) {
  const std::size_t open = pattern.find('{');
  const std::size_t close = pattern.find('}', open);
  if (close == std::string::npos) return std::nullopt;
  return pattern.substr(open + 1, close - open - 1);
}

void add_file(Layers& set, const std::string& name, const Json& place) {
  const fs::path relative = fs::path(name).lexically_normal();
  if (relative.has_root_path() || relative.generic_string().starts_with("../")) {
    place.fail(fmt::format("{} lies outside the set's folder. Copy it in, so that the set is complete.", name));
  }
  if (!is_svg(relative) && !names_png_or_jpeg(relative)) {
    place.fail(fmt::format("\"{}\" is not .svg, .png or .jpg. Save the layer as one of them.", name));
  }
  if (std::ranges::count(set.files, name, &StimulusFile::name) > 0) return;
  const fs::path file = set.folder / name;
  if (!fs::exists(file)) {
    place.fail(fmt::format("{} is missing. Add it, or correct the name; capital letters count.", file.string()));
  }
  const StimulusFile& added = set.files.emplace_back(set.folder, name);
  if (is_svg(file)) read_svg(added.contents(), file);
}

// Adds every file that the pattern can stand for.
void add_files(Layers& set, const std::string& pattern, const Json& place) {
  const std::optional<std::string> slot = first_slot(pattern);
  if (!slot) return add_file(set, pattern, place);
  const auto feature = std::ranges::find(set.features, *slot, &StimulusFeature::name);
  if (feature == set.features.end()) {
    place.fail(fmt::format("there is no feature \"{}\". {}", *slot, suggestion(*slot, names_of(set.features))));
  }
  for (const std::string& value : feature->values) add_files(set, filled_in(pattern, feature->name, value), place);
}

StimulusLayer read_layer(const Json& json, const std::vector<StimulusFeature>& features) {
  json.allow_keys({"file", "mirror"});
  StimulusLayer layer{.file = json.at("file").text()};
  if (const Json* mirror = json.find("mirror")) {
    mirror->allow_keys({"feature", "axis"});
    layer.mirror = StimulusLayer::Mirror{.feature = mirror->at("feature").one_of(names_of(features))};
    if (const Json* axis = mirror->find("axis")) layer.mirror->axis = axis->number(0, 1);
  }
  return layer;
}

bool has_colour(const StimulusFile& file, const std::string& colour) {
  return is_svg(file.name) && ascii_lower(file.contents()).find(colour) != std::string::npos;
}

bool uses_colour(const Layers& set, const std::string& colour) {
  return std::ranges::any_of(set.files, [&](const StimulusFile& file) { return has_colour(file, colour); });
}

void check_features_act(const Layers& set, const Json& features) {
  std::set<std::string> replaced;
  for (std::size_t index = 0; index < set.features.size(); ++index) {
    const StimulusFeature& feature = set.features[index];
    const Json& place = features.items()[index];
    for (const auto& [colour, replacement] : set.recolour[index]) {
      if (!uses_colour(set, colour)) {
        place.fail(fmt::format("no SVG layer has the colour {}. Copy it as the layers write it.", colour));
      }
      if (!replaced.insert(colour).second) {
        place.fail(fmt::format("an earlier feature also replaces {}. Give each its own colours.", colour));
      }
    }
    const auto depends = [&](const StimulusLayer& layer) {
      return layer.file.find("{" + feature.name + "}") != std::string::npos ||
             (layer.mirror && layer.mirror->feature == index);
    };
    if (set.recolour[index].empty() && std::ranges::none_of(set.layers, depends)) {
      place.fail(
          fmt::format("nothing depends on \"{0}\", so its two values look the same. Add a layer such as "
                      "\"{0}-{{{0}}}.svg\", or remove the feature.",
                      feature.name));
    }
  }
}

}  // namespace

bool Layers::is_in(const fs::path& set_folder) {
  return fs::exists(visible_status(set_folder / stimulus_manifest_name));
}

Layers::Layers(const Json& /*section*/, const fs::path& set_folder) : StimulusKind(FeatureType::binary) {
  folder = set_folder;
  title = folder.filename().string();
  files.emplace_back(folder, std::string(stimulus_manifest_name));
  const Json manifest = Json::parse(decoded(files.front().contents()), files.front().path.string());
  manifest.allow_keys({"features", "layers"});

  add_features(*this, manifest.at("features"));
  for (const Json& layer : manifest.at("layers").items()) {
    layers.push_back(read_layer(layer, features));
    add_files(*this, layers.back().file, layer.at("file"));
  }
  check_features_act(*this, manifest.at("features"));
}

std::vector<LayerPicture> Layers::pictures_of(const models::Stimulus& displayed) const {
  if (displayed.size() != features.size() || !models::is_binary(displayed)) {
    throw std::invalid_argument("A displayed item needs a 0 or 1 for each feature of its stimulus set.");
  }

  Recolouring colours;
  for (std::size_t index = 0; index < displayed.size(); ++index) {
    if (displayed[index] == 1) colours.insert(recolour[index].begin(), recolour[index].end());
  }

  std::vector<LayerPicture> pictures;
  for (const StimulusLayer& layer : layers) {
    LayerPicture picture{.file = layer.file};
    for (std::size_t index = 0; index < displayed.size(); ++index) {
      const StimulusFeature& feature = features[index];
      picture.file = filled_in(picture.file, feature.name, feature.values[displayed[index] == 1 ? 1 : 0]);
    }
    const StimulusFile& file = file_named(files, picture.file);
    for (const auto& swap : colours) {
      if (has_colour(file, swap.first)) picture.recolour.insert(swap);
    }
    if (layer.mirror && displayed[layer.mirror->feature] == 1) picture.mirror_axis = layer.mirror->axis;
    pictures.push_back(std::move(picture));
  }
  return pictures;
}

std::vector<StimulusFile> Layers::pictures_in(const DisplayedItem& item) const {
  std::vector<StimulusFile> used;
  for (const LayerPicture& picture : pictures_of(item.displayed)) {
    if (picture.recolour.empty()) used.push_back(file_named(files, picture.file));
  }
  return used;
}

}  // namespace kindred
