#include "runtime/display/checks/stimulus_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "models/core/errors.hpp"
#include "runtime/common/codes.hpp"
#include "runtime/display/paint/stimulus_painter.hpp"

namespace kindred {
namespace {

// Two items look the same unless this share of the frame changes by this much in some channel.
constexpr int check_size = 160;
constexpr double least_visible_share = 0.0005;
constexpr int least_visible_step = 16;

models::Stimulus flipped(models::Stimulus item, std::size_t feature) {
  item[feature] = 1 - item[feature];
  return item;
}

bool pixels_differ(SDL_Color one, SDL_Color other) {
  const auto step = [&](int first, int second) { return std::abs(first * one.a - second * other.a) / 255; };
  return std::max({step(one.r, other.r), step(one.g, other.g), step(one.b, other.b), std::abs(one.a - other.a)}) >=
         least_visible_step;
}

bool look_the_same(const SDL_Surface& one, const SDL_Surface& other) {
  const auto* first = static_cast<const SDL_Color*>(one.pixels);
  const auto* second = static_cast<const SDL_Color*>(other.pixels);
  const int pixels = one.w * one.h;
  int changed = 0;
  for (int index = 0; index < pixels; ++index) {
    if (pixels_differ(first[index], second[index]) && ++changed >= least_visible_share * pixels) return false;
  }
  return true;
}

[[noreturn]] void refuse_look_alike(const StimulusSet& set, const models::Stimulus& item, std::size_t index) {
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

// A file named after many features may be in none of the items that are compared.
void decode_every_file(const StimulusSet& set) {
  StimulusSet all_files{.folder = set.folder, .files = set.files};
  for (const StimulusFile& file : set.files) {
    if (file.name != stimulus_manifest_name) all_files.layers.push_back({.file = file.name});
  }
  StimulusPainter(std::move(all_files), check_size).paint({});
}

// Finished pictures need not cover every code, so each is compared with those that are there and one feature away.
void check_item_pictures(const StimulusSet& set) {
  StimulusPainter painter(set, check_size);
  std::map<models::Stimulus, Surface> pictures;
  for (const StimulusFile& file : set.files) {
    models::Stimulus item = features_of(file.name.substr(0, set.features.size()));
    Surface picture = painter.paint(item);
    for (std::size_t index = 0; index < item.size(); ++index) {
      const auto other = pictures.find(flipped(item, index));
      if (other == pictures.end() || !look_the_same(*picture, *other->second)) continue;

      throw InputError(fmt::format("{} and {} look the same, so feature {} cannot be seen. Replace one of them.",
                                   (set.folder / file.name).string(), item_picture(set, other->first).name, index + 1));
    }
    pictures.emplace(std::move(item), std::move(picture));
  }
}

void check_named_pictures(const StimulusSet& set) {
  StimulusPainter painter(set, check_size);
  for (const auto& [name, file] : set.pictures) painter.paint({}, name);
}

}  // namespace

void check_stimulus_set(const StimulusSet& set) {
  if (set.kind != StimulusSet::Kind::layers) return check_named_pictures(set);
  if (set.layers.empty()) return check_item_pictures(set);
  decode_every_file(set);
  StimulusPainter painter(set, check_size);
  for (const models::Stimulus& item : items_to_check(set.features.size())) {
    const Surface picture = painter.paint(item);
    for (std::size_t index = 0; index < item.size(); ++index) {
      if (look_the_same(*picture, *painter.paint(flipped(item, index)))) refuse_look_alike(set, item, index);
    }
  }
}

}  // namespace kindred
