#include "models/verdict/strategy.hpp"

#include <cmath>
#include <numeric>

namespace kindred::models {

Posterior Strategy::posterior(std::span<const double> counts, std::size_t draws, StreamKey key) const {
  constexpr std::size_t cells_in_cache = 50'000;
  const std::size_t batch = dimensions() * std::max<std::size_t>(16, cells_in_cache / counts.size());
  const auto likelihoods = [&](std::span<const double> points) {
    std::vector<double> logs;
    for (std::size_t first = 0; first < points.size(); first += batch) {
      const std::vector<double> all = probabilities(points.subspan(first, std::min(batch, points.size() - first)));
      for (std::size_t start = 0; start < all.size(); start += counts.size()) {
        double& log = logs.emplace_back();
        for (std::size_t cell = 0; cell < counts.size(); ++cell)
          log += counts[cell] > 0 ? counts[cell] * std::log(all[start + cell]) : 0;
      }
    }
    return logs;
  };
  return posterior_of(dimensions(), likelihoods, draws, key);
}

Account account_of(const Strategy& strategy, const Posterior& posterior) {
  const std::size_t size = std::min(posterior.points.size(), draws_in_an_account * strategy.dimensions());
  return {posterior.evidence, strategy.probabilities(std::span(posterior.points).first(size))};
}

Account account_of_guessing(const Design& design, std::span<const double> counts) {
  // Of a Dirichlet prior. People differ more in how readily they say "old" than in which category they favour.
  const double concentration = design.task == Task::recognition ? 2 : 4;
  const std::vector<double> totals = response_totals(counts, design.responses());
  const double prior_sum = concentration * totals.size();
  const double sum = std::accumulate(totals.begin(), totals.end(), prior_sum);
  Account account{{std::lgamma(prior_sum) - std::lgamma(sum)}};
  for (const double total : totals)
    account.evidence.log_value += std::lgamma(concentration + total) - std::lgamma(concentration);
  for (std::size_t cell = 0; cell < counts.size(); ++cell)
    account.probabilities.push_back((concentration + totals[cell % totals.size()]) / sum);
  return account;
}

double logit(double probability) { return std::log(probability / (1 - probability)); }
double logistic(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

}  // namespace kindred::models
