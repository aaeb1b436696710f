// The parts of a structure that need continuous features: normal categories, distortions and grids.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "runtime/common/text.hpp"
#include "runtime/design/config/sections.hpp"
#include "runtime/design/structure/grid.hpp"

namespace kindred::config {
namespace {

constexpr std::size_t max_drawn_items = 1000;  // of one category
constexpr std::size_t max_grid_points = 32;    // on one feature
constexpr double max_grid_items = 10000;

// What is given once for all categories, or for each by its name.
Json given_for(const Json& json, const std::string& category, const TaskPlan& task) {
  if (!json.is_object()) return json;
  json.allow_keys(task.categories);
  return json.at(category);
}

FeatureMatrix read_covariance_factor(const Json& json, std::size_t features) {
  const std::vector<Json> rows = json.is_list() ? json.items() : std::vector{json};
  if (rows.size() != features || (features > 1 && !rows[0].is_list())) {
    json.fail(features == 1 ? "One feature varies, so give its variance: one number."
                            : "Give a row for each feature, with the variances on the diagonal: [[4, 1], [1, 9]].");
  }
  FeatureMatrix covariance;
  for (const Json& row : rows) {
    const std::size_t k = covariance.size();
    covariance.push_back(read_numbers(row, features));
    if (covariance[k][k] < 1e-12) row.fail("This row's variance, on the diagonal, is too small. Make it positive.");
    for (std::size_t earlier = 0; earlier < k; ++earlier) {
      if (covariance[k][earlier] == covariance[earlier][k]) continue;
      row.fail(fmt::format("The covariance is {} here and {} above the diagonal. Make them the same.",
                           covariance[k][earlier], covariance[earlier][k]));
    }
  }
  const auto factor = cholesky_factor(covariance);
  if (!factor) {
    json.fail(
        "This matrix is not positive definite, so no distribution has it. Bring the covariance nearer to 0 than the "
        "product of the two SDs.");
  }
  return *factor;
}

std::vector<FeatureRange> read_grid_ranges(const Json& grid, const ItemPool& pool, std::size_t features) {
  if (grid.find("ranges") == nullptr) {
    if (pool.normals.empty()) grid.fail(R"(Listed items give a grid no ends. Add "ranges": [[low, high], ...].)");
    return extent_of({.normals = pool.normals});
  }
  std::vector<FeatureRange> ranges;
  for (const Json& range :
       read_list(grid.at("ranges"), features, features, "ranges, one [low, high] for each feature")) {
    const std::vector<double> ends = read_numbers(range, 2);
    if (ends[0] >= ends[1]) range.fail("This range is empty. Give its low end first, and then a higher one.");
    ranges.push_back({ends[0], ends[1]});
  }
  return ranges;
}

}  // namespace

std::vector<NormalCategory> read_normals(const Json& structure, const Json& owner, const TaskPlan& task) {
  for (const std::string_view key : {"covariance", "size"}) {
    if (structure.find(key) == nullptr)
      owner.fail(fmt::format(R"(Items drawn around "means" need a "{}". Add it.)", key));
  }
  const Json& means = structure.at("means");
  means.allow_keys(task.categories);
  std::vector<NormalCategory> normals;
  normals.reserve(task.categories.size());
  for (const std::string& name : task.categories) {
    const std::size_t features = task.appearance.feature_names.size();
    normals.push_back({read_numbers(means.at(name), features),
                       read_covariance_factor(given_for(structure.at("covariance"), name, task), features),
                       given_for(structure.at("size"), name, task).whole(1, max_drawn_items)});
  }
  return normals;
}

std::vector<LevelCount> read_level_counts(const Json& json, const Distortions& distortions) {
  if (distortions.levels.empty())
    json.fail(R"(These stimuli have no levels of distortion. Remove this, or choose other "stimuli".)");
  std::vector<std::string> levels = distortions.levels;
  levels.emplace(levels.begin(), prototype_level);
  levels.emplace_back(unrelated_level);
  for (const Json& level : json.members()) {
    if (std::ranges::count(levels, level.key()) == 0)
      level.fail(fmt::format("There is no such level. Give one of {}.", fmt::join(levels, ", ")));
  }
  if (json.members().empty())
    json.fail(fmt::format(R"(Give a number of items for each level: {{"{}": 10}}.)", levels[1]));
  std::vector<LevelCount> counts;
  counts.reserve(json.members().size());
  for (const Json& level : json.members()) counts.push_back({level.key(), level.whole(1, max_drawn_items)});
  return counts;
}

std::vector<models::Stimulus> read_grid(const Json& json, const ItemPool& pool, std::size_t features) {
  json.allow_keys({"points", "ranges"});
  const Json& counts = json.at("points");
  const std::vector<FeatureRange> ranges = read_grid_ranges(json, pool, features);
  std::vector<std::size_t> points(features);
  for (std::size_t k = 0; k < features; ++k) {
    points[k] = (counts.is_list() ? read_list(counts, features, features, "numbers, one for each feature")[k] : counts)
                    .whole(2, max_grid_points);
  }
  if (std::accumulate(points.begin(), points.end(), 1.0, std::multiplies()) > max_grid_items) {
    counts.fail(
        fmt::format(R"(Over {} features, this makes more than {}. Give fewer points, or list "transfer" items.)",
                    features, counted(max_grid_items, "item")));
  }
  return grid_over(ranges, points, 12);
}

}  // namespace kindred::config
