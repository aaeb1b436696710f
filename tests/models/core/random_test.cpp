#include "models/core/random.hpp"

#include <doctest/doctest.h>

#include <set>
#include <vector>

namespace kindred::models {
namespace {

// A change here would change published p-values. The numbers come from a separate SplitMix64 and PCG32.
TEST_CASE("A key gives the same draws everywhere") {
  CHECK(StreamKey(0).value() == 0xe220a8397b1dcdaf);
  const StreamKey key = StreamKey(1).with("P1").with(7);
  CHECK(key.value() == 0x33a3d90f1b2ab4db);
  RandomStream random(key);
  CHECK(random.uniform() == 3029446947.5 / 4294967296.0);
  CHECK(random.below(1000) == 811);
  std::vector order{0, 1, 2, 3, 4, 5};
  random.shuffle(order);
  CHECK(order == std::vector{2, 4, 0, 1, 3, 5});
}

TEST_CASE("Keys differ by their parts, their order and where a name ends") {
  const StreamKey key(1);
  const std::set values{key.value(),
                        key.with("").value(),
                        key.with("ab").with("c").value(),
                        key.with("a").with("bc").value(),
                        key.with(1).with(2).value(),
                        key.with(2).with(1).value(),
                        StreamKey(2).with(1).value(),
                        key.with(2).value()};
  CHECK(values.size() == 8);
}

TEST_CASE("Choices follow their weights") {
  RandomStream random(StreamKey(1));
  std::vector<int> chosen(4);
  for (int draw = 0; draw < 10000; ++draw) ++chosen[random.choose(std::vector{0.0, 1.0, 3.0, 0.0})];
  CHECK(chosen[0] + chosen[3] == 0);
  CHECK(std::abs(chosen[1] - 2500) < 170);  // four standard errors
}

}  // namespace
}  // namespace kindred::models
