#include "runtime/design/structure/separability.hpp"

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <numeric>
#include <utility>
#include <vector>

namespace kindred {
namespace {

using Whole = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

// The dual simplex method, for the least weights that give each item's own category a lead of 1 over every other.
// Adding a constant to all weights changes no lead, so none need be negative. Numbers are whole and share one
// denominator (Edmonds, 1967), so nothing is rounded.
class LeastWeights {
 public:
  LeastWeights(std::size_t features, std::size_t categories)
      : terms_(features + 1), categories_(categories), point_(terms_ * categories + 1) {
    for (std::size_t weight = 1; weight < point_.size(); ++weight) {
      Weights& edge = edges_.emplace_back(point_.size());
      edge[0] = edge[weight] = 1;
    }
  }

  std::optional<bool> exist_for(std::span<const Item> items) {
    constexpr std::size_t most_work = 4'000'000;  // in weights moved: under a second
    for (std::size_t work = 0; work < most_work; work += point_.size() * point_.size()) {
      const auto [demand, shortfall] = least_met(items);
      if (shortfall == 0) return true;
      if (!meet(demand, shortfall)) return false;
    }
    return std::nullopt;
  }

 private:
  using Weights = std::vector<Whole>;  // their total, then each category's constant and feature weights
  // That an item's category lead a rival or, without an item, that one weight not be negative.
  struct Demand {
    const Item* item = nullptr;
    std::size_t index = 0;  // of the rival, or of the weight
  };

  [[nodiscard]] Whole sum_for(const Weights& weights, const Item& item, std::size_t category) const {
    Whole sum = weights[1 + category * terms_];
    for (std::size_t k = 0; k < item.features.size(); ++k) {
      if (item.features[k] != 0) sum += weights[2 + category * terms_ + k];
    }
    return sum;
  }

  [[nodiscard]] Whole lead(const Weights& weights, Demand demand) const {
    if (demand.item == nullptr) return weights[demand.index];
    return sum_for(weights, *demand.item, *demand.item->category) - sum_for(weights, *demand.item, demand.index);
  }

  [[nodiscard]] std::pair<Demand, Whole> least_met(std::span<const Item> items) const {
    std::pair<Demand, Whole> worst;
    const auto consider = [&](Demand demand, const Whole& needed) {
      const Whole shortfall = needed - lead(point_, demand);
      if (shortfall > worst.second) worst = {demand, shortfall};
    };
    for (std::size_t weight = 1; weight < point_.size(); ++weight) consider({nullptr, weight}, 0);
    for (const Item& item : items) {
      for (std::size_t rival = 0; rival < categories_; ++rival) {
        if (rival != item.category) consider({&item, rival}, denominator_);
      }
    }
    return worst;
  }

  // Moves along the edge that gains at least cost. Ties go by each weight in turn, which rules out cycles.
  bool meet(Demand demand, const Whole& shortfall) {
    std::vector<Whole> gains;
    const auto cheaper = [&](std::size_t one, std::size_t other) {
      std::size_t k = 0;
      while (edges_[one][k] * gains[other] == edges_[other][k] * gains[one]) ++k;  // no two edges are parallel
      return edges_[one][k] * gains[other] < edges_[other][k] * gains[one];
    };
    std::optional<std::size_t> best;
    for (std::size_t edge = 0; edge < edges_.size(); ++edge) {
      if (gains.emplace_back(lead(edges_[edge], demand)) > 0 && (!best || cheaper(edge, *best))) best = edge;
    }
    if (!best) return false;
    const auto cancel = [&](Weights& weights, const Whole& gain) {
      for (std::size_t k = 0; k < weights.size(); ++k)
        weights[k] = (weights[k] * gains[*best] - edges_[*best][k] * gain) / denominator_;
    };
    cancel(point_, -shortfall);
    for (std::size_t edge = 0; edge < edges_.size(); ++edge) {
      if (edge != best) cancel(edges_[edge], gains[edge]);
    }
    denominator_ = gains[*best];
    return true;
  }

  std::size_t terms_;
  std::size_t categories_;
  Weights point_;
  std::vector<Weights> edges_;  // the ways to move from it that keep the demands on which it rests
  Whole denominator_ = 1;
};

// Weights that a perceptron finds are proof. Its failure proves nothing.
bool perceptron_learns(std::span<const Item> items, std::size_t categories) {
  constexpr int most_passes = 1000;
  std::vector weights(categories, std::vector<double>(items.front().features.size() + 1));  // whole, and so exact
  const auto sum = [&](const Item& item, std::size_t category) {
    return std::inner_product(item.features.begin(), item.features.end(), weights[category].begin(),
                              weights[category].back());
  };
  const auto teach = [&](const Item& item, std::size_t category, double sign) {
    for (std::size_t k = 0; k < item.features.size(); ++k) weights[category][k] += sign * item.features[k];
    weights[category].back() += sign;
  };
  bool erred = true;
  for (int pass = 0; pass < most_passes && std::exchange(erred, false); ++pass) {
    for (const Item& item : items) {
      for (std::size_t rival = 0; rival < categories; ++rival) {
        if (rival == item.category || sum(item, *item.category) > sum(item, rival)) continue;
        teach(item, *item.category, 1);
        teach(item, rival, -1);
        erred = true;
      }
    }
  }
  return !erred;
}

std::optional<bool> are_separable(std::span<const Item> items, const std::vector<std::size_t>& chosen) {
  std::vector<Item> among;
  for (const Item& item : items) {
    const auto found = std::ranges::find(chosen, item.category);
    if (found != chosen.end()) among.push_back({item.features, found - chosen.begin()});
  }
  if (among.empty() || (chosen.size() > 2 && perceptron_learns(among, chosen.size()))) return true;
  return LeastWeights(among.front().features.size(), chosen.size()).exist_for(among);
}

}  // namespace

// The exact method slows steeply as categories are added. Where they cannot be separated, a few of them usually show
// it.
std::optional<bool> is_linearly_separable(std::span<const Item> items, std::size_t categories) {
  std::vector<std::size_t> so_far;
  for (std::size_t next = 0; next < categories; ++next) {
    if (!std::ranges::all_of(so_far,
                             [&](std::size_t earlier) { return are_separable(items, {earlier, next}).value_or(true); }))
      return false;
    so_far.push_back(next);
  }
  std::optional<bool> separable = true;
  for (std::size_t count = 2; count <= categories && separable.value_or(false); ++count)
    separable = are_separable(items, {so_far.begin(), so_far.begin() + count});
  return separable;
}

}  // namespace kindred
