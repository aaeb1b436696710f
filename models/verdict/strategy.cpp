#include "models/verdict/strategy.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "models/core/log_gamma.hpp"

namespace kindred::models {
namespace {

// Most answers are given once or twice, and multiplying their probabilities is far quicker than adding logarithms.
class GivenAnswers {
 public:
  explicit GivenAnswers(std::span<const double> counts) {
    for (std::size_t cell = 0; cell < counts.size(); ++cell) {
      if (counts[cell] == 1 || counts[cell] == 2) {
        factors_.insert(factors_.end(), static_cast<std::size_t>(counts[cell]), cell);
      } else if (counts[cell] > 0) {
        powers_.emplace_back(cell, counts[cell]);
      }
    }
  }

  [[nodiscard]] double log_likelihood(const double* probabilities) const {
    constexpr std::size_t safe_factors = 16;  // lapses keep each above 1e-17
    double sum = 0;
    for (std::size_t first = 0; first < factors_.size(); first += safe_factors) {
      double product = 1;
      for (std::size_t i = first; i < std::min(factors_.size(), first + safe_factors); ++i)
        product *= probabilities[factors_[i]];
      sum += std::log(product);
    }
    for (const auto& [cell, count] : powers_) sum += count * std::log(probabilities[cell]);
    return sum;
  }

 private:
  std::vector<std::size_t> factors_;
  std::vector<std::pair<std::size_t, double>> powers_;
};

// Of a Dirichlet prior. People differ more in how readily they say "old" than in which category they favour.
std::size_t guessers_concentration(Task task) { return task == Task::recognition ? 2 : 4; }

// Each response's share is a gamma variate over their sum, and each of those is a sum of exponentials.
class Guessing final : public Strategy {
 public:
  explicit Guessing(const Design& design)
      : probes_(design.probes.size()), responses_(design.responses()), terms_(guessers_concentration(design.task)) {}

  [[nodiscard]] std::size_t dimensions() const override { return responses_ * terms_; }

  [[nodiscard]] std::vector<double> probabilities(std::span<const double> points) const override {
    std::vector<double> all;
    for (std::size_t first = 0; first < points.size(); first += dimensions()) {
      std::vector<double> shares(responses_);
      for (std::size_t i = 0; i < dimensions(); ++i) shares[i / terms_] -= std::log(points[first + i]);
      const double sum = std::accumulate(shares.begin(), shares.end(), 0.0);
      for (double& share : shares) share /= sum;
      for (std::size_t probe = 0; probe < probes_; ++probe) all.insert(all.end(), shares.begin(), shares.end());
    }
    return all;
  }

 private:
  std::size_t probes_;
  std::size_t responses_;
  std::size_t terms_;
};

}  // namespace

std::vector<std::string> strategy_names(std::span<const Model> models, Task task) {
  std::vector<std::string> names(models.size());
  std::ranges::transform(models, names.begin(), &Model::name);
  const auto is_rule = [](const Model& model) { return model.parts().front()->is_rule; };
  if (task == Task::categorization && std::ranges::none_of(models, is_rule)) names.emplace_back(rule_name);
  names.emplace_back(chance_name);
  return names;
}

Posterior Strategy::weighed_by(const Score& score, std::size_t cells, std::size_t draws, StreamKey key) const {
  constexpr std::size_t cells_in_cache = 50'000;
  const std::size_t batch = dimensions() * std::max<std::size_t>(16, cells_in_cache / cells);
  const auto scores = [&](std::span<const double> points) {
    std::vector<double> logs;
    for (std::size_t first = 0; first < points.size(); first += batch) {
      const std::vector<double> all = probabilities(points.subspan(first, std::min(batch, points.size() - first)));
      for (std::size_t start = 0; start < all.size(); start += cells)
        logs.push_back(score(std::span(all).subspan(start, cells)));
    }
    return logs;
  };
  return posterior_of(dimensions(), scores, draws, key);
}

Posterior Strategy::posterior(std::span<const double> counts, std::size_t draws, StreamKey key) const {
  const GivenAnswers answers(counts);
  const Score factor = prior_factor();
  const auto score = [&](std::span<const double> own) {
    return answers.log_likelihood(own.data()) + (factor ? factor(own) : 0);
  };
  Posterior found = weighed_by(score, counts.size(), draws, key);
  if (!factor) return found;
  // The prior must still sum to 1. The factor varies far less than a likelihood, so fewer draws give its mean.
  const Evidence mean = weighed_by(factor, counts.size(), draws / 2 + 1, key.with("prior")).evidence;
  found.evidence = {found.evidence.log_value - mean.log_value, std::hypot(found.evidence.error, mean.error)};
  return found;
}

Account account_of(const Strategy& strategy, const Posterior& posterior) {
  const std::size_t size = std::min(posterior.points.size(), draws_in_an_account * strategy.dimensions());
  return {posterior.evidence, strategy.probabilities(std::span(posterior.points).first(size))};
}

Account account_of_guessing(const Design& design, std::span<const double> counts) {
  const double concentration = guessers_concentration(design.task);
  const std::vector<double> totals = response_totals(counts, design.responses());
  const double prior_sum = concentration * totals.size();
  const double sum = std::accumulate(totals.begin(), totals.end(), prior_sum);
  Account account{{log_gamma(prior_sum) - log_gamma(sum)}};
  for (const double total : totals)
    account.evidence.log_value += log_gamma(concentration + total) - log_gamma(concentration);
  for (std::size_t cell = 0; cell < counts.size(); ++cell)
    account.probabilities.push_back((concentration + totals[cell % totals.size()]) / sum);
  return account;
}

std::unique_ptr<Strategy> guessing_strategy(const Design& design) { return std::make_unique<Guessing>(design); }

}  // namespace kindred::models
