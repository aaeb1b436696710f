// Draws items from their layers, and checks what only drawing can reveal.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "models/core/errors.hpp"
#include "runtime/common/codes.hpp"
#include "runtime/drawing/differences.hpp"
#include "runtime/drawing/picture_store.hpp"
#include "runtime/drawing/svg_picture.hpp"
#include "runtime/stimuli/layers/layers.hpp"

namespace kindred {
namespace {

SDL_Rect drawn_area(const SDL_Surface& layer) {
  int left = layer.w;
  int top = layer.h;
  int right = 0;
  int bottom = 0;
  for (int y = 0; y < layer.h; ++y) {
    const SDL_Color* row = row_of(layer, y);
    for (int x = 0; x < layer.w; ++x) {
      if (row[x].a == 0) continue;
      left = std::min(left, x);
      top = std::min(top, y);
      right = std::max(right, x + 1);
      bottom = y + 1;
    }
  }
  return right == 0 ? SDL_Rect{} : SDL_Rect{left, top, right - left, bottom - top};
}

class LayerPainter {
 public:
  LayerPainter(Layers set, int size) : set_(std::move(set)), size_(size) {}

  Surface operator()(const DisplayedItem& wanted) {
    Surface item = clear_surface(size_, size_);
    for (const LayerPicture& picture : set_.pictures_of(wanted.displayed)) {
      const auto& [pixels, place] = patch_for(picture);
      SDL_Rect shown{};
      if (SDL_IntersectRect(&place, &item->clip_rect, &shown) == SDL_FALSE) continue;
      for (int y = shown.y; y < shown.y + shown.h; ++y) {
        const SDL_Color* upper = row_of(*pixels, y - place.y) + (shown.x - place.x);
        SDL_Color* lower = row_of(*item, y) + shown.x;
        std::transform(upper, upper + shown.w, lower, lower, over);
      }
    }
    return item;
  }

  // The part of a layer that is not clear, and where it lies in the square.
  struct Patch {
    std::shared_ptr<SDL_Surface> pixels;
    SDL_Rect place{};
  };

  const Patch& patch_for(const LayerPicture& picture) {
    if (const auto known = patches_.find(picture); known != patches_.end()) return known->second;

    const StimulusFile& file = file_named(set_.files, picture.file);
    const Surface layer = picture.recolour.empty()
                              ? fitted_picture(file, {size_, size_})
                              : draw_svg(read_svg(file.contents(), file.path, picture.recolour), size_);
    if (!page_) page_ = SDL_Rect{(size_ - layer->w) / 2, (size_ - layer->h) / 2, layer->w, layer->h};
    if (std::abs(layer->w - page_->w) > 1 || std::abs(layer->h - page_->h) > 1) {
      throw InputError(
          fmt::format("{}: has other proportions than {}. Export every layer with the whole page, uncropped.",
                      file.path.string(), patches_.begin()->first.file));
    }

    const SDL_Rect area = drawn_area(*layer);
    Patch patch{.pixels = clear_surface(area.w, area.h),
                .place = {page_->x + area.x, page_->y + area.y, area.w, area.h}};
    for (int y = 0; y < area.h; ++y) {
      SDL_Color* row = row_of(*patch.pixels, y);
      std::copy_n(row_of(*layer, area.y + y) + area.x, area.w, row);
      if (picture.mirror_axis) std::reverse(row, row + area.w);
    }
    if (picture.mirror_axis) {
      const int width = std::min(layer->w, size_);
      patch.place.x = page_->x + static_cast<int>(std::lround(2 * *picture.mirror_axis * width)) - area.x - area.w;
    }
    return patches_.emplace(picture, std::move(patch)).first->second;
  }

 private:
  Layers set_;
  int size_;
  std::optional<SDL_Rect> page_;  // where the layers' common page lies in the square
  std::map<LayerPicture, Patch> patches_;
};

[[noreturn]] void refuse_look_alike(const Layers& set, const models::Stimulus& item, std::size_t index) {
  std::string others;
  for (std::size_t other = 0; other < item.size(); ++other) {
    if (other == index) continue;
    const StimulusFeature& feature = set.features[other];
    others += fmt::format("{} {} is {}", others.empty() ? " when" : ",", feature.name,
                          feature.values[item[other] == 1 ? 1 : 0]);
  }
  const StimulusFeature& feature = set.features[index];
  throw InputError(fmt::format(
      "{}: the values \"{}\" and \"{}\" of the feature \"{}\" look the same{}. Make their pictures differ more, and "
      "see that no later layer covers them: every layer but the first needs a transparent background.",
      (set.folder / stimulus_manifest_name).string(), feature.values[0], feature.values[1], feature.name, others));
}

// Too many items may exist to draw them all. These show every feature beside each value of every other one.
std::vector<models::Stimulus> items_to_check(std::size_t features) {
  std::vector<models::Stimulus> items;
  for (const double value : {0.0, 1.0}) {
    const models::Stimulus uniform(features, value);
    items.push_back(uniform);
    for (std::size_t index = 0; index < features; ++index) items.push_back(flipped(uniform, index));
  }
  return items;
}

}  // namespace

StimulusPainter Layers::painter(int size, const Typeface& /*typeface*/) const { return LayerPainter(*this, size); }

std::vector<std::string> Layers::check() const {
  LayerPainter paint(*this, check_size);
  // A file named after many features may be in none of the items that are compared.
  for (const StimulusFile& file : files) {
    if (file.name != stimulus_manifest_name) paint.patch_for({.file = file.name});
  }
  for (const models::Stimulus& item : items_to_check(features.size())) {
    const Surface picture = paint({item});
    for (std::size_t index = 0; index < item.size(); ++index) {
      if (look_the_same(*picture, *paint({flipped(item, index)}))) refuse_look_alike(*this, item, index);
    }
  }
  return {};
}

}  // namespace kindred
