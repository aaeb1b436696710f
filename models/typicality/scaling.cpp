#include "models/typicality/scaling.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "models/core/eigen_system.hpp"

namespace kindred::models {
namespace {

// Every start is followed roughly, and the best few to the end.
constexpr std::size_t random_layouts = 60;
constexpr std::size_t finished_layouts = 6;
struct Patience {
  int steps;
  double least_gain;  // in stress, as a share of it
};
constexpr Patience rough_layout{150, 2e-4};
constexpr Patience finished_layout{3000, 1e-8};
constexpr double no_stress = 1e-5;

class Smacof {
 public:
  Smacof(std::span<const RatedPair> pairs, std::size_t items, Scaling scaling) : items_(items), scaling_(scaling) {
    const double closest = std::ranges::max(pairs, {}, &RatedPair::similarity).similarity;
    const double range = closest - std::ranges::min(pairs, {}, &RatedPair::similarity).similarity;
    links_.reserve(pairs.size());
    for (const RatedPair& pair : pairs) {
      // Rounded, so that means which are equal but for their last bits count as ties.
      const double dissimilarity = std::round((closest - pair.similarity) / range * 1e9) / 1e9;
      links_.push_back({std::min(pair.first, pair.second), std::max(pair.first, pair.second), dissimilarity});
    }
    std::ranges::sort(links_, {},
                      [](const Link& link) { return std::tie(link.dissimilarity, link.first, link.second); });
    if (links_.size() < items * (items - 1) / 2) invert_laplacian();
  }

  // Torgerson's solution. A pair that was not rated gets the mean dissimilarity, here only.
  [[nodiscard]] Space classical(std::size_t dimensions) const {
    constexpr double least_distance = 0.25;
    double mean = 0;
    for (const Link& link : links_) mean += link.dissimilarity / links_.size();
    std::vector<double> products(items_ * items_, -std::pow(least_distance + mean, 2) / 2);
    for (std::size_t i = 0; i < items_; ++i) products[i * items_ + i] = 0;
    for (const Link& link : links_) {
      products[link.first * items_ + link.second] = products[link.second * items_ + link.first] =
          -std::pow(least_distance + link.dissimilarity, 2) / 2;
    }
    std::vector<double> means(items_);
    for (std::size_t cell = 0; cell < products.size(); ++cell) means[cell / items_] += products[cell] / items_;
    const double grand_mean = std::accumulate(means.begin(), means.end(), 0.0) / items_;
    for (std::size_t cell = 0; cell < products.size(); ++cell) {
      products[cell] += grand_mean - means[cell / items_] - means[cell % items_];
    }
    const std::vector<EigenPair> axes = eigen_system(products, items_);
    Space space{dimensions, std::vector<double>(items_ * dimensions)};
    for (std::size_t cell = 0; cell < space.coordinates.size(); ++cell) {
      const EigenPair& axis = axes[cell % dimensions];
      space.coordinates[cell] = axis.vector[cell / dimensions] * std::sqrt(std::max(axis.value, 1e-6));
    }
    return space;
  }

  void improve(Space& space, Patience patience) {
    space.stress = measure(space);
    for (int step = 0; step < patience.steps && space.stress > no_stress; ++step) {
      move(space);
      const double before = std::exchange(space.stress, measure(space));
      if (before - space.stress < patience.least_gain * before) break;
    }
  }

 private:
  struct Link {
    std::size_t first;
    std::size_t second;
    double dissimilarity;  // from 0 to 1
    double distance = 0;
    double disparity = 0;  // the distance that the similarity calls for
  };
  struct Pool {
    double sum;
    std::size_t size;
  };

  void invert_laplacian() {
    // The constant makes it invertible, and has no effect on centred coordinates.
    std::vector<double> laplacian(items_ * items_, 1);
    for (const Link& link : links_) {
      for (const std::size_t end : {link.first, link.second}) ++laplacian[end * items_ + end];
      laplacian[link.first * items_ + link.second] = laplacian[link.second * items_ + link.first] = 0;
    }
    inverse_.resize(laplacian.size());
    for (const auto& [value, vector] : eigen_system(laplacian, items_)) {
      for (std::size_t cell = 0; cell < inverse_.size(); ++cell) {
        inverse_[cell] += vector[cell / items_] * vector[cell % items_] / value;
      }
    }
  }

  // Pools adjacent violators. Tied pairs may take any order (Kruskal's primary approach).
  void fit_monotone() {
    for (auto from = links_.begin(); from != links_.end();) {
      const auto to =
          std::find_if(from, links_.end(), [&](const Link& link) { return link.dissimilarity != from->dissimilarity; });
      if (to - from > 1) std::ranges::sort(from, to, {}, &Link::distance);
      from = to;
    }
    pools_.clear();
    for (const Link& link : links_) {
      Pool pool{link.distance, 1};
      for (; !pools_.empty() && pools_.back().sum * pool.size > pool.sum * pools_.back().size; pools_.pop_back()) {
        pool = {pool.sum + pools_.back().sum, pool.size + pools_.back().size};
      }
      pools_.push_back(pool);
    }
    auto link = links_.begin();
    for (const Pool& pool : pools_) {
      const double mean = pool.sum / pool.size;
      for (std::size_t i = 0; i < pool.size; ++i) (link++)->disparity = mean;
    }
  }

  // The best line that neither falls nor goes below zero.
  void fit_line() {
    double x = 0;
    double y = 0;
    double xx = 0;
    double xy = 0;
    for (const Link& link : links_) {
      x += link.dissimilarity;
      y += link.distance;
      xx += link.dissimilarity * link.dissimilarity;
      xy += link.dissimilarity * link.distance;
    }
    const double count = links_.size();
    double slope = std::max(0.0, (count * xy - x * y) / (count * xx - x * x));
    const double intercept = std::max(0.0, (y - slope * x) / count);
    if (intercept == 0) slope = xy / xx;
    for (Link& link : links_) link.disparity = intercept + slope * link.dissimilarity;
  }

  double measure(const Space& space) {
    for (Link& link : links_) link.distance = space.distance(link.first, link.second);
    scaling_ == Scaling::metric ? fit_line() : fit_monotone();
    double misfit = 0;
    double size = 0;
    for (const Link& link : links_) {
      misfit += (link.distance - link.disparity) * (link.distance - link.disparity);
      size += link.distance * link.distance;
    }
    return std::sqrt(misfit / size);
  }

  // The Guttman transform. Going past it, by less than as far again, still lowers the stress and halves the steps.
  void move(Space& space) const {
    constexpr double reach = 1.9;
    const std::size_t width = space.dimensions;
    std::vector<double> pull(space.coordinates.size());
    double agreement = 0;
    double size = 0;
    for (const Link& link : links_) {
      if (link.distance == 0) continue;
      agreement += link.disparity * link.distance;
      size += link.distance * link.distance;
      const double ratio = link.disparity / link.distance;
      for (std::size_t k = 0; k < width; ++k) {
        const double along = ratio * (space.at(link.first, k) - space.at(link.second, k));
        pull[link.first * width + k] += along;
        pull[link.second * width + k] -= along;
      }
    }
    const double keeps_size = size / agreement;
    for (std::size_t i = 0; i < items_; ++i) {
      for (std::size_t k = 0; k < width; ++k) {
        double target = inverse_.empty() ? pull[i * width + k] / items_ : 0;
        for (std::size_t j = 0; j < inverse_.size() / items_; ++j) {
          target += inverse_[i * items_ + j] * pull[j * width + k];
        }
        space.coordinates[i * width + k] += reach * (keeps_size * target - space.at(i, k));
      }
    }
  }

  std::size_t items_;
  Scaling scaling_;
  std::vector<Link> links_;      // the most similar first
  std::vector<double> inverse_;  // empty where every pair was rated
  std::vector<Pool> pools_;
};

Space on_principal_axes(Space space) {
  const std::size_t width = space.dimensions;
  const std::size_t items = space.items();
  std::vector<double> centre(width);
  double mean_distance = 0;
  for (std::size_t i = 0; i < items; ++i) {
    for (std::size_t k = 0; k < width; ++k) centre[k] += space.at(i, k) / items;
    for (std::size_t j = 0; j < i; ++j) mean_distance += 2 * space.distance(i, j) / (items * (items - 1));
  }
  for (std::size_t cell = 0; cell < items * width; ++cell) {
    space.coordinates[cell] = (space.coordinates[cell] - centre[cell % width]) / mean_distance;
  }
  std::vector<double> scatter(width * width);
  for (std::size_t cell = 0; cell < scatter.size(); ++cell) {
    for (std::size_t i = 0; i < items; ++i) scatter[cell] += space.at(i, cell / width) * space.at(i, cell % width);
  }
  const std::vector<EigenPair> axes = eigen_system(scatter, width);
  Space turned = space;
  for (std::size_t k = 0; k < width; ++k) {
    std::vector<double> along(items);
    for (std::size_t i = 0; i < items; ++i) {
      along[i] = std::inner_product(axes[k].vector.begin(), axes[k].vector.end(), &space.coordinates[i * width], 0.0);
    }
    // An axis has no direction of its own, so the farthest item is put on its positive side.
    const double sign = std::ranges::max(along) >= -std::ranges::min(along) ? 1 : -1;
    for (std::size_t i = 0; i < items; ++i) turned.coordinates[i * width + k] = sign * along[i];
  }
  return turned;
}

}  // namespace

double Space::distance(std::size_t first, std::size_t second) const {
  double sum = 0;
  for (std::size_t k = 0; k < dimensions; ++k) sum += (at(first, k) - at(second, k)) * (at(first, k) - at(second, k));
  return std::sqrt(sum);
}

bool links_all_items(std::span<const RatedPair> pairs, std::size_t items) {
  std::vector<std::size_t> groups(items);
  std::iota(groups.begin(), groups.end(), 0);
  for (const RatedPair& pair : pairs) {
    const std::size_t kept = groups[pair.first];
    const std::size_t joined = groups[pair.second];
    if (kept != joined) std::ranges::replace(groups, joined, kept);
  }
  return std::ranges::adjacent_find(groups, std::not_equal_to()) == groups.end();
}

Space scale_similarities(std::span<const RatedPair> pairs, std::size_t items, std::size_t dimensions, Scaling scaling,
                         StreamKey key) {
  Smacof smacof(pairs, items, scaling);
  std::vector<Space> layouts(random_layouts + 1, smacof.classical(dimensions));
  RandomStream random(key);
  for (std::size_t start = 1; start < layouts.size(); ++start) {
    // From a shake of the classical solution to nothing but noise.
    const double noise = std::pow(static_cast<double>(start) / random_layouts, 2);
    for (double& x : layouts[start].coordinates) x = std::lerp(x, random.uniform(-1, 1), 0.15 + 0.85 * noise);
  }
  for (Space& layout : layouts) smacof.improve(layout, rough_layout);
  std::ranges::stable_sort(layouts, {}, &Space::stress);
  layouts.resize(finished_layouts);
  for (Space& layout : layouts) smacof.improve(layout, finished_layout);
  return on_principal_axes(std::ranges::min(layouts, {}, &Space::stress));
}

}  // namespace kindred::models
