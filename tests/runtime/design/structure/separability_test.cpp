#include "runtime/design/structure/separability.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <bit>
#include <map>

#include "models/core/random.hpp"

namespace kindred::separability {
namespace {

Item corner(std::uint64_t bits, std::size_t features, std::size_t category) {
  Item item{models::Stimulus(features), category};
  for (std::size_t k = 0; k < features; ++k) item.features[k] = bits >> k & 1;
  return item;
}

// Truth tables, each with the number that differ from it only in which value of a feature is called 1.
std::map<unsigned, int> kinds_of_function(unsigned corners) {
  std::map<unsigned, int> kinds;
  for (unsigned function = 0; function < 1U << corners; ++function) {
    unsigned least = function;
    for (unsigned flips = 1; flips < corners; ++flips) {
      unsigned flipped = 0;
      for (unsigned bits = 0; bits < corners; ++bits) flipped |= (function >> bits & 1) << (bits ^ flips);
      least = std::min(least, flipped);
    }
    ++kinds[least];
  }
  return kinds;
}

TEST_CASE("14, 104 and 1,882 functions of two, three and four features are linearly separable (Muroga, 1971)") {
  for (const auto& [features, known] : {std::pair(2U, 14), {3U, 104}, {4U, 1882}}) {
    const unsigned corners = 1U << features;
    int separable = 0;
    for (const auto& [function, alike] : kinds_of_function(corners)) {
      std::vector<Item> items(corners);
      for (unsigned bits = 0; bits < corners; ++bits) items[bits] = corner(bits, features, function >> bits & 1);
      separable += is_linearly_separable(items, 2).value() ? alike : 0;
    }
    CHECK(separable == known);
  }
}

TEST_CASE("categories that need weights in the millions are told from ones that no weights separate") {
  constexpr std::size_t features = 32;
  // Each feature must outweigh all earlier ones that favour the other category, so weights grow as Fibonacci numbers.
  std::vector<Item> items{corner(0, features, 0)};
  for (std::size_t k = 0; k < features; ++k) {
    const std::uint64_t against = (k % 2 == 0 ? 0xAAAAAAAAU : 0x55555555U) & ((1ULL << k) - 1);
    items.push_back(corner(1ULL << k | against, features, 1 - k % 2));
  }
  CHECK(is_linearly_separable(items, 2).value());
  items.push_back(corner(1ULL << 31, features, 1));
  CHECK_FALSE(is_linearly_separable(items, 2).value());
}

TEST_CASE("several categories are separable if each item is nearest its own prototype, until one is in two of them") {
  models::RandomStream random{models::StreamKey(1)};
  for (std::size_t categories = 3; categories <= 6; ++categories) {
    std::vector<std::uint64_t> prototypes(categories);
    for (std::uint64_t& bits : prototypes) bits = random.below(1024);
    std::vector<Item> items(40);
    for (Item& item : items) {
      const std::uint64_t bits = random.below(1024);
      const auto nearest =
          std::ranges::min_element(prototypes, {}, [&](auto one) { return std::popcount(one ^ bits); });
      item = corner(bits, 10, nearest - prototypes.begin());
    }
    CHECK(is_linearly_separable(items, categories).value());
    items.push_back({items[0].features, (*items[0].category + 1) % categories});
    CHECK_FALSE(is_linearly_separable(items, categories).value());
  }
}

TEST_CASE("many noisy categories are left unsettled, unless two of them settle it") {
  models::RandomStream random{models::StreamKey(2)};
  std::vector<Item> items;
  for (std::size_t category = 0; category < 16; ++category) {
    const std::uint64_t prototype = random.below(1U << 16);
    for (int item = 0; item < 10; ++item) {
      std::uint64_t bits = prototype;
      for (int flip = 0; flip < 8; ++flip) bits ^= 1ULL << random.below(16);
      items.push_back(corner(bits, 16, category));
    }
  }
  items.push_back({items.back().features, 14});
  CHECK_FALSE(is_linearly_separable(items, 16).value());
  items.pop_back();
  CHECK_FALSE(is_linearly_separable(items, 16).has_value());
}

TEST_CASE("categories may be separable in pairs and yet not all at once") {
  // Each category can give one item to each of the others and keep its sum of features, so not all can lead.
  const std::vector<Item> items{corner(0b1001, 4, 0), corner(0b0111, 4, 0), corner(0b1000, 4, 1),
                                corner(0b1011, 4, 1), corner(0b0101, 4, 2), corner(0b1010, 4, 2)};
  for (std::size_t left_out = 0; left_out < 3; ++left_out) {
    std::vector<Item> pair = items;
    std::erase_if(pair, [&](const Item& item) { return item.category == left_out; });
    CHECK(is_linearly_separable(pair, 3).value());
  }
  CHECK_FALSE(is_linearly_separable(items, 3).value());
}

}  // namespace
}  // namespace kindred::separability
