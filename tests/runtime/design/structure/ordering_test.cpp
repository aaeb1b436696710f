#include "runtime/design/structure/ordering.hpp"

#include <doctest/doctest.h>

#include <algorithm>

namespace kindred {
namespace {

// A pass is a letter for each item's category, or '-' for an item with none.
using Passes = std::vector<std::string>;

bool within_limit(const std::string& order, std::size_t max_run) {
  const auto too_long = [&](char letter) { return order.find(std::string(max_run + 1, letter)) != std::string::npos; };
  return std::ranges::none_of(std::string_view("abc"), too_long);
}

bool found_by_trying_every_order(const Passes& passes, std::size_t max_run) {
  std::set<std::string> endings{""};
  for (std::string pass : passes) {
    std::set<std::string> next;
    std::ranges::sort(pass);
    do {
      for (const std::string& ending : endings) {
        const std::string order = ending + pass;
        if (within_limit(order, max_run)) next.insert(order.substr(order.size() - std::min(order.size(), max_run)));
      }
    } while (std::ranges::next_permutation(pass).found);
    endings = next;
  }
  return !endings.empty();
}

std::optional<std::string> ordered(const Passes& passes, std::size_t max_run, std::uint64_t seed) {
  ItemLists lists;
  for (const std::string& pass : passes) {
    lists.emplace_back();
    for (const char letter : pass) {
      lists.back().push_back(
          {{static_cast<double>(letter)}, letter == '-' ? std::nullopt : std::optional<std::size_t>(letter - 'a')});
    }
  }
  models::RandomStream random{models::StreamKey(seed)};
  if (!order_passes(lists, max_run, random)) return std::nullopt;
  std::string order;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    for (const Item& item : lists[i]) order += static_cast<char>(item.features[0]);
    REQUIRE(std::ranges::is_permutation(order.substr(order.size() - passes[i].size()), passes[i]));
  }
  return order;
}

TEST_CASE("an order is found exactly when trying every order finds one") {
  models::RandomStream random(models::StreamKey(7));
  int impossible = 0;
  for (std::uint64_t seed = 0; seed < 4000; ++seed) {
    const std::size_t max_run = 1 + random.below(3);
    const std::size_t kinds = 3 + random.below(3);
    Passes passes(1 + random.below(4));
    for (std::string& pass : passes) {
      for (std::size_t left = 1 + random.below(5); left > 0; --left) pass += "aabc-"[random.below(kinds)];
    }
    CAPTURE(seed);
    const auto order = ordered(passes, max_run, seed);
    REQUIRE(order.has_value() == found_by_trying_every_order(passes, max_run));
    if (order) REQUIRE(within_limit(*order, max_run));
    impossible += order ? 0 : 1;
  }
  CHECK(impossible > 500);
  CHECK(impossible < 3500);
}

TEST_CASE("Lab failure: a barely possible limit holds across passes for 10,000 seeds") {
  const Passes passes(3, "aaaaaaaaaabbb");
  for (std::uint64_t seed = 0; seed < 10000; ++seed) REQUIRE(within_limit(ordered(passes, 3, seed).value(), 3));
  CHECK(!ordered(Passes(4, passes[0]), 3, 0));
}

TEST_CASE("every allowed order can be drawn") {
  std::set<std::string> orders;
  for (std::uint64_t seed = 0; seed < 500; ++seed) orders.insert(ordered({"aaabbb"}, 2, seed).value());
  CHECK(orders.size() == 14);  // 20 arrangements, of which 6 have three in a row
}

}  // namespace
}  // namespace kindred
