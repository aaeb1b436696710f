#include "models/core/feedback.hpp"

#include <cmath>
#include <numeric>

namespace kindred::models {

void Feedback::add(const Stimulus& item, std::size_t category, double times) {
  if (times <= 0) return;
  times_.try_emplace(item, totals_.size()).first->second[category] += times;
  totals_[category] += times;
}

bool Feedback::covers_every_category() const { return std::ranges::count(totals_, 0.0) == 0; }

Memory Feedback::memory() const {
  Memory memory;
  for (const auto& [item, times] : times_) {
    const double total = std::accumulate(times.begin(), times.end(), 0.0);
    for (double& share : memory.emplace_back(Exemplar{item, times}).shares) share /= total;
  }
  return memory;
}

std::vector<Stimulus> derive_prototypes(const Memory& memory) {
  std::vector<Stimulus> prototypes(memory.front().shares.size());
  for (std::size_t category = 0; category < prototypes.size(); ++category) {
    for (std::size_t k = 0; k < memory.front().features.size(); ++k) {
      double sum = 0;
      double items = 0;
      bool binary = true;
      for (const auto& [features, shares] : memory) {
        sum += shares[category] * features[k];
        items += shares[category];
        binary = binary && (features[k] == 0 || features[k] == 1);
      }
      const double mean = sum / items;
      const double commoner = std::abs(mean - 0.5) < 1e-9 ? 0.5 : std::round(mean);
      prototypes[category].push_back(binary ? commoner : mean);
    }
  }
  return prototypes;
}

}  // namespace kindred::models
