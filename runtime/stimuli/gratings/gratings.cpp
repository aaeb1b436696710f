#include "runtime/stimuli/gratings/gratings.hpp"

#include <fmt/core.h>

#include <cmath>

namespace kindred {
namespace {

// With fewer cycles a patch has no bars to count, and with more they are too fine for a small screen's pixels.
constexpr FeatureRange drawable_cycles{1, 50};
// Bars look the same after half a turn, so this keeps the two ends of the range 20 degrees apart.
constexpr double widest_turn = 160;
// With fewer pixels than this to a cycle, the pixels' own pattern shows in the bars.
constexpr int least_pixels_per_cycle = 3;

void add_grating_part(const Json& gratings, const std::string& name, const std::string& unit, FeatureMapping& mapping) {
  FeatureMapping::Part& part = mapping.parts.emplace_back();
  const Json* json = gratings.find(name);
  if (json != nullptr && json->is_number()) {
    part.base = config::read_numbers(*json, 1)[0];
    return;
  }
  part.follows = mapping.feature_names.size();
  mapping.feature_names.push_back(name);
  if (json == nullptr) return;
  if (!json->is_object()) {
    json->fail(fmt::format(R"(Write a number to hold this fixed, or {{"values": [0, 100], "{}": [5, 20]}}.)", unit));
  }
  json->allow_keys({"values", unit});
  const auto two_different = [&](std::string_view key) {
    std::vector<double> ends = config::read_numbers(json->at(key), 2);
    if (std::abs(ends[0] - ends[1]) < 1e-9) json->at(key).fail("These two numbers are the same. Give two that differ.");
    return ends;
  };
  const std::vector<double> values = two_different("values");
  const std::vector<double> shown = two_different(unit);
  part.slope = (shown[1] - shown[0]) / (values[1] - values[0]);
  part.base = shown[0] - part.slope * values[0];
}

}  // namespace

Gratings::Gratings(const Json& section, const std::filesystem::path& /*config_folder*/)
    : StimulusKind(FeatureType::continuous) {
  section.allow_keys({"frequency", "orientation"});
  features = {{.name = "frequency", .unit = "cycles"}, {.name = "orientation", .unit = "degrees"}};
  surround = grey;
}

FeatureMapping Gratings::read_mapping(const Json& stimuli) const {
  FeatureMapping mapping;
  const Json& json = stimuli.at(key);
  for (const StimulusFeature& feature : features) add_grating_part(json, feature.name, feature.unit, mapping);
  if (mapping.feature_names.empty()) json.fail("Every feature is fixed. Leave at least one to vary.");
  return mapping;
}

std::string Gratings::describe(const FeatureMapping& mapping) const {
  std::string text;
  for (std::size_t i = 0; i < mapping.parts.size(); ++i) {
    const FeatureMapping::Part& part = mapping.parts[i];
    const std::string varying = part.follows ? fmt::format(" {} {:.4g} x feature {}", part.slope < 0 ? '-' : '+',
                                                           std::abs(part.slope), *part.follows + 1)
                                             : ", held fixed";
    text += fmt::format("  {}: {:.4g}{}\n", i == 0 ? "Cycles across the patch" : "Degrees from horizontal", part.base,
                        varying);
  }
  return text;
}

std::string Gratings::caption(const models::Stimulus& displayed) const {
  return fmt::format("\n{:.1f} cycles, {:.0f}\u00B0", displayed[0], displayed[1]);
}

std::string Gratings::objection_to_ranges(const std::vector<FeatureRange>& shown, const std::string& reach) const {
  constexpr double rounding = 1e-9;
  const bool too_low = shown[0].low < drawable_cycles.low - rounding;
  if (too_low || shown[0].high > drawable_cycles.high + rounding) {
    return fmt::format(
        R"(A grating here could have {:.4g} cycles, and only {} to {} can be drawn.{} Change the items, or "frequency" )"
        R"(under "gratings".)",
        std::round((too_low ? shown[0].low : shown[0].high) / rounding) * rounding + 0.0, drawable_cycles.low,
        drawable_cycles.high, reach);
  }
  if (shown[1].high - shown[1].low > widest_turn + rounding) {
    return fmt::format(
        R"(Orientations here run from {:.4g} to {:.4g} degrees. Bars look the same every 180, so unlike items would )"
        R"(look alike.{} Keep them within {} degrees: change the items, or "orientation" under "gratings".)",
        shown[1].low, shown[1].high, reach, widest_turn);
  }
  return {};
}

std::string Gratings::objection_to_item(const models::Stimulus& displayed, int size) const {
  const double needed = displayed.at(0) * least_pixels_per_cycle;
  if (needed <= size) return {};
  return fmt::format(
      "A grating of {:.3g} cycles needs a stimulus {:.0f} pixels wide, and here it has {}. Use the whole "
      "screen or a larger stimulus, or lower the frequencies.",
      displayed[0], std::ceil(needed), size);
}

}  // namespace kindred
