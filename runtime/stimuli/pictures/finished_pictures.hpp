#pragma once

#include "runtime/stimuli/stimulus_kind.hpp"

namespace kindred {

// A folder in which each item is a picture named after its code, like 0110.png. The features are f1, f2 and so on.
struct FinishedPictures : StimulusKind {
  static constexpr std::string_view key = "set";
  static bool is_in(const std::filesystem::path& set_folder);
  FinishedPictures(const Json& section, const std::filesystem::path& set_folder);

  [[nodiscard]] StimulusPainter painter(int size, const Typeface& typeface) const override;
  [[nodiscard]] std::vector<StimulusFile> pictures_in(const DisplayedItem& item) const override;
  [[nodiscard]] std::vector<std::string> check() const override;
  [[nodiscard]] std::string objection_to_item(const models::Stimulus& displayed, int size) const override;
};

}  // namespace kindred
