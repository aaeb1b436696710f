#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "models/core/progress.hpp"
#include "models/core/stimulus.hpp"
#include "runtime/drawing/typeface.hpp"
#include "runtime/stimuli/stimulus_set.hpp"

namespace kindred {

struct SheetItem {
  models::Stimulus displayed;  // as in ShownStimulus
  std::string label;
  std::string name;  // likewise
  bool operator==(const SheetItem&) const = default;
};

struct SheetGroup {
  std::string title;
  std::vector<SheetItem> items;
  std::optional<std::size_t> row_length;  // of a grid; otherwise rows are as long as fits
  std::size_t set = 0;                    // which of the sets draws them
};

// Writes a PNG: first, where binary features can be drawn apart, a key to their values, then the groups. Needs no
// display.
void write_stimulus_sheet(const StimulusSets& sets, const std::vector<SheetGroup>& groups,
                          const std::filesystem::path& file, const Typeface& typeface = {},
                          const Progress& progress = {});

}  // namespace kindred
