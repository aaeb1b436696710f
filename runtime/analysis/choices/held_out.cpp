#include "runtime/analysis/choices/held_out.hpp"

#include <cmath>
#include <numeric>

namespace kindred {

std::vector<double> held_out_probabilities(const models::Fitter& fitter, const TestFitting& fitting,
                                           models::StreamKey key) {
  const TestTaken& test = fitting.test();
  std::map<models::Stimulus, std::size_t> places;
  for (const models::Probe& probe : test.design.probes) places.try_emplace(probe.features, places.size());
  if (places.size() < 2) return {};
  const std::size_t folds = std::min<std::size_t>(10, places.size());
  std::vector<std::size_t> order(places.size());
  std::iota(order.begin(), order.end(), 0);
  models::RandomStream(key).shuffle(order);
  const auto fold_of = [&](std::size_t cell) {
    return order[places.at(test.design.probes[cell / test.responses.size()].features)] % folds;
  };

  const std::size_t cells = fitting.counts().size();
  models::Counts sets;
  for (std::size_t fold = 0; fold < folds; ++fold) std::ranges::copy(fitting.counts(), std::back_inserter(sets));
  for (std::size_t cell = 0; cell < test.counts.size(); ++cell)
    sets[fold_of(cell) * cells + fitting.first_cell() + cell] = 0;
  std::vector<double> points;
  for (const models::Fit& fit : fitter.fit(sets, models::Effort::quick))
    std::ranges::copy(fit.point, std::back_inserter(points));
  const std::vector<double> logs = fitter.predict(points, folds).log_probabilities;
  std::vector<double> probabilities(test.counts.size());
  for (std::size_t cell = 0; cell < probabilities.size(); ++cell)
    probabilities[cell] = std::exp(logs[fold_of(cell) * cells + fitting.first_cell() + cell]);
  return probabilities;
}

CrossValidation score_held_out(std::span<const double> probabilities, const TestTaken& test) {
  CrossValidation score;
  for (std::size_t cell = 0; cell < probabilities.size(); ++cell) {
    const auto own = probabilities.subspan(cell - cell % test.responses.size(), test.responses.size());
    const auto likeliest = [top = std::ranges::max(own)](double value) { return value > top - 1e-9; };
    const double share = test.counts[cell] / test.answered;
    if (likeliest(probabilities[cell])) score.accuracy += share / std::ranges::count_if(own, likeliest);
    score.brier += share * std::inner_product(own.begin(), own.end(), own.begin(), 1 - 2 * probabilities[cell]) / 2;
  }
  return score;
}

}  // namespace kindred
