#include "runtime/stimuli/pictures/finished_pictures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "models/core/errors.hpp"
#include "runtime/common/codes.hpp"
#include "runtime/common/file_errors.hpp"
#include "runtime/drawing/differences.hpp"
#include "runtime/drawing/picture_store.hpp"
#include "runtime/drawing/resizing.hpp"

namespace kindred {
namespace {
namespace fs = std::filesystem;

bool is_item_picture(const fs::path& file) { return names_png_or_jpeg(file) && is_binary_code(file.stem().string()); }

std::set<fs::path> item_pictures_in(const fs::path& folder) {
  std::set<fs::path> pictures;
  std::error_code unreadable;
  for (const fs::directory_entry& file : fs::directory_iterator(folder, unreadable)) {
    if (is_item_picture(file)) pictures.insert(file);
  }
  require_sound_disk(folder, unreadable);
  return pictures;
}

const StimulusFile* picture_of(const models::Stimulus& displayed, const std::vector<StimulusFile>& files) {
  const Code code = code_of(displayed);
  const auto file = std::ranges::find_if(files, [&](const StimulusFile& each) { return each.name.starts_with(code); });
  return file == files.end() ? nullptr : &*file;
}

}  // namespace

bool FinishedPictures::is_in(const fs::path& set_folder) { return !item_pictures_in(set_folder).empty(); }

FinishedPictures::FinishedPictures(const Json& /*section*/, const fs::path& set_folder)
    : StimulusKind(FeatureType::binary) {
  folder = set_folder;
  title = folder.filename().string();
  has_whole_pictures = true;
  const std::set<fs::path> pictures = item_pictures_in(folder);
  const std::size_t digits = pictures.begin()->stem().string().size();
  if (digits > models::max_features) {
    throw InputError(fmt::format("{}: names {} features. Use at most {}.", pictures.begin()->string(), digits,
                                 models::max_features));
  }
  for (std::size_t index = 1; index <= digits; ++index) {
    features.push_back({.name = fmt::format("f{}", index), .values = {"0", "1"}});
  }
  for (const fs::path& file : pictures) {
    if (file.stem().string().size() != digits) {
      throw InputError(
          fmt::format("{}: has another number of digits than {}. Give each picture one digit for every feature, with "
                      "its leading zeros.",
                      file.string(), pictures.begin()->filename().string()));
    }
    if (!files.empty() && fs::path(files.back().name).stem() == file.stem()) {
      throw InputError(
          fmt::format("{} and {} are pictures of the same item. Remove one.", file.string(), files.back().name));
    }
    files.emplace_back(folder, file.filename().string());
  }
}

StimulusPainter FinishedPictures::painter(int size, const Typeface& /*typeface*/) const {
  return [set = *this, size](const DisplayedItem& item) {
    const StimulusFile* file = picture_of(item.displayed, set.files);
    if (file == nullptr) throw InputError(set.objection_to_item(item.displayed, size));
    return in_middle(*fitted_picture(*file, {size, size}), size);
  };
}

std::vector<StimulusFile> FinishedPictures::pictures_in(const DisplayedItem& item) const {
  const StimulusFile* const file = picture_of(item.displayed, files);
  if (file == nullptr) return {};
  return {*file};
}

// The pictures need not cover every code, so each is compared with those that are there and one feature away.
std::vector<std::string> FinishedPictures::check() const {
  std::map<models::Stimulus, Surface> pictures;
  std::optional<int> first_excess;  // of width over height
  std::vector<std::string> cautions;
  for (const StimulusFile& file : files) {
    const Surface fitted = fitted_picture(file, {check_size, check_size});
    if (!first_excess) first_excess = fitted->w - fitted->h;
    // A picture's outline can give its category away.
    if (cautions.empty() && std::abs(fitted->w - fitted->h - *first_excess) > check_size / 50) {
      cautions.push_back(
          fmt::format("{} and {} differ in shape, so they are drawn at different sizes. Crop them alike.",
                      files.front().name, file.name));
    }
    models::Stimulus item = features_of(file.name.substr(0, features.size()));
    Surface picture = in_middle(*fitted, check_size);
    for (std::size_t index = 0; index < item.size(); ++index) {
      const auto other = pictures.find(flipped(item, index));
      if (other == pictures.end() || !look_the_same(*picture, *other->second)) continue;

      throw InputError(fmt::format("{} and {} look the same, so feature {} cannot be seen. Replace one of them.",
                                   file.path.string(), picture_of(other->first, files)->name, index + 1));
    }
    pictures.emplace(std::move(item), std::move(picture));
  }
  return cautions;
}

std::string FinishedPictures::objection_to_item(const models::Stimulus& displayed, int /*size*/) const {
  if (picture_of(displayed, files) != nullptr) return {};
  return fmt::format("{}.png is missing, and the study can show that item. Add the picture.",
                     (folder / code_of(displayed)).string());
}

}  // namespace kindred
