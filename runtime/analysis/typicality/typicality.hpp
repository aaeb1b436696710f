#pragma once

#include <array>

#include "models/core/progress.hpp"
#include "models/inference/labels.hpp"
#include "runtime/analysis/results.hpp"
#include "runtime/data/category_ratings.hpp"

// Similarities and typicality ratings -> spaces, fits and comparisons; docs/typicality.md gives the method.
namespace kindred {

// The order of every pair of results below.
inline constexpr std::array<std::string_view, 2> typicality_models{"prototype", "exemplar"};

struct DimensionRange {
  std::size_t fewest = 2;
  std::size_t most = 7;
};
// To fix their places in a space.
constexpr std::size_t items_needed(std::size_t dimensions) { return 2 * dimensions + 1; }
// "2:7", or one number. Throws InputError for anything else.
DimensionRange parse_dimensions(std::string_view text);

constexpr std::string_view name_of(models::Scaling scaling) {
  return scaling == models::Scaling::metric ? "metric" : "non-metric";
}

struct TypicalitySettings {
  DimensionRange dimensions;
  models::Scaling scaling = models::Scaling::non_metric;
  double min_sd = 1;
  std::size_t permutations = 1000;
  bool shuffle_raters = false;  // as well as the mean ratings
  std::uint64_t seed = 1;
  std::size_t threads = 0;  // 0 for all cores

  // The seed and the threads. Only `overrides` changes the number of shuffles: a study's is meant for faster fits.
  void take(const AnalysisSettings& common, const SettingTexts& overrides);
};

struct RaterFits {
  std::string rater;
  std::size_t items = 0;  // that have a rating
  std::array<models::TypicalityFit, 2> fits;
  std::optional<models::PermutationTest> test;
};

// How often each model had the higher correlation.
struct SignTest {
  std::array<std::size_t, 2> wins{};
  std::size_t ties = 0;

  void add(const RaterFits& rater);
  [[nodiscard]] std::size_t count() const { return wins[0] + wins[1] + ties; }
  [[nodiscard]] std::optional<double> p() const;  // exact and two-tailed, without the ties
};

struct SpaceFits {
  models::Space space;
  std::optional<RaterFits> mean;
  std::vector<RaterFits> raters;

  [[nodiscard]] SignTest sign_test() const;  // over the raters
};

struct LeftOutRater {
  std::string rater;
  std::string reason;
};

struct CategoryFits {
  CategoryRatings ratings;
  std::vector<SpaceFits> spaces;  // by rising dimensionality; the notices say why any is missing
  std::vector<LeftOutRater> left_out;
  std::vector<std::string> notices;  // of the analysis; those of the reading are in `ratings`
};
std::vector<Notice> notices_of(std::span<const CategoryFits> categories);

struct TypicalityResult {
  TypicalitySettings settings;
  Origin origin = Origin::real;
  std::vector<CategoryFits> categories;
  std::vector<InputFile> inputs;
  std::vector<std::string> notices;
  bool dissimilarities = false;  // were given for the similarities

  [[nodiscard]] bool is_weighted() const { return !categories.empty() && !categories[0].ratings.frequencies.empty(); }
  // For each dimensionality: over the categories' mean ratings.
  [[nodiscard]] std::map<std::size_t, SignTest> sign_tests() const;
};

// Too few ratings are no error: what cannot be fitted gets a notice.
TypicalityResult analyze_typicality(RatingData data, const TypicalitySettings& settings, const Progress& progress);

// For a study that has_item_ratings. The seed and the exclusions are the study's, under `overrides`.
TypicalityResult analyze_typicality(const Dataset& data, const SettingTexts& overrides, const Progress& progress,
                                    TypicalitySettings settings = {});

// A model's name, "comparable" or "chance".
std::string_view verdict_of(const models::PermutationTest& test);

}  // namespace kindred
