#include "runtime/common/interned.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <string>
#include <vector>

namespace kindred {

TEST_CASE("equal values share one copy, and a change reaches only its own holder") {
  const Interned<std::string> first = std::string("transfer");
  Interned<std::string> second = "transfer";
  CHECK(&*first == &*second);
  second.change([](std::string& text) { text += "-2"; });
  CHECK(*first == "transfer");
  CHECK(*second == "transfer-2");
  CHECK(first < second);
  second = "";
  CHECK(second == Interned<std::string>());
}

TEST_CASE("shared numbers come back as they were given, whatever came before them") {
  using Numbers = Interned<std::vector<double>>;
  const Numbers zero{0.0};
  const Numbers negative_zero{-0.0};
  const Numbers unknown{std::nan("")};
  CHECK(zero == negative_zero);
  CHECK_FALSE(std::signbit(zero[0]));
  CHECK(std::signbit(negative_zero[0]));
  CHECK(std::isnan(unknown[0]));
  CHECK(Numbers{-1.0} < Numbers{1.0});
}

}  // namespace kindred
