#include "runtime/design/structure/generated_sets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "models/core/errors.hpp"
#include "runtime/design/structure/structure.hpp"

namespace kindred {
namespace {

using Departures = std::vector<std::uint32_t>;  // for each item, a bit for each feature that differs from the prototype

// `odd` items of the set depart from the prototype on each feature.
bool can_exist(std::size_t features, std::size_t size, std::size_t odd) {
  const std::size_t nearer = features * odd / size;
  const std::size_t further_items = features * odd % size;
  return 2 * (further_items > 0 ? nearer + 1 : nearer) < features &&
         size - further_items <= items_at_distance(features, nearer) &&
         further_items <= items_at_distance(features, nearer + 1);
}

// Repeated items must go. Items one feature apart, and features that copy each other, are better avoided.
std::pair<std::size_t, std::size_t> flaws(const Departures& items, std::size_t features) {
  std::size_t repeats = 0;
  std::size_t blemishes = 0;
  for (std::size_t i = 0; i < items.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      repeats += items[i] == items[j] ? 1 : 0;
      blemishes += std::has_single_bit(items[i] ^ items[j]) ? 1 : 0;
    }
  }
  for (std::size_t k = 0; k < features; ++k) {
    std::uint32_t copies = (1U << k) - 1;
    for (const std::uint32_t item : items) copies &= (item >> k & 1) != 0 ? item : ~item;
    blemishes += std::popcount(copies);
  }
  return {repeats, blemishes};
}

// Deals the features out in turn, then lets pairs of items trade departures, which changes no item's or feature's
// total.
std::optional<Departures> draw_departures(std::size_t features, std::size_t size, std::size_t odd,
                                          models::RandomStream& random) {
  Departures items(size);
  for (std::size_t dealt = 0; dealt < features * odd; ++dealt)
    items[dealt * size / (features * odd)] |= 1U << dealt % features;
  auto least = flaws(items, features);
  for (std::size_t trade = 0; trade < 400 * size && (trade < 100 * size || least.first > 0); ++trade) {
    std::uint32_t& one = items[random.below(size)];
    std::uint32_t& other = items[random.below(size)];
    const std::uint32_t traded = 1U << random.below(features) | 1U << random.below(features);
    if (std::popcount(one & traded) != 1 || ((one ^ other) & traded) != traded || std::has_single_bit(traded)) continue;
    one ^= traded;
    other ^= traded;
    if (const auto now = flaws(items, features); now <= least) {
      least = now;
    } else {
      one ^= traded;
      other ^= traded;
    }
  }
  return least.first == 0 ? std::optional(items) : std::nullopt;
}

[[noreturn]] void refuse_typicality(std::size_t features, std::size_t size) {
  std::vector<std::string> possible;
  for (std::size_t odd = size / 2; odd > 0; --odd) {
    if (can_exist(features, size, odd)) possible.push_back(fmt::format("{:.2f}", 1 - static_cast<double>(odd) / size));
  }
  throw InputError(
      fmt::format("No {} different items of {} features have this typicality with every feature equally predictive. {}",
                  size, features,
                  possible.empty() ? R"(Change "size", or use more features.)"
                                   : fmt::format("With this size it can be {}.", fmt::join(possible, ", "))));
}

}  // namespace

std::vector<std::vector<Code>> generate_sets(std::size_t features, std::size_t size, double typicality) {
  constexpr std::size_t wanted = 12;
  const auto odd = static_cast<std::size_t>(std::lround((1 - typicality) * size));
  // 0.67 stands for two thirds, and 0.72 for five sevenths.
  if (std::abs(1 - static_cast<double>(odd) / size - typicality) > 0.0075 || !can_exist(features, size, odd))
    refuse_typicality(features, size);

  models::RandomStream random(models::StreamKey(features).with(size).with(odd));
  std::vector<std::vector<Code>> sets;
  for (std::size_t tries = 0; tries < 2 * wanted && sets.size() < wanted; ++tries) {
    const auto items = draw_departures(features, size, odd, random);
    if (!items) continue;
    std::vector<Code>& set = sets.emplace_back();
    for (const std::uint32_t item : *items)
      set.push_back(fmt::format("{:0{}b}", ~item & (~0U >> (32 - features)), features));
  }
  if (sets.size() < 2)
    throw InputError(R"(Too few sets of this size and typicality were found. Lower "size", or list "training-sets".)");
  return sets;
}

}  // namespace kindred
