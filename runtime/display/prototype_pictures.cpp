#include "runtime/display/prototype_pictures.hpp"

#include <SDL_image.h>

#include <cstring>

#include "models/core/errors.hpp"
#include "runtime/display/stimulus_painter.hpp"

namespace kindred {
namespace {

constexpr int page_side = 320;  // twice as large as it is shown, for sharp screens and print
constexpr int window_side = 160;

// Each part of the picture follows one of the study's features, or its opposite, or never changes. The trials show
// which.
std::optional<models::Stimulus> as_displayed(const models::Stimulus& item, const Participant& participant,
                                             std::size_t parts) {
  if (!models::is_binary(item)) return std::nullopt;
  models::Stimulus displayed;
  for (std::size_t part = 1; part <= parts; ++part) {
    const Details::value_type second_value("displayed_" + std::to_string(part), "1");
    std::vector<bool> shown;
    shown.reserve(participant.trials.size());
    for (const Trial& trial : participant.trials) shown.push_back(std::ranges::count(trial.details, second_value) > 0);
    bool value = shown.front();
    for (std::size_t k = 0; k < item.size(); ++k) {
      const double first = participant.trials.front().features[k];
      const auto in_step = [&](const Trial& trial, bool now) {
        return (trial.features[k] == first) == (now == shown.front());
      };
      if (std::ranges::equal(participant.trials, shown, in_step)) value = shown.front() == (item[k] == first);
    }
    displayed.push_back(value ? 1 : 0);
  }
  return displayed;
}

class SetPainter {
 public:
  explicit SetPainter(const std::string& folder)
      : set_(load_stimulus_set(folder)), page_(set_, page_side), window_(set_, window_side) {}

  std::vector<std::shared_ptr<const Bitmap>> prototypes_of(const Participant& participant) {
    for (const StimulusFile& file : set_.files) {
      const auto recorded = participant.stimulus_checksums.find(file.name);
      if (recorded == participant.stimulus_checksums.end() || recorded->second != file.checksum) return {};
    }
    std::vector<std::shared_ptr<const Bitmap>> pictures;
    for (const models::Stimulus& prototype : participant.prototypes) {
      const auto displayed = as_displayed(prototype, participant, set_.features.size());
      if (!displayed) return {};
      std::shared_ptr<const Bitmap>& picture = drawn_[*displayed];
      if (!picture) picture = std::make_shared<Bitmap>(draw(*displayed));
      pictures.push_back(picture);
    }
    return pictures;
  }

 private:
  Bitmap draw(const models::Stimulus& displayed) {
    Bitmap bitmap{std::string(8 * page_side * page_side, '\0'), window_side,
                  std::vector<std::uint32_t>(window_side * window_side)};
    const std::unique_ptr<SDL_RWops, decltype(&SDL_RWclose)> memory(SDL_RWFromMem(bitmap.png.data(), bitmap.png.size()),
                                                                    SDL_RWclose);
    if (IMG_SavePNG_RW(page_.paint(displayed).get(), memory.get(), 0) != 0) throw_sdl_error("save a picture");
    bitmap.png.resize(SDL_RWtell(memory.get()));
    bitmap.png.shrink_to_fit();
    const Surface small = window_.paint(displayed);
    SDL_ConvertPixels(window_side, window_side, small->format->format, small->pixels, small->pitch,
                      SDL_PIXELFORMAT_ABGR8888, bitmap.pixels.data(), window_side * sizeof(std::uint32_t));
    return bitmap;
  }

  StimulusSet set_;
  StimulusPainter page_;
  StimulusPainter window_;
  std::map<models::Stimulus, std::shared_ptr<const Bitmap>> drawn_;
};

}  // namespace

void draw_prototypes(StudyResult& study) {
  std::map<std::string, SetPainter> painters;
  for (ParticipantResult& result : study.participants) {
    const std::string& folder = result.participant.stimulus_folder;
    if (folder.empty()) continue;
    try {
      result.prototype_pictures = painters.try_emplace(folder, folder).first->second.prototypes_of(result.participant);
    } catch (const InputError&) {
      continue;  // the report gives the prototypes' codes instead
    }
  }
}

}  // namespace kindred
