#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/core/progress.hpp"
#include "runtime/design/schedule/study.hpp"
#include "runtime/drawing/sdl.hpp"

namespace kindred::console {

struct PreviewPicture {
  Surface pixels;  // RGBA32, at twice the size at which it is shown, for dense displays
  std::string caption;
};

struct Gallery {
  std::string title;
  std::vector<PreviewPicture> pictures;
  std::optional<std::size_t> row_length;  // as in SheetGroup
  std::size_t typical = 0;                // the picture that stands for the rest
  std::vector<std::string> about;         // a phase's length, and the course of its trials
};

// What one possible participant in a cell would see. Needs no display.
struct Preview {
  std::vector<Gallery> stimuli;
  std::vector<Gallery> phases;  // each one's pages and first trial
};
Preview paint_preview(const Study& study, const kindred::Cell& cell, const Progress& progress);

// A study in the gallery.
struct StudyCard {
  std::filesystem::path file;
  std::string sentence;  // the first of its opening comment
  std::vector<Surface> items;
};
StudyCard paint_card(const std::filesystem::path& file);

}  // namespace kindred::console
