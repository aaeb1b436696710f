#include "runtime/stimuli/stimulus_kind.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace kindred {
namespace {

void follow_features(const Json& features, const std::vector<std::string>& part_names, FeatureMapping& mapping) {
  for (const Json& feature : config::read_list(features, 1, part_names.size(), "features")) {
    std::string name;
    for (const Json& yoked :
         feature.is_list() ? config::read_list(feature, 1, part_names.size(), "features") : std::vector{feature}) {
      FeatureMapping::Part& part = mapping.parts[yoked.one_of(part_names)];
      if (part.follows) yoked.fail(fmt::format("\"{}\" is listed twice. Keep only one.", yoked.text()));
      part.follows = mapping.feature_names.size();
      name += (name.empty() ? "" : "+") + yoked.text();
    }
    mapping.feature_names.push_back(name);
  }
}

}  // namespace

models::Stimulus FeatureMapping::displayed(const models::Stimulus& features) const {
  models::Stimulus shown;
  for (const Part& part : parts) {
    const double value = part.follows ? features[*part.follows] : 0;
    shown.push_back(part.at(part.follows && reversed ? 1 - value : value));
  }
  return shown;
}

std::vector<FeatureRange> FeatureMapping::shown_extent(const std::vector<FeatureRange>& extent) const {
  std::vector<FeatureRange> shown;
  shown.reserve(parts.size());
  for (const Part& part : parts) {
    const FeatureRange range = part.follows ? extent[*part.follows] : FeatureRange{};
    const auto [low, high] = std::minmax({part.at(range.low), part.at(range.high)});
    shown.push_back({low, high});
  }
  return shown;
}

FeatureMapping StimulusKind::read_mapping(const Json& stimuli) const {
  FeatureMapping mapping;
  std::vector<std::string> part_names;
  part_names.reserve(features.size());
  for (const StimulusFeature& feature : features) part_names.push_back(feature.name);
  mapping.parts.resize(part_names.size());
  const Json fixed = config::section_of(stimuli, "fixed");
  fixed.allow_keys(part_names);
  if (const Json* listed = stimuli.find("features")) follow_features(*listed, part_names, mapping);

  for (std::size_t i = 0; i < part_names.size(); ++i) {
    FeatureMapping::Part& part = mapping.parts[i];
    if (const Json* value = fixed.find(part_names[i])) {
      if (part.follows) value->fail(R"(This feature also varies. Remove it from "features" or from "fixed".)");
      part.base = value->one_of(features[i].values);
    } else if (stimuli.find("features") == nullptr) {
      part.follows = mapping.feature_names.size();
      mapping.feature_names.push_back(part_names[i]);
    }
  }
  if (mapping.feature_names.empty() && !features.empty())
    fixed.fail("Every feature is fixed. Leave at least one to vary.");
  return mapping;
}

std::string StimulusKind::describe(const FeatureMapping& mapping) const {
  if (features.empty()) return {};
  const std::string text =
      fmt::format("  Features, in the order of an item's {}: {}\n",
                  feature_type == FeatureType::binary ? "code" : "numbers", fmt::join(mapping.feature_names, ", "));
  std::vector<std::string> fixed;
  for (std::size_t i = 0; i < mapping.parts.size(); ++i) {
    if (mapping.parts[i].follows) continue;
    const double value = mapping.parts[i].base;
    fixed.push_back(
        fmt::format("{} ({})", features[i].name,
                    features[i].values.empty() ? fmt::to_string(value) : features[i].values[value == 0 ? 0 : 1]));
  }
  return fixed.empty() ? text : text + fmt::format("  Held fixed: {}\n", fmt::join(fixed, ", "));
}

}  // namespace kindred
