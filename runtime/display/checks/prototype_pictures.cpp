#include "runtime/display/checks/prototype_pictures.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "models/core/errors.hpp"
#include "runtime/common/text.hpp"
#include "runtime/drawing/bitmap_file.hpp"
#include "runtime/stimuli/stimulus_set.hpp"

namespace kindred {
namespace {

constexpr int page_side = 320;  // twice as large as it is shown, for sharp screens and print
constexpr int window_side = 160;

// Trial by trial, or nothing if a trial lacks it.
std::vector<double> displayed_values(const Participant& participant, std::size_t part) {
  const std::string column = "displayed_" + std::to_string(part);
  std::vector<double> values;
  values.reserve(participant.trials.size());
  for (const Trial& trial : participant.trials) {
    const std::optional<double> value = parse_number(detail_named(trial.details, column));
    if (!value) return {};
    values.push_back(*value);
  }
  return values;
}

// Each part of a picture never changes, or lies on a line through one of the study's features. The trials show which.
std::optional<double> displayed_part(const models::Stimulus& item, const Participant& participant, std::size_t part) {
  const std::vector<double> shown = displayed_values(participant, part);
  if (shown.empty()) return std::nullopt;
  const auto [low, high] = std::ranges::minmax_element(shown);
  if (*low == *high) return *low;
  for (std::size_t k = 0; k < item.size(); ++k) {
    const double from = participant.trials[low - shown.begin()].features[k];
    const double to = participant.trials[high - shown.begin()].features[k];
    const auto on_line = [&](double feature) { return std::lerp(*low, *high, (feature - from) / (to - from)); };
    const auto agrees = [&](const Trial& trial, double value) {
      return std::abs(on_line(trial.features[k]) - value) < 1e-6 * (*high - *low);
    };
    if (from != to && std::ranges::equal(participant.trials, shown, agrees)) return on_line(item[k]);
  }
  return std::nullopt;
}

std::optional<models::Stimulus> as_displayed(const models::Stimulus& item, const Participant& participant,
                                             const StimulusSet& set) {
  models::Stimulus displayed(set->features.size());
  for (std::size_t part = 0; part < displayed.size(); ++part) {
    const std::optional<double> value = displayed_part(item, participant, part + 1);
    if (!value) return std::nullopt;
    displayed[part] = *value;
  }
  return set->feature_type == FeatureType::continuous || models::is_binary(displayed) ? std::optional(displayed)
                                                                                      : std::nullopt;
}

class SetPainter {
 public:
  explicit SetPainter(StimulusSet set)
      : set_(std::move(set)), page_(set_->painter(page_side, {})), window_(set_->painter(window_side, {})) {}

  std::vector<std::shared_ptr<const Bitmap>> prototypes_of(const Participant& participant) {
    for (const StimulusFile& file : set_->files) {
      const auto recorded = participant.stimuli->checksums.find(file.name);
      if (recorded == participant.stimuli->checksums.end() || recorded->second != file.checksum) return {};
    }
    if (set_->goes_by_name()) return {};
    std::vector<std::shared_ptr<const Bitmap>> pictures;
    for (const models::Stimulus& prototype : participant.prototypes) {
      const auto displayed = as_displayed(prototype, participant, set_);
      if (!displayed) return {};
      std::shared_ptr<const Bitmap>& picture = drawn_[*displayed];
      if (!picture) picture = std::make_shared<Bitmap>(draw(*displayed));
      pictures.push_back(picture);
    }
    return pictures;
  }

 private:
  Bitmap draw(const models::Stimulus& displayed) {
    Bitmap bitmap{png_of(*page_({displayed})), window_side, std::vector<std::uint32_t>(window_side * window_side)};
    const Surface small = window_({displayed});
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
    const Participant& participant = result.participant;
    if (!participant.stimuli || participant.prototypes.empty()) continue;
    const std::string& folder = participant.stimuli->folder;
    const std::string source = participant.stimuli->config.compact() + folder;
    try {
      if (!painters.contains(source))
        painters.try_emplace(source,
                             stimuli_of(Json::object({{"stimuli", participant.stimuli->config}}), folder, folder));
      result.prototype_pictures = painters.at(source).prototypes_of(participant);
    } catch (const InputError&) {
      continue;  // the report gives the prototypes' codes instead
    }
  }
}

}  // namespace kindred
