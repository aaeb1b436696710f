#include "runtime/design/structure/normal_category.hpp"

#include <cmath>
#include <numeric>

#include "models/core/cholesky.hpp"
#include "runtime/design/structure/structure.hpp"

namespace kindred {
namespace {

// Minus the logarithm of the category's size times its density, but for a constant.
double surprise_at(const models::Stimulus& item, const NormalCategory& category) {
  double surprise = -std::log(category.size);
  std::vector<double> scores;
  scores.reserve(item.size());
  for (std::size_t k = 0; k < item.size(); ++k) {
    const std::vector<double>& row = category.factor[k];
    scores.push_back((item[k] - std::inner_product(scores.begin(), scores.end(), row.begin(), category.mean[k])) /
                     row[k]);
    surprise += scores[k] * scores[k] / 2 + std::log(row[k]);
  }
  return surprise;
}

}  // namespace

double NormalCategory::sd(std::size_t feature) const {
  const std::vector<double>& row = factor[feature];
  return std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0));
}

FeatureRange NormalCategory::reach(std::size_t feature) const {
  return {mean[feature] - normal_reach_in_sds * sd(feature), mean[feature] + normal_reach_in_sds * sd(feature)};
}

models::Stimulus NormalCategory::draw(models::RandomStream& random) const {
  models::Stimulus item(mean.size());
  std::vector<double> scores(mean.size());
  for (bool within = false; !within;) {
    within = true;
    for (std::size_t k = 0; k < item.size(); ++k) {
      scores[k] = random.normal();
      const double offset = std::inner_product(factor[k].begin(), factor[k].end(), scores.begin(), 0.0);
      within = within && std::abs(offset) < normal_reach_in_sds * sd(k);
      // Rounded far below the SD, so that tables are readable and the last bits of a maths library do not matter.
      const double steps = std::pow(10, 4 - std::floor(std::log10(sd(k))));
      item[k] = std::clamp(std::round((mean[k] + offset) * steps) / steps, reach(k).low, reach(k).high);
    }
  }
  return item;
}

std::optional<FeatureMatrix> cholesky_factor(const FeatureMatrix& covariance) {
  const std::size_t size = covariance.size();
  std::vector<double> matrix;
  for (const auto& row : covariance) matrix.insert(matrix.end(), row.begin(), row.end());
  if (!models::factorise(matrix, size)) return std::nullopt;
  FeatureMatrix factor(size);
  for (std::size_t row = 0; row < size; ++row) factor[row].assign(&matrix[row * size], &matrix[row * size] + row + 1);
  return factor;
}

std::optional<std::size_t> likeliest_category(const models::Stimulus& item,
                                              std::span<const NormalCategory> categories) {
  std::vector<double> surprises;
  surprises.reserve(categories.size());
  for (const NormalCategory& category : categories) surprises.push_back(surprise_at(item, category));
  return sole_least(surprises);
}

double best_accuracy(std::span<const NormalCategory> categories) {
  const std::size_t draws = 40000 / categories.size();
  models::RandomStream random(models::StreamKey(0).with("best accuracy"));
  double right = 0;
  double items = 0;
  for (std::size_t own = 0; own < categories.size(); ++own) {
    for (std::size_t draw = 0; draw < draws; ++draw) {
      // Ties arise between categories that are the same, and there the first is as good a guess as any.
      if (likeliest_category(categories[own].draw(random), categories).value_or(0) == own)
        right += categories[own].size;
      items += categories[own].size;
    }
  }
  return right / items;
}

}  // namespace kindred
