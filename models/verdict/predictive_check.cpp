#include "models/verdict/predictive_check.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "models/core/spread.hpp"
#include "models/inference/generators.hpp"

namespace kindred::models {
namespace {

using Contrast = std::vector<double>;  // by probe
using Departures = std::array<double, 3>;

// Each feature about its mean, and then the product of each pair, squares included.
std::vector<Contrast> contrasts_of(const Design& design) {
  std::vector<Contrast> contrasts(design.features());
  for (std::size_t k = 0; k < design.features(); ++k) {
    for (const Probe& probe : design.probes) contrasts[k].push_back(probe.features[k]);
    const Spread spread = spread_of(contrasts[k]);
    for (double& value : contrasts[k])
      value = spread.sd > 1e-12 * std::abs(spread.mean) ? (value - spread.mean) / spread.sd : 0;
  }
  for (std::size_t k = 0; k < design.features(); ++k) {
    for (std::size_t other = 0; other <= k; ++other) {
      Contrast product(design.probes.size());
      std::ranges::transform(contrasts[k], contrasts[other], product.begin(), std::multiplies{});
      contrasts.push_back(std::move(product));
    }
  }
  return contrasts;
}

// Measures sets of answers against one draw's predictions.
class Yardstick {
 public:
  Yardstick(const Design& design, std::span<const Contrast> contrasts, std::span<const double> counts,
            std::span<const double> probabilities)
      : design_(design), contrasts_(contrasts), responses_(design.responses()), expected_(counts.size()) {
    std::vector<double> variances(design.probes.size());
    for (std::size_t response = 0; response < (responses_ == 2 ? 1 : responses_); ++response) {
      for (std::size_t probe = 0; probe < variances.size(); ++probe) {
        const auto own = counts.subspan(probe * responses_, responses_);
        const double trials = std::accumulate(own.begin(), own.end(), 0.0);
        for (std::size_t cell = probe * responses_; cell < (probe + 1) * responses_; ++cell)
          expected_[cell] = trials * probabilities[cell];
        variances[probe] =
            expected_[probe * responses_ + response] * (1 - probabilities[probe * responses_ + response]);
      }
      for (const Contrast& contrast : contrasts) {
        double& variance = variances_.emplace_back(1);  // so that one slip where none is expected does not decide
        for (std::size_t probe = 0; probe < variances.size(); ++probe)
          variance += contrast[probe] * contrast[probe] * variances[probe];
      }
    }
  }

  [[nodiscard]] Departures of(std::span<const double> counts) const {
    Departures departures{};
    auto& [by_item, all_features, largest] = departures;
    for (std::size_t cell = 0; cell < counts.size(); ++cell)
      by_item += counts[cell] > 0 ? counts[cell] * std::log(counts[cell] / expected_[cell]) : 0;
    std::vector<double> residuals(design_.probes.size());
    for (std::size_t index = 0; index < variances_.size(); ++index) {
      const std::size_t contrast = index % contrasts_.size();
      for (std::size_t probe = 0; contrast == 0 && probe < residuals.size(); ++probe) {
        const std::size_t cell = probe * responses_ + index / contrasts_.size();
        residuals[probe] = counts[cell] - expected_[cell];
      }
      const double sum = std::transform_reduce(residuals.begin(), residuals.end(), contrasts_[contrast].begin(), 0.0);
      const double squared_z = sum * sum / variances_[index];
      if (contrast < design_.features()) all_features += squared_z;
      largest = std::max(largest, squared_z);
    }
    return departures;
  }

 private:
  const Design& design_;
  std::span<const Contrast> contrasts_;
  std::size_t responses_;
  std::vector<double> expected_;
  std::vector<double> variances_;  // by response, then contrast
};

}  // namespace

double predictive_p_value(const Design& design, std::span<const double> counts, const Account& account,
                          std::size_t replicates, StreamKey key) {
  const std::vector<Contrast> contrasts = contrasts_of(design);
  const std::size_t draws = account.probabilities.size() / counts.size();
  const std::size_t each = (replicates + draws - 1) / draws;
  RandomStream random(key);
  Departures as_far{1, 1, 1};
  Counts drawn(counts.size());
  for (std::size_t draw = 0; draw < draws; ++draw) {
    const auto probabilities = std::span(account.probabilities).subspan(draw * counts.size(), counts.size());
    const Yardstick yardstick(design, contrasts, counts, probabilities);
    const Departures observed = yardstick.of(counts);
    for (std::size_t replicate = 0; replicate < each; ++replicate) {
      draw_answers(probabilities, counts, design.responses(), random, drawn);
      const Departures simulated = yardstick.of(drawn);
      for (std::size_t kind = 0; kind < as_far.size(); ++kind)
        as_far[kind] += simulated[kind] >= observed[kind] - 1e-9 ? 1 : 0;
    }
  }
  return std::min(1.0, as_far.size() * std::ranges::min(as_far) / (draws * each + 1));
}

}  // namespace kindred::models
