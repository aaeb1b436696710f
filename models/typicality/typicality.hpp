#pragma once

#include <optional>
#include <span>
#include <vector>

#include "models/typicality/scaling.hpp"

// The typicality models of Voorspoels, Vanpaemel and Storms (2008), fitted by maximising a correlation. The solver in
// models/fit cannot do that: its losses are sums over response counts, and a correlation ties all items together.
namespace kindred::models {

// One for each item; unset where it was not rated.
using Ratings = std::vector<std::optional<double>>;

inline constexpr double least_typicality_c = 0.01;
inline constexpr double most_typicality_c = 100;
// Two correlations closer than this count as equal.
inline constexpr double correlation_accuracy = 1e-5;

struct TypicalityFit {
  double r = 0;
  double c = 0;
  std::vector<double> weights;
};

// An item's typicality is its summed similarity to all items, itself included, or its similarity to their centroid.
class TypicalityModel {
 public:
  enum class Form { prototype, exemplar };

  // `frequencies` weight the items, in the sum or in the centroid. Give none for equal weights.
  TypicalityModel(const Space& space, Form form, std::span<const double> frequencies);

 private:
  friend class TypicalitySearch;

  // A similarity that adds to two items' typicality, by these factors.
  struct Comparison {
    std::size_t first;
    std::size_t second;
    double to_first;
    double to_second;
  };
  // Up to a constant. `stretches` holds c * c * w for each axis; `slopes` gets each comparison's derivative by its
  // squared distance.
  void predict(std::span<const double> stretches, std::span<double> typicalities, std::span<double> slopes) const;

  std::size_t dimensions_;
  std::vector<double> baseline_;  // for each item
  std::vector<Comparison> comparisons_;
  std::vector<double> squared_gaps_;  // by tile, axis and comparison; the last tile is filled with zeros
  std::vector<std::vector<double>> starts_;
  std::vector<double> start_predictions_;
};

// Fits a model to sets of ratings that all leave the same items blank. Threads may share it; the model must outlive it.
class TypicalitySearch {
 public:
  TypicalitySearch(const TypicalityModel& model, const Ratings& blanks_as_in);

  // The ratings must vary. `breadth` multiplies the number of starts.
  [[nodiscard]] TypicalityFit best_fit(const Ratings& ratings, std::size_t breadth = 1) const;
  // From fewer starts. A permutation test uses it for the observed ratings and the shuffled ones alike.
  [[nodiscard]] double quick_correlation(const Ratings& ratings) const;

 private:
  class Correlation;

  [[nodiscard]] std::size_t profile_cell(std::size_t start, std::size_t rated) const;
  [[nodiscard]] std::vector<double> standard_scores(const Ratings& ratings) const;
  [[nodiscard]] std::vector<float> score_starts(std::span<const double> scores, std::size_t count) const;
  [[nodiscard]] std::vector<std::size_t> promising_starts(std::span<const double> scores, std::size_t breadth) const;

  const TypicalityModel& model_;
  std::vector<std::size_t> rated_;
  std::vector<float> profiles_;  // the starts' predictions in standard scores, by tile, rated item and start
};

// Deals the ratings out again among the rated items.
Ratings shuffled_ratings(Ratings ratings, StreamKey key);

}  // namespace kindred::models
