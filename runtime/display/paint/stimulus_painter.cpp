#include "runtime/display/paint/stimulus_painter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "models/core/errors.hpp"
#include "runtime/display/paint/palette.hpp"
#include "runtime/display/paint/picture_file.hpp"
#include "runtime/display/paint/svg_picture.hpp"

namespace kindred {
namespace {

constexpr std::size_t most_bytes_kept = 1U << 30;  // of finished pictures
constexpr double word_size = 0.11;                 // as a share of the square

Surface in_middle(SDL_Surface& picture, int size) {
  Surface square = clear_surface(size, size);
  SDL_Rect place{(size - picture.w) / 2, (size - picture.h) / 2, 0, 0};
  SDL_SetSurfaceBlendMode(&picture, SDL_BLENDMODE_NONE);
  SDL_BlitSurface(&picture, nullptr, square.get(), &place);
  return square;
}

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

}  // namespace

StimulusPainter::StimulusPainter(StimulusSet set, int size, Typeface typeface)
    : set_(std::move(set)), size_(size), typeface_(std::move(typeface)) {
  if (size < 1) throw std::invalid_argument("A stimulus needs at least one pixel.");
}

const StimulusPainter::Patch& StimulusPainter::patch_for(const LayerPicture& picture) {
  if (const auto known = patches_.find(picture); known != patches_.end()) return known->second;

  const Surface layer = picture_in_square(set_.folder / picture.file, file_named(set_.files, picture.file).contents,
                                          size_, picture.recolour);
  if (!page_) page_ = SDL_Rect{(size_ - layer->w) / 2, (size_ - layer->h) / 2, layer->w, layer->h};
  if (std::abs(layer->w - page_->w) > 1 || std::abs(layer->h - page_->h) > 1) {
    throw InputError(
        fmt::format("{}: has other proportions than {}. Export every layer with the whole page, uncropped.",
                    (set_.folder / picture.file).string(), patches_.begin()->first.file));
  }

  const SDL_Rect area = drawn_area(*layer);
  Patch patch{.pixels = clear_surface(area.w, area.h), .place = {page_->x + area.x, page_->y + area.y, area.w, area.h}};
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

Surface StimulusPainter::paint(const models::Stimulus& displayed, const std::string& name) {
  if (!set_.layers.empty()) return stack(pictures_of(set_, displayed));
  if (set_.kind == StimulusSet::Kind::layers) return paint_finished(item_picture(set_, displayed));
  if (set_.kind == StimulusSet::Kind::gratings) return paint_grating(displayed.at(0), displayed.at(1), size_);
  const auto file = set_.pictures.find(name);
  return file == set_.pictures.end() ? paint_word(name) : paint_finished(file_named(set_.files, file->second));
}

Surface StimulusPainter::paint_finished(const StimulusFile& file) {
  if (const auto known = finished_.find(file.name); known != finished_.end()) return in_middle(*known->second, size_);
  Surface picture = fitted_picture(file, {size_, size_}, set_.folder);
  Surface item = in_middle(*picture, size_);
  if (finished_.size() * size_ * size_ * sizeof(SDL_Color) < most_bytes_kept)
    finished_.emplace(file.name, std::move(picture));
  return item;
}

Surface StimulusPainter::paint_word(const std::string& word) {
  if (!text_) text_ = std::make_unique<TextPainter>(typeface_);
  TextStyle style{.size = std::max(1, static_cast<int>(size_ * word_size)), .colour = screen_ink, .max_width = size_};
  style.size = text_->size_to_fit(word, style, size_);
  return in_middle(*text_->paint(word, style), size_);
}

Surface StimulusPainter::stack(const std::vector<LayerPicture>& pictures) {
  Surface item = clear_surface(size_, size_);
  for (const LayerPicture& picture : pictures) {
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

}  // namespace kindred
