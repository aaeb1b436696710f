#include "models/core/random.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

namespace kindred::models {
namespace {

// The SplitMix64 finaliser: neighbouring keys must give unrelated streams.
std::uint64_t scramble(std::uint64_t bits) {
  bits += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

}  // namespace

StreamKey::StreamKey(std::uint64_t seed) : value_(scramble(seed)) {}

StreamKey StreamKey::with(std::uint64_t number) const { return StreamKey(value_ ^ number); }

StreamKey StreamKey::with(std::string_view name) const {
  StreamKey key = with(name.size());
  for (const char byte : name) key = key.with(static_cast<unsigned char>(byte));
  return key;
}

double RandomStream::uniform() { return (engine_() + 0.5) * 0x1p-32; }

double RandomStream::log_uniform(double low, double high) { return low * std::pow(high / low, uniform()); }

double RandomStream::jitter(double by) { return std::exp(uniform(-by, by)); }

double RandomStream::exponential() { return -std::log(uniform()); }

double RandomStream::normal() {
  const double radius = std::sqrt(2 * exponential());  // Box and Muller's method
  return radius * std::cos(2 * std::numbers::pi * uniform());
}

std::size_t RandomStream::choose(std::span<const double> weights) {
  double left = uniform() * std::accumulate(weights.begin(), weights.end(), 0.0);
  std::size_t index = 0;
  while (index + 1 < weights.size() && (left -= weights[index]) > 0) ++index;
  return index;
}

}  // namespace kindred::models
