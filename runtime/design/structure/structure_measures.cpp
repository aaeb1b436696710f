#include "runtime/design/structure/structure_measures.hpp"

#include <glpk.h>

#include <algorithm>
#include <array>
#include <memory>

namespace kindred {
namespace {

// Whether some weights for each category give every item's own category the highest sum: a linear programme.
bool is_separable(const std::vector<Item>& items, std::size_t categories) {
  // GLPK keeps state for each thread that calls it. Freeing that frees the programme too.
  const auto free_all = [](glp_prob* /*programme*/) { glp_free_env(); };
  const std::unique_ptr<glp_prob, decltype(free_all)> programme(glp_create_prob());
  const int terms = static_cast<int>(items.front().features.size()) + 1;
  glp_add_cols(programme.get(), terms * static_cast<int>(categories));
  for (int column = 1; column <= glp_get_num_cols(programme.get()); ++column)
    glp_set_col_bnds(programme.get(), column, GLP_FR, 0, 0);
  for (const Item& item : items) {
    for (std::size_t rival = 0; rival < categories; ++rival) {
      if (rival == item.category) continue;
      std::vector<int> columns{0};  // GLPK counts from 1
      std::vector<double> values{0};
      for (int term = 1; term <= terms; ++term) {
        if (term < terms && item.features[term - 1] == 0) continue;
        columns.insert(columns.end(),
                       {static_cast<int>(*item.category) * terms + term, static_cast<int>(rival) * terms + term});
        values.insert(values.end(), {1, -1});
      }
      const int row = glp_add_rows(programme.get(), 1);
      glp_set_mat_row(programme.get(), row, static_cast<int>(columns.size()) - 1, columns.data(), values.data());
      glp_set_row_bnds(programme.get(), row, GLP_LO, 1, 0);
    }
  }
  glp_smcp options;
  glp_init_smcp(&options);
  options.msg_lev = GLP_MSG_OFF;
  return glp_simplex(programme.get(), &options) == 0 && glp_get_prim_stat(programme.get()) == GLP_FEAS;
}

}  // namespace

StructureMeasures measure_structure(const ItemPool& pool, std::size_t categories) {
  const double items = pool.training.size();
  const std::size_t features = pool.training.front().features.size();
  StructureMeasures measures{.linearly_separable = is_separable(pool.training, categories)};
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
