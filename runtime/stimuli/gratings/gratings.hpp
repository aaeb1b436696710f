#pragma once

#include "runtime/stimuli/stimulus_kind.hpp"

namespace kindred {

// Round patches of bars. An item displays the cycles across the patch, then the degrees anticlockwise from horizontal.
struct Gratings : StimulusKind {
  static constexpr std::string_view key = "gratings";
  // The mean light of every grating. The whole study has this surround, so that the eyes stay adapted to it.
  static constexpr std::uint8_t grey = 0xC4;
  Gratings(const Json& section, const std::filesystem::path& config_folder);

  [[nodiscard]] FeatureMapping read_mapping(const Json& stimuli) const override;
  [[nodiscard]] StimulusPainter painter(int size, const Typeface& typeface) const override;
  [[nodiscard]] std::string describe(const FeatureMapping& mapping) const override;
  [[nodiscard]] std::string caption(const models::Stimulus& displayed) const override;
  [[nodiscard]] std::string objection_to_ranges(const std::vector<FeatureRange>& shown,
                                                const std::string& reach) const override;
  [[nodiscard]] std::string objection_to_item(const models::Stimulus& displayed, int size) const override;
};

}  // namespace kindred
