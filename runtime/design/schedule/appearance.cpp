#include <fmt/format.h>

#include <algorithm>

#include "runtime/design/schedule/study.hpp"

namespace kindred {

ShownStimulus Appearance::show(const models::Stimulus& features) const {
  ShownStimulus shown{features};
  for (const Part& part : parts) {
    const double value = part.follows ? features[*part.follows] : 0;
    shown.displayed.push_back(part.at(part.follows && reversed ? 1 - value : value));
  }
  return shown;
}

std::vector<FeatureRange> Appearance::shown_extent(const std::vector<FeatureRange>& extent) const {
  std::vector<FeatureRange> shown;
  shown.reserve(parts.size());
  for (const Part& part : parts) {
    const FeatureRange range = part.follows ? extent[*part.follows] : FeatureRange{};
    const auto [low, high] = std::minmax({part.at(range.low), part.at(range.high)});
    shown.push_back({low, high});
  }
  return shown;
}

std::string Appearance::name_of(const Item& item) const {
  if (set.kind == StimulusSet::Kind::named) return item.name;
  if (set.kind == StimulusSet::Kind::layers) return code_of(item.features);
  return fmt::format("{:.7g}", fmt::join(item.features, "; "));
}

}  // namespace kindred
