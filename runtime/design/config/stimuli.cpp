// What a config's items look like: layered pictures, gratings, or words and pictures known by name.
#include <fmt/format.h>

#include <algorithm>

#include "runtime/common/files.hpp"
#include "runtime/common/text.hpp"
#include "runtime/design/config/sections.hpp"

namespace kindred::config {
namespace {
namespace fs = std::filesystem;

// With fewer cycles a patch has no bars to count, and with more they are too fine for a small screen's pixels.
constexpr FeatureRange drawable_cycles{1, 50};
// Bars look the same after half a turn, so this keeps the two ends of the range 20 degrees apart.
constexpr double widest_turn = 160;
constexpr std::size_t max_named_items = 200;  // in one category
constexpr std::size_t max_word_bytes = 200;

// A folder beside the config comes before a shipped set of the same name.
fs::path find_stimulus_set(const Json& json, const fs::path& config_folder) {
  const fs::path shipped = resource_folder() / "assets" / "stimuli";
  for (const fs::path& folder : {config_folder / json.text(), shipped / json.text()}) {
    if (holds_stimuli(folder)) return folder;
  }
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(shipped)) names.push_back(entry.path().filename().string());
  const fs::path folder = config_folder / json.text();
  if (fs::is_directory(folder)) {
    json.fail(
        fmt::format("{} holds no stimulus set. Name each finished picture by its code alone, like 0110.png or "
                    "0110.jpg, or describe "
                    "the layers in a {}.",
                    folder.string(), stimulus_manifest_name));
  }
  json.fail(
      fmt::format("There is no folder {}. Give a set's folder, relative to this file, or a shipped set's name. {}",
                  folder.string(), suggestion(json.text(), names)));
}

void follow_features(const Json& features, const std::vector<std::string>& part_names, Appearance& appearance) {
  for (const Json& feature : read_list(features, 1, part_names.size(), "features")) {
    std::string name;
    for (const Json& yoked :
         feature.is_list() ? read_list(feature, 1, part_names.size(), "features") : std::vector{feature}) {
      Appearance::Part& part = appearance.parts[yoked.one_of(part_names)];
      if (part.follows) yoked.fail(fmt::format("\"{}\" is listed twice. Keep only one.", yoked.text()));
      part.follows = appearance.feature_names.size();
      name += (name.empty() ? "" : "+") + yoked.text();
    }
    appearance.feature_names.push_back(name);
  }
}

Appearance read_layered(const Json& json, const fs::path& config_folder) {
  Appearance appearance{.set = load_stimulus_set(find_stimulus_set(json.at("set"), config_folder))};
  std::vector<std::string> part_names;
  part_names.reserve(appearance.set.features.size());
  for (const StimulusFeature& feature : appearance.set.features) part_names.push_back(feature.name);
  appearance.parts.resize(part_names.size());
  const Json fixed = section_of(json, "fixed");
  fixed.allow_keys(part_names);
  if (const Json* features = json.find("features")) follow_features(*features, part_names, appearance);

  for (std::size_t i = 0; i < part_names.size(); ++i) {
    Appearance::Part& part = appearance.parts[i];
    if (const Json* value = fixed.find(part_names[i])) {
      if (part.follows) value->fail(R"(This feature also varies. Remove it from "features" or from "fixed".)");
      const auto& values = appearance.set.features[i].values;
      part.base = value->one_of({values.begin(), values.end()});
    } else if (json.find("features") == nullptr) {
      part.follows = appearance.feature_names.size();
      appearance.feature_names.push_back(part_names[i]);
    }
  }
  if (appearance.feature_names.empty()) fixed.fail("Every feature is fixed. Leave at least one to vary.");
  return appearance;
}

void add_grating_part(const Json& gratings, const std::string& name, const std::string& unit, Appearance& appearance) {
  appearance.set.features.push_back({.name = name});
  Appearance::Part& part = appearance.parts.emplace_back();
  const Json* json = gratings.find(name);
  if (json != nullptr && json->is_number()) {
    part.base = read_numbers(*json, 1)[0];
    return;
  }
  part.follows = appearance.feature_names.size();
  appearance.feature_names.push_back(name);
  if (json == nullptr) return;
  if (!json->is_object()) {
    json->fail(fmt::format(R"(Write a number to hold this fixed, or {{"values": [0, 100], "{}": [5, 20]}}.)", unit));
  }
  json->allow_keys({"values", unit});
  const auto two_different = [&](std::string_view key) {
    std::vector<double> ends = read_numbers(json->at(key), 2);
    if (std::abs(ends[0] - ends[1]) < 1e-9) json->at(key).fail("These two numbers are the same. Give two that differ.");
    return ends;
  };
  const std::vector<double> values = two_different("values");
  const std::vector<double> shown = two_different(unit);
  part.slope = (shown[1] - shown[0]) / (values[1] - values[0]);
  part.base = shown[0] - part.slope * values[0];
}

Appearance read_gratings(const Json& json) {
  json.allow_keys({"frequency", "orientation"});
  Appearance appearance{.set = {.kind = StimulusSet::Kind::gratings}};
  add_grating_part(json, "frequency", "cycles", appearance);
  add_grating_part(json, "orientation", "degrees", appearance);
  if (appearance.feature_names.empty()) json.fail("Every feature is fixed. Leave at least one to vary.");
  return appearance;
}

// A text that ends like a picture's file is one, so that no file's name is ever shown as a word.
bool names_a_picture(const std::string& text) {
  const std::vector<std::string> endings{".png", ".svg", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp"};
  return std::ranges::count(endings, ascii_lower(fs::path(trimmed(text)).extension().string())) > 0;
}

// `pictures` has the file, or else nothing, of every name so far: an item may be in several categories.
std::string read_named_item(const Json& json, std::vector<std::string>& taken,
                            std::map<std::string, std::string>& pictures, StimulusSet& set) {
  if (json.is_object()) json.allow_keys({"name", "picture"});
  const Json& written = json.is_object() ? json.at("name") : json;
  const bool bare_file = !json.is_object() && names_a_picture(json.text());
  const Json* file = json.is_object() ? json.find("picture") : bare_file ? &json : nullptr;
  std::string name = trimmed(bare_file ? fs::path(json.text()).stem().string() : written.text());
  if (name.empty() || name.size() > max_word_bytes) {
    written.fail(fmt::format("Give a word or a short phrase, of up to {} bytes.", max_word_bytes));
  }
  if (std::ranges::count(taken, ascii_lower(name)) > 0) {
    written.fail(fmt::format(R"("{}" is listed twice in this category. Keep only one.)", name));
  }
  taken.push_back(ascii_lower(name));
  const std::string picture = file != nullptr ? add_picture_file(*file, set.folder, set.files) : "";
  if (pictures.emplace(name, picture).first->second != picture) {
    json.fail(fmt::format(
        R"(An earlier item called "{}" looks different. Rename one; a picture can be {{"name": ..., "picture": ...}}.)",
        name));
  }
  if (!picture.empty()) set.pictures[name] = picture;
  return name;
}

}  // namespace

Appearance read_appearance(const Json& config, const fs::path& folder) {
  if (config.find("stimuli") == nullptr) {
    const auto lists_items = [](const Json& category) { return category.find("items") != nullptr; };
    if (std::ranges::none_of(config.at("categories").items(), lists_items)) {
      config.fail(R"(There is nothing to show. Add "stimuli" or, to rate words or pictures, each category's "items".)");
    }
    return {.set = {.kind = StimulusSet::Kind::named, .folder = folder}};
  }
  const Json& json = config.at("stimuli");
  json.allow_keys({"set", "features", "fixed", "gratings"});
  const Json* gratings = json.find("gratings");
  if (gratings == nullptr) return read_layered(json, folder);
  for (const Json& member : json.members()) {
    if (&member == gratings || member.is_null()) continue;
    member.fail(fmt::format(R"("{}" does not go with "gratings". Remove one of them.)", member.key()));
  }
  return read_gratings(*gratings);
}

ItemPool read_named_items(const Json& categories, StimulusSet& set) {
  ItemPool pool;
  std::map<std::string, std::string> pictures;
  for (std::size_t category = 0; category < categories.items().size(); ++category) {
    std::vector<std::string> taken;
    for (const Json& item : read_list(categories.items()[category].at("items"), 2, max_named_items, "items")) {
      pool.transfer.push_back({.category = category, .name = read_named_item(item, taken, pictures, set)});
    }
  }
  return pool;
}

models::Stimulus read_item(const Json& json, const Appearance& appearance) {
  const std::size_t features = appearance.feature_names.size();
  if (appearance.set.kind == StimulusSet::Kind::gratings) {
    models::Stimulus item = read_numbers(json, features);
    check_gratings({.prototypes = {item}}, appearance, json);
    return item;
  }
  if (!json.is_text() || json.text().size() != features || !is_binary_code(json.text())) {
    json.fail(fmt::format(R"({} is not an item. Write a 0 or 1 for each of the {} features, in quotes: "{}".)",
                          json.compact(), features, Code(features, '1')));
  }
  return features_of(json.text());
}

void check_gratings(const ItemPool& pool, const Appearance& appearance, const Json& place) {
  const std::vector<FeatureRange> shown = appearance.shown_extent(extent_of(pool));
  const std::string reach =
      pool.normals.empty() ? "" : fmt::format(" Items are drawn up to {} SD from their mean.", normal_reach_in_sds);
  constexpr double rounding = 1e-9;
  const bool too_low = shown[0].low < drawable_cycles.low - rounding;
  if (too_low || shown[0].high > drawable_cycles.high + rounding) {
    place.fail(fmt::format(
        R"(A grating here could have {:.4g} cycles, and only {} to {} can be drawn.{} Change the items, or "frequency" )"
        R"(under "gratings".)",
        std::round((too_low ? shown[0].low : shown[0].high) / rounding) * rounding + 0.0, drawable_cycles.low,
        drawable_cycles.high, reach));
  }
  if (shown[1].high - shown[1].low > widest_turn + rounding) {
    place.fail(fmt::format(
        R"(Orientations here run from {:.4g} to {:.4g} degrees. Bars look the same every 180, so unlike items would )"
        R"(look alike.{} Keep them within {} degrees: change the items, or "orientation" under "gratings".)",
        shown[1].low, shown[1].high, reach, widest_turn));
  }
}

}  // namespace kindred::config
