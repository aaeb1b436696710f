#pragma once

#include <map>

#include "runtime/stimuli/stimulus_kind.hpp"

namespace kindred {

// Words and pictures without features. An item is the picture under its name or, if there is none, the name as a word.
struct NamedItems : StimulusKind {
  static constexpr std::string_view key{};  // a config with no "stimuli" lists them in its categories
  NamedItems() : StimulusKind(FeatureType::absent) {}
  NamedItems(const Json& config, const std::filesystem::path& config_folder);

  [[nodiscard]] StimulusPainter painter(int size, const Typeface& typeface) const override;
  [[nodiscard]] std::vector<StimulusFile> pictures_in(const DisplayedItem& item) const override;
  [[nodiscard]] std::vector<std::string> check() const override;
  [[nodiscard]] bool is_word(const std::string& name) const override { return !pictures.contains(name); }

  std::map<std::string, std::string> pictures;  // from an item's name to that of one of `files`
};

}  // namespace kindred
