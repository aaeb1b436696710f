#pragma once

#include <concepts>
#include <functional>

#include "models/core/stimulus.hpp"
#include "runtime/common/config_values.hpp"
#include "runtime/data/item_table.hpp"
#include "runtime/drawing/stimulus_file.hpp"
#include "runtime/drawing/typeface.hpp"
#include "runtime/stimuli/distortions.hpp"

struct SDL_Surface;

namespace kindred {

// As in drawing/sdl.hpp, which only those who paint need to include.
using Surface = std::unique_ptr<SDL_Surface, struct SdlDeleter>;

// Where they are `listed`, only the items of a table exist, and their features are for the models alone.
enum class FeatureType { binary, continuous, listed, absent };

struct StimulusFeature {
  std::string name;
  std::vector<std::string> values;  // of a binary one: what 0 and 1 look like
  std::string unit;                 // of a continuous one, if it has any
};

struct FeatureRange {
  double low = 0;
  double high = 0;
};

// How the study's features, which the models see, become the stimuli's own.
struct FeatureMapping {
  struct Part {
    std::optional<std::size_t> follows;  // a feature of the study; several parts may be yoked to one
    double base = 0;                     // its value where that feature is 0, or always if it follows none
    double slope = 1;

    [[nodiscard]] double at(double feature) const { return base + slope * feature; }
    bool operator==(const Part&) const = default;
  };
  std::vector<std::string> feature_names;
  std::vector<Part> parts;  // one for each feature of the set
  bool reversed = false;    // 0 shows a varying part's second value, and 1 its first

  [[nodiscard]] models::Stimulus displayed(const models::Stimulus& features) const;
  // The range of each part over items within `extent`, which has a range for each of the study's features.
  [[nodiscard]] std::vector<FeatureRange> shown_extent(const std::vector<FeatureRange>& extent) const;
};

struct DisplayedItem {
  models::Stimulus displayed;  // a value for each feature of the set
  std::string name;
  auto operator<=>(const DisplayedItem&) const = default;
};

// Gives a square of RGBA32 pixels with straight alpha, clear around the item. Throws InputError for a damaged file.
using StimulusPainter = std::function<Surface(const DisplayedItem&)>;

// All that the rest of Kindred knows of stimuli. A kind fills in the data as it is constructed, and must give
// `painter`.
class StimulusKind {
 public:
  explicit StimulusKind(FeatureType type) : feature_type(type) {}
  StimulusKind(const StimulusKind&) = default;
  StimulusKind(StimulusKind&&) noexcept = default;
  StimulusKind& operator=(const StimulusKind&) = default;
  StimulusKind& operator=(StimulusKind&&) noexcept = default;
  virtual ~StimulusKind() = default;

  // Tells apart the kinds that share a key.
  static bool is_in(const std::filesystem::path& /*folder*/) { return true; }
  // From the config's "stimuli". By default each feature is one of the study's, unless "features" or "fixed" say else.
  [[nodiscard]] virtual FeatureMapping read_mapping(const Json& stimuli) const;

  // For squares of `size` pixels. It owns all that it uses, and needs no display.
  [[nodiscard]] virtual StimulusPainter painter(int size, const Typeface& typeface) const = 0;
  // The files that the painter gives to fitted_picture for an item, so that they can be read ahead.
  [[nodiscard]] virtual std::vector<StimulusFile> pictures_in(const DisplayedItem& /*item*/) const { return {}; }
  [[nodiscard]] virtual bool is_word(const std::string& /*name*/) const { return false; }

  // The lines under the title in a study's summary.
  [[nodiscard]] virtual std::string describe(const FeatureMapping& mapping) const;
  // Added to an item's label on a sheet.
  [[nodiscard]] virtual std::string caption(const models::Stimulus& /*displayed*/) const { return {}; }

  // Throws InputError for what only drawing can reveal. Returns what is allowed, but is probably a slip.
  [[nodiscard]] virtual std::vector<std::string> check() const { return {}; }
  // The problem and its remedy, or nothing: of a structure whose continuous features cover these ranges (`reach` is a
  // sentence on how far items are drawn, or empty), and of showing one item `size` pixels wide.
  [[nodiscard]] virtual std::string objection_to_ranges(const std::vector<FeatureRange>& /*shown*/,
                                                        const std::string& /*reach*/) const {
    return {};
  }
  [[nodiscard]] virtual std::string objection_to_item(const models::Stimulus& /*displayed*/, int /*size*/) const {
    return {};
  }

  [[nodiscard]] bool goes_by_name() const {
    return feature_type == FeatureType::listed || feature_type == FeatureType::absent;
  }

  FeatureType feature_type;
  std::string title;  // if left empty, the kind's key
  std::vector<StimulusFeature> features;
  std::vector<std::vector<std::string>> item_names;  // of each category, where features are absent
  ItemTable table;                                   // where features are listed; every row has a name of its own
  Json source;                                       // the part of a config from which stimuli_of makes it
  Distortions distortions;
  std::filesystem::path folder;
  std::vector<StimulusFile> files;       // a session records their checksums
  bool has_whole_pictures = false;       // so that no binary feature can be shown by itself
  std::optional<std::uint8_t> surround;  // a grey for every screen, in place of the usual background
};

// A kind is made from what stands under its `key` in a config's "stimuli", and the folder that its files are in.
template <class Kind>
concept IsStimulusKind = std::derived_from<Kind, StimulusKind> && requires(Json section, std::filesystem::path folder) {
  std::string_view(Kind::key);
  Kind(section, folder);
};

inline constexpr int check_size = 160;  // pixels, for drawing items in order to compare them
inline constexpr int ample_size = std::numeric_limits<int>::max();

}  // namespace kindred
