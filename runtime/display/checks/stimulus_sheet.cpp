#include "runtime/display/checks/stimulus_sheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <span>

#include "runtime/drawing/bitmap_file.hpp"
#include "runtime/drawing/picture_store.hpp"
#include "runtime/drawing/text_painter.hpp"
#include "runtime/storage/export/output_folder.hpp"

namespace kindred {
namespace {

// The sheet, in pixels.
constexpr int columns = 10;
constexpr int item_size = 180;
constexpr int gap = 12;
constexpr int margin = 32;
constexpr int sheet_width = 2 * margin + columns * (item_size + gap) - gap;
constexpr SDL_Color paper{250, 250, 248, SDL_ALPHA_OPAQUE};
constexpr SDL_Color card{222, 222, 222, SDL_ALPHA_OPAQUE};
constexpr SDL_Color sheet_ink{40, 40, 46, SDL_ALPHA_OPAQUE};

// Things are placed first and drawn afterwards, when the sheet's height is known.
class Sheet {
 public:
  Sheet(const StimulusSets& sets, const Typeface& typeface) : text_painter_(typeface) {
    for (const StimulusSet& set : sets) painters_.push_back(set->painter(item_size, typeface));
  }

  void add(const SheetGroup& group) {
    const TextStyle title{.size = 26,
                          .colour = sheet_ink,
                          .bold = true,
                          .alignment = Alignment::start,
                          .max_width = sheet_width - 2 * margin};
    bottom_ += add_text(group.title, title, margin, bottom_) + gap;
    const std::size_t length = std::min<std::size_t>(group.row_length.value_or(columns), columns);
    for (std::size_t first = 0; first < group.items.size(); first += length) {
      add_row(std::span(group.items).subspan(first, std::min(length, group.items.size() - first)), group.set);
    }
    bottom_ += gap;
  }

  std::string png() {
    const Surface page = own(SDL_CreateRGBSurfaceWithFormat(0, sheet_width, bottom_, 24, SDL_PIXELFORMAT_RGB24),
                             "make room for a sheet");
    const auto fill = [&](const SDL_Rect* area, SDL_Color colour) {
      SDL_FillRect(page.get(), area, SDL_MapRGB(page->format, colour.r, colour.g, colour.b));
    };
    fill(nullptr, paper);
    for (auto& [item, set, place] : items_) {
      fill(&place, card);
      SDL_BlitSurface(painters_.at(set)({item.displayed, item.name}).get(), nullptr, page.get(), &place);
    }
    for (auto& [text, place] : texts_) SDL_BlitSurface(text.get(), nullptr, page.get(), &place);

    return png_of(*page);
  }

 private:
  void add_row(std::span<const SheetItem> row, std::size_t set) {
    const TextStyle label{.size = 16, .colour = sheet_ink, .max_width = item_size};
    int left = margin;
    int label_height = 0;
    for (const SheetItem& item : row) {
      items_.emplace_back(item, set, SDL_Rect{left, bottom_, item_size, item_size});
      label_height = std::max(label_height, add_text(item.label, label, left, bottom_ + item_size + gap / 3));
      left += item_size + gap;
    }
    bottom_ += item_size + label_height + 2 * gap;
  }

  // Returns the text's height.
  int add_text(const std::string& text, const TextStyle& style, int left, int top) {
    if (text.empty()) return 0;
    Surface letters = text_painter_.paint(text, style);
    if (style.alignment == Alignment::centre) left += (style.max_width - letters->w) / 2;
    const SDL_Rect place{left, top, letters->w, letters->h};
    texts_.emplace_back(std::move(letters), place);
    return place.h;
  }

  std::vector<StimulusPainter> painters_;
  TextPainter text_painter_;
  std::vector<std::tuple<SheetItem, std::size_t, SDL_Rect>> items_;
  std::vector<std::pair<Surface, SDL_Rect>> texts_;
  int bottom_ = margin;
};

SheetGroup key_to(const StimulusSet& set, std::size_t set_index) {
  SheetGroup key{.title = "Both values of each feature", .set = set_index};
  const models::Stimulus plain(set->features.size(), 0);
  for (std::size_t index = 0; index < set->features.size(); ++index) {
    const StimulusFeature& feature = set->features[index];
    key.items.push_back({plain, fmt::format("{}: {}", feature.name, feature.values[0])});
    key.items.push_back({plain, fmt::format("{}: {}", feature.name, feature.values[1])});
    key.items.back().displayed[index] = 1;
  }
  return key;
}

}  // namespace

void write_stimulus_sheet(const StimulusSets& sets, const std::vector<SheetGroup>& groups,
                          const std::filesystem::path& file, const Typeface& typeface, const Progress& progress) {
  std::vector<StimulusFile> pictures;
  for (const SheetGroup& group : groups) {
    for (const SheetItem& item : group.items)
      std::ranges::move(sets.at(group.set)->pictures_in({item.displayed, item.name}), std::back_inserter(pictures));
  }
  picture_store().read_ahead(pictures, item_size, progress);
  Sheet sheet(sets, typeface);
  for (std::size_t set = 0; set < sets.size(); ++set) {
    if (sets[set]->feature_type == FeatureType::binary && !sets[set]->has_whole_pictures)
      sheet.add(key_to(sets[set], set));
  }
  for (const SheetGroup& group : groups) sheet.add(group);
  write_output(file, sheet.png());
}

}  // namespace kindred
