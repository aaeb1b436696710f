#pragma once

#include <string>
#include <vector>

#include "models/typicality/typicality.hpp"
#include "runtime/data/trials.hpp"

namespace kindred {

inline constexpr std::size_t most_category_items = 200;
// Stands for the mean ratings wherever raters are listed.
inline constexpr std::string_view mean_rater = "mean";

struct Rater {
  std::string name;
  models::Ratings ratings;
};

// What people said of one category's items. Items and raters are sorted by name, so that no result depends on the order
// in which they came.
struct CategoryRatings {
  std::string name;
  std::vector<std::string> items;
  std::vector<models::RatedPair> pairs;  // each pair at most once
  std::vector<Rater> raters;
  models::Ratings mean;             // over all raters
  std::vector<double> frequencies;  // one for each item, or none
  std::vector<std::string> notices;
};

struct RatingData {
  std::vector<CategoryRatings> categories;
  Origin origin = Origin::real;
  std::vector<InputFile> inputs;
  std::vector<std::string> notices;
  bool dissimilarities = false;  // were given, and have changed sign
};

// Whether anyone was asked for an item's typicality or a pair's similarity.
bool has_item_ratings(const Dataset& data);

// Each participant is a rater, and a pair's similarity is the mean over those who rated it. Someone's repeated ratings
// are averaged first. Excluded people are left out, with a notice.
RatingData item_ratings(const Dataset& data, const AnalysisSettings& settings);

// Each item's mean over the raters who rated it.
models::Ratings mean_ratings(const std::vector<Rater>& raters, std::size_t items);

}  // namespace kindred
