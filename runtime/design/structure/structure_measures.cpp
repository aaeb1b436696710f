#include "runtime/design/structure/structure_measures.hpp"

#include <algorithm>
#include <array>

#include "runtime/design/structure/separability.hpp"

namespace kindred {

StructureMeasures measure_structure(const ItemPool& pool, std::size_t categories) {
  const double items = pool.training.size();
  const std::size_t features = pool.training.front().features.size();
  StructureMeasures measures{.linearly_separable = is_linearly_separable(pool.training, categories)};
  double shared_within = 0;
  double shared_between = 0;
  double pairs_within = 0;
  for (std::size_t k = 0; k < features; ++k) {
    std::vector<std::array<double, 2>> counts(categories);  // of each value
    for (const Item& item : pool.training) ++counts[*item.category][item.features[k] == 0 ? 0 : 1];
    std::array<double, 2> all{};
    std::array<double, 2> most{};
    for (std::size_t category = 0; category < categories; ++category) {
      const auto [zeros, ones] = counts[category];
      measures.coherence +=
          pool.prototypes.empty() ? std::max(zeros, ones) : counts[category][pool.prototypes[category][k] == 0 ? 0 : 1];
      shared_within += zeros * zeros + ones * ones;
      shared_between += 2 * (zeros * all[0] + ones * all[1]);
      pairs_within += (zeros + ones) * (zeros + ones) / features;
      all = {all[0] + zeros, all[1] + ones};
      most = {std::max(most[0], zeros), std::max(most[1], ones)};
    }
    measures.validities.push_back((most[0] + most[1]) / items);
  }
  measures.coherence /= items * features;
  measures.structural_ratio = (shared_within / pairs_within) / (shared_between / (items * items - pairs_within));
  return measures;
}

}  // namespace kindred
