#include "runtime/data/details.hpp"

#include <doctest/doctest.h>

namespace kindred {
namespace {

TEST_CASE("packed details give back texts of any length and any bytes") {
  Details details;
  PackedDetails packed;
  for (const std::size_t length : {0, 1, 127, 128, 254, 255, 256, 510, 70000}) {
    for (const char letter : {'\0', 'a', '\xFF'}) {
      details.emplace_back(std::string(length, letter) + std::to_string(details.size()), std::string(length, letter));
      packed.emplace_back(details.back().first, details.back().second);
    }
  }
  CHECK(packed == PackedDetails(details));
  CHECK(packed.unpacked() == details);
  for (const auto& [name, value] : details) CHECK(packed.value_of(name) == value);
  CHECK(packed.value_of("absent").empty());
}

TEST_CASE("trials with the same columns share their names, and keep their own values") {
  const PackedDetails one{{"key", "f"}, {"run", "1"}};
  const PackedDetails other{{"key", "j"}, {"run", "1"}};
  CHECK(one.has_names_of(other));
  CHECK(one != other);
  CHECK_FALSE(one.has_names_of({{"run", "1"}, {"key", "f"}}));
  CHECK(PackedDetails(Details()) == PackedDetails());
  CHECK(PackedDetails().unpacked().empty());
}

}  // namespace
}  // namespace kindred
