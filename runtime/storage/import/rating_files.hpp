#pragma once

#include <filesystem>
#include <vector>

#include "runtime/data/category_ratings.hpp"

namespace kindred {

// One of each for each category, in the same order. The frequencies may be left out altogether.
struct RatingFiles {
  std::vector<std::filesystem::path> similarities;
  std::vector<std::filesystem::path> ratings;
  std::vector<std::filesystem::path> frequencies;
  bool dissimilarities = false;
};

// docs/typicality.md describes the shapes that are read. Categories are named after their matrices' files.
RatingData read_rating_files(const RatingFiles& files);

}  // namespace kindred
