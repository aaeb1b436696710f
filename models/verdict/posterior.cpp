#include "models/verdict/posterior.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "models/core/logistic.hpp"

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
  std::vector<double> logits;
  std::vector<double> uniforms;
  std::vector<double> log_priors;  // less the proposal's log density
  std::vector<double> log_likelihoods;

  void append(const Sample& more) {
    for (const auto part : {&Sample::logits, &Sample::uniforms, &Sample::log_priors, &Sample::log_likelihoods})
      std::ranges::copy(more.*part, std::back_inserter(this->*part));
  }

  // For the likelihood raised to `power`: they sum to 1, and the log of what they summed to is returned too.
  [[nodiscard]] std::pair<std::vector<double>, double> weights(double power) const {
    std::vector<double> logs(log_priors.size());
    for (std::size_t i = 0; i < logs.size(); ++i) logs[i] = log_priors[i] + power * log_likelihoods[i];
    return shares_of(logs);
  }
};

double effective_draws(std::span<const double> weights) {
  return 1 / std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
}

class Proposal {
 public:
  explicit Proposal(std::size_t size) : size_(size), centre_(size), shear_(size * size) {
    for (std::size_t i = 0; i < size; ++i) shear_[i * size + i] = 1;
  }

  Sample draw(std::size_t count, const LogLikelihoods& likelihoods, RandomStream& random) const {
    Sample sample{std::vector<double>(count * size_), std::vector<double>(count * size_), std::vector<double>(count)};
    std::vector<double> plain(size_);
    double log_volume = 0;
    for (std::size_t i = 0; i < size_; ++i) log_volume += std::log(shear_[i * size_ + i]);
    for (std::size_t draw = 0; draw < count; ++draw) {
      const auto z = std::span(sample.logits).subspan(draw * size_, size_);
      place(z, plain, draw % prior_every == 0, random);
      for (std::size_t i = 0; i < size_; ++i)
        sample.uniforms[draw * size_ + i] = logistic(std::clamp(z[i], -30.0, 30.0));
      const double ratio = std::exp(log_logistic_density(plain) - log_volume - log_logistic_density(z));
      sample.log_priors[draw] = -std::log((1 + (prior_every - 1) * ratio) / prior_every);
    }
    sample.log_likelihoods = likelihoods(sample.uniforms);
    return sample;
  }

  void cover(const Sample& sample, std::span<const double> weights) {
    std::ranges::fill(centre_, 0);
    std::ranges::fill(shear_, 0);
    for (std::size_t draw = 0; draw < weights.size(); ++draw) {
      for (std::size_t i = 0; i < size_; ++i) centre_[i] += weights[draw] * sample.logits[draw * size_ + i];
    }
    constexpr double logistic_variance = 3.29;
    for (std::size_t draw = 0; draw < weights.size(); ++draw) {
      const double* const z = &sample.logits[draw * size_];
      for (std::size_t i = 0; i < size_; ++i) {
        const double scaled = weights[draw] * (z[i] - centre_[i]) / logistic_variance;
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
      const double drawn = logit(random.uniform());
      const double* const row = &shear_[i * size_];
      const double shift = std::inner_product(row, row + i, plain.begin(), centre_[i]);
      z[i] = from_prior ? drawn : shift + row[i] * drawn;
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

std::pair<std::vector<double>, double> shares_of(std::span<const double> logs) {
  const double top = std::ranges::max(logs);
  std::vector<double> shares(logs.size());
  std::ranges::transform(logs, shares.begin(), [top](double log) { return std::exp(log - top); });
  const double sum = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= sum;
  return {std::move(shares), top + std::log(sum)};
}

Posterior posterior_of(std::size_t dimensions, const LogLikelihoods& likelihoods, std::size_t draws, StreamKey key) {
  constexpr int most_rounds = 20;
  constexpr std::size_t most_draws_each = 40;
  RandomStream random(key);
  Proposal proposal(dimensions);
  const std::size_t wanted = 8 * dimensions + 16;
  double power = 0;
  for (int round = 0; round < most_rounds && power < 1; ++round) {
    const Sample sample = proposal.draw(prior_every * wanted, likelihoods, random);
    power = next_power(sample, wanted);
    proposal.cover(sample, sample.weights(power).first);
  }

  // The draws that say how many are needed are not kept, for stopping on their luck would bias the estimate.
  const Sample trial = proposal.draw(prior_every * wanted, likelihoods, random);
  const std::vector<double> trial_weights = trial.weights(1).first;
  const double draws_each = std::min<double>(trial_weights.size() / effective_draws(trial_weights), most_draws_each);
  if (effective_draws(trial_weights) >= wanted) proposal.cover(trial, trial_weights);
  std::size_t count = static_cast<std::size_t>(std::ceil(draws * draws_each / prior_every)) * prior_every;
  Sample sample = proposal.draw(count, likelihoods, random);
  // Now and then one draw lands where the proposal is thin, and outweighs the rest until many more are made.
  for (; 2 * effective_draws(sample.weights(1).first) < draws && count < most_draws_each * draws; count *= 2)
    sample.append(proposal.draw(count, likelihoods, random));
  const auto [weights, log_sum] = sample.weights(1);

  Posterior posterior{
      {log_sum - std::log(count), std::sqrt(std::max(0.0, 1 / effective_draws(weights) - 1.0 / count))}};
  std::vector<std::size_t> chosen;
  double owed = random.uniform();
  for (std::size_t draw = 0; draw < count; ++draw) {
    owed += weights[draw] * draws;
    chosen.insert(chosen.end(), static_cast<std::size_t>(owed), draw);
    owed -= std::floor(owed);
  }
  random.shuffle(chosen);
  for (const std::size_t draw : chosen)
    std::ranges::copy(std::span(sample.uniforms).subspan(draw * dimensions, dimensions),
                      std::back_inserter(posterior.points));
  return posterior;
}

}  // namespace kindred::models
