#include <cmath>

#include "tests/models/library/learning_cases.hpp"

namespace kindred::models::cases {
namespace {

class PlainSustain {
 public:
  PlainSustain(const Design& design, NamedValues values)
      : categories_(design.categories()), values_(std::move(values)), tunings_(design.features(), 1) {}

  [[nodiscard]] std::vector<double> outputs(const Stimulus& item) const {
    if (clusters_.empty()) return std::vector<double>(categories_);
    const auto [winner, output] = compete(item);
    std::vector<double> all = clusters_[winner].weights;
    for (double& weight : all) weight *= output;
    return all;
  }

  void learn(const Stimulus& item, std::size_t named) {
    const std::vector<double> before = outputs(item);
    const bool wrong = std::ranges::count_if(before, [&](double output) { return output >= before[named]; }) > 1;
    const std::size_t same =
        std::ranges::find_if(clusters_,
                             [&](const Cluster& one) { return one.place == item && one.category == named; }) -
        clusters_.begin();
    const bool known = same < clusters_.size();
    if (wrong && !known) clusters_.push_back({item, named, std::vector<double>(categories_)});
    const auto [winner, output] = compete(item);
    const std::size_t taught = wrong && known ? same : winner;
    Cluster& cluster = clusters_[taught];
    const double eta = values_.at("rate");
    for (std::size_t k = 0; k < item.size(); ++k) {
      const double reach = tunings_[k] * std::abs(item[k] - cluster.place[k]);
      tunings_[k] += eta * std::exp(-reach) * (1 - reach);
      cluster.place[k] += eta * (item[k] - cluster.place[k]);
    }
    for (std::size_t category = 0; taught == winner && category < categories_; ++category) {
      const double target = category == named ? std::max(1.0, before[category]) : std::min(0.0, before[category]);
      cluster.weights[category] += eta * (target - before[category]) * output;
    }
  }

 private:
  struct Cluster {
    Stimulus place;
    std::size_t category = 0;
    std::vector<double> weights;
  };

  // Equations 5 and 6.
  [[nodiscard]] std::pair<std::size_t, double> compete(const Stimulus& item) const {
    std::size_t winner = 0;
    double best = 0;
    double rivals = 0;
    for (std::size_t j = 0; j < clusters_.size(); ++j) {
      double sum = 0;
      double whole = 0;
      for (std::size_t k = 0; k < item.size(); ++k) {
        const double weight = std::pow(tunings_[k], values_.at("focus"));
        sum += weight * std::exp(-tunings_[k] * std::abs(item[k] - clusters_[j].place[k]));
        whole += weight;
      }
      rivals += std::pow(sum / whole, values_.at("competition"));
      if (sum / whole > best * (1 + 1e-15)) std::tie(winner, best) = std::pair(j, sum / whole);
    }
    return {winner, best * std::pow(best, values_.at("competition")) / rivals};
  }

  std::size_t categories_;
  NamedValues values_;
  std::vector<double> tunings_;
  std::vector<Cluster> clusters_;
};

TEST_CASE("SUSTAIN follows its equations, and its fits are the best") {
  for (const Shape& shape : {Shape{.features = 5}, Shape{.features = 3, .categories = 3, .continuous = true}}) {
    check_against_plain<PlainSustain>("sustain", "consistency", shape);
    check_fits("sustain", shape);
  }
}

}  // namespace
}  // namespace kindred::models::cases
