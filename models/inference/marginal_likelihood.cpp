#include "models/inference/marginal_likelihood.hpp"

#include <cmath>
#include <numeric>

#include "models/inference/priors.hpp"

// The prior's uniform numbers are stretched by their logits, so that it becomes a product of logistic distributions.
// The proposal is those same distributions, shifted and sheared to cover the posterior. Their tails are heavier than a
// normal's, and a tenth of the draws come from the prior itself, so no weight can be huge.
namespace kindred::models {
namespace {

constexpr std::size_t prior_every = 10;

double log_logistic_density(std::span<const double> z) {
  double distance = 0;
  double product = 1;
  for (const double value : z) {
    distance += std::abs(value);
    product *= 1 + std::exp(-std::abs(value));
  }
  return -distance - 2 * std::log(product);
}

struct Sample {
  std::vector<double> points;
  std::vector<double> log_priors;  // less the proposal's log density
  std::vector<double> log_likelihoods;

  // For the likelihood raised to `power`; relative to the largest, whose log is returned too.
  [[nodiscard]] std::pair<std::vector<double>, double> weights(double power) const {
    std::vector<double> values(log_priors.size());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = log_priors[i] + power * log_likelihoods[i];
    const double top = std::ranges::max(values);
    for (double& value : values) value = std::exp(value - top);
    return {values, top};
  }
};

double effective_draws(std::span<const double> weights) {
  return std::pow(std::accumulate(weights.begin(), weights.end(), 0.0), 2) /
         std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
}

class Proposal {
 public:
  explicit Proposal(std::size_t size) : size_(size), centre_(size), shear_(size * size) {
    for (std::size_t i = 0; i < size; ++i) shear_[i * size + i] = 1;
  }

  Sample draw(std::size_t count, Prior& prior, std::span<const double> counts, RandomStream& random) const {
    Sample sample{std::vector<double>(count * size_), std::vector<double>(count), std::vector<double>(count)};
    std::vector<double> uniforms(count * size_);
    std::vector<double> plain(size_);
    double log_volume = 0;
    for (std::size_t i = 0; i < size_; ++i) log_volume += std::log(shear_[i * size_ + i]);
    for (std::size_t draw = 0; draw < count; ++draw) {
      const auto z = std::span(sample.points).subspan(draw * size_, size_);
      place(z, plain, draw % prior_every == 0, random);
      for (std::size_t i = 0; i < size_; ++i)
        uniforms[draw * size_ + i] = 1 / (1 + std::exp(-std::clamp(z[i], -30.0, 30.0)));
      const double ratio = std::exp(log_logistic_density(plain) - log_volume - log_logistic_density(z));
      sample.log_priors[draw] = -std::log((1 + (prior_every - 1) * ratio) / prior_every);
    }
    const std::vector<double> log_probabilities = prior.predict(uniforms).log_probabilities;
    for (std::size_t draw = 0; draw < count; ++draw) {
      sample.log_likelihoods[draw] =
          std::inner_product(counts.begin(), counts.end(), &log_probabilities[draw * counts.size()], 0.0);
    }
    return sample;
  }

  void cover(const Sample& sample, std::span<const double> weights) {
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    std::ranges::fill(centre_, 0);
    std::ranges::fill(shear_, 0);
    for (std::size_t draw = 0; draw < weights.size(); ++draw) {
      for (std::size_t i = 0; i < size_; ++i) centre_[i] += weights[draw] / total * sample.points[draw * size_ + i];
    }
    constexpr double logistic_variance = 3.29;
    for (std::size_t draw = 0; draw < weights.size(); ++draw) {
      const double* const z = &sample.points[draw * size_];
      for (std::size_t i = 0; i < size_; ++i) {
        const double scaled = weights[draw] / total * (z[i] - centre_[i]) / logistic_variance;
        for (std::size_t j = 0; j <= i; ++j) shear_[i * size_ + j] += scaled * (z[j] - centre_[j]);
      }
    }
    // Cholesky, with the variances widened a little: too narrow a proposal costs far more than too wide a one.
    for (std::size_t i = 0; i < size_; ++i) {
      double* const row = &shear_[i * size_];
      for (std::size_t j = 0; j <= i; ++j) {
        const double explained = std::inner_product(row, row + j, &shear_[j * size_], 0.0);
        row[j] = j < i ? (row[j] - explained) / shear_[j * size_ + j]
                       : std::sqrt(std::max(1.15 * row[j] - explained, 1e-12));
      }
    }
  }

 private:
  // Draws z, and gives `plain` the logistic numbers from which the proposal would make it.
  void place(std::span<double> z, std::span<double> plain, bool from_prior, RandomStream& random) const {
    for (std::size_t i = 0; i < size_; ++i) {
      const double uniform = random.uniform();
      const double logit = std::log(uniform / (1 - uniform));
      const double* const row = &shear_[i * size_];
      const double shift = std::inner_product(row, row + i, plain.begin(), centre_[i]);
      z[i] = from_prior ? logit : shift + row[i] * logit;
      plain[i] = (z[i] - shift) / row[i];
    }
  }

  std::size_t size_;
  std::vector<double> centre_;
  std::vector<double> shear_;  // lower triangular
};

// The highest power of the likelihood, up to 1, that leaves enough weighty draws to learn a proposal from.
double next_power(const Sample& sample, double wanted) {
  if (effective_draws(sample.weights(1).first) >= wanted) return 1;
  double low = -20;
  double high = 0;
  for (int halving = 0; halving < 9; ++halving) {
    const double middle = (low + high) / 2;
    (effective_draws(sample.weights(std::exp(middle)).first) >= wanted ? low : high) = middle;
  }
  return std::exp(low);
}

}  // namespace

Estimate log_marginal_likelihood(const Problem& problem, std::span<const double> counts, std::size_t draws,
                                 StreamKey key) {
  Prior prior(problem, Prior::Breadth::broad, counts);
  RandomStream random(key);
  Proposal proposal(prior.dimensions());
  const std::size_t wanted = 6 * prior.dimensions();
  double power = 0;
  for (int round = 0; round < 12 && power < 1; ++round) {
    const Sample sample = proposal.draw(prior_every * wanted, prior, counts, random);
    power = next_power(sample, wanted);
    proposal.cover(sample, sample.weights(power).first);
  }

  constexpr std::size_t batch = 500;  // keeps the predictions in cache
  Sample all;
  while (all.log_priors.size() < draws) {
    const Sample sample = proposal.draw(batch, prior, counts, random);
    std::ranges::copy(sample.log_priors, std::back_inserter(all.log_priors));
    std::ranges::copy(sample.log_likelihoods, std::back_inserter(all.log_likelihoods));
  }
  const auto [weights, top] = all.weights(1);
  const double mean = std::accumulate(weights.begin(), weights.end(), 0.0) / weights.size();
  return {top + std::log(mean), std::sqrt(std::max(0.0, 1 / effective_draws(weights) - 1.0 / weights.size()))};
}

}  // namespace kindred::models
