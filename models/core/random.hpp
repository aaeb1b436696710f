#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <pcg_random.hpp>
#include <span>
#include <string_view>
#include <utility>

namespace kindred::models {

// Names a random stream: a seed, narrowed by whose stream it is, what it is for and which replicate.
class StreamKey {
 public:
  explicit StreamKey(std::uint64_t seed);
  [[nodiscard]] StreamKey with(std::string_view name) const;
  [[nodiscard]] StreamKey with(std::uint64_t number) const;
  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_;
};

// Gives the same draws on every platform, which the standard library's distributions and shuffle do not.
class RandomStream {
 public:
  explicit RandomStream(StreamKey key) : engine_(key.value()) {}

  std::size_t below(std::size_t bound) { return engine_(static_cast<std::uint32_t>(bound)); }
  double uniform();  // strictly between 0 and 1
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  double log_uniform(double low, double high);
  double jitter(double by);  // a factor whose log is within so much of 0
  double exponential();
  double normal();                                      // with mean 0 and SD 1
  std::size_t choose(std::span<const double> weights);  // an index, in proportion to its weight

  template <std::ranges::random_access_range Range>
  void shuffle(Range& values) {
    for (std::size_t left = std::size(values); left > 1; --left) std::swap(values[left - 1], values[below(left)]);
  }

 private:
  pcg32 engine_;
};

}  // namespace kindred::models
