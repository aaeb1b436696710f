#include <doctest/doctest.h>

#include <algorithm>
#include <bitset>
#include <cmath>

#include "models/core/errors.hpp"
#include "runtime/design/outline/summary.hpp"
#include "runtime/design/structure/generated_sets.hpp"
#include "runtime/design/structure/structure_measures.hpp"
#include "tests/runtime/design/configs.hpp"

namespace kindred::testing {
namespace {

void check_generated(const std::vector<Code>& set, std::size_t features, std::size_t size, std::size_t typical) {
  CHECK(std::set(set.begin(), set.end()).size() == size);
  for (std::size_t k = 0; k < features; ++k) {
    CHECK(std::ranges::count(set, '1', [k](const Code& code) { return code.at(k); }) == typical);
  }
  for (const Code& code : set) {
    const double shared = std::ranges::count(code, '1');
    CHECK(2 * shared > features);
    CHECK(std::abs(shared - static_cast<double>(features) * typical / size) < 1);
  }
}

TEST_CASE("generated sets have the size and typicality asked for, with equally predictive features") {
  struct Asked {
    std::size_t features, size;
    double typicality;
  };
  // The first six are the 2020 study's, named as the paper rounds them.
  for (const auto [features, size, typicality] : std::vector<Asked>{{10, 5, 0.6},
                                                                    {10, 6, 0.67},
                                                                    {10, 10, 0.7},
                                                                    {10, 7, 0.72},
                                                                    {10, 8, 0.75},
                                                                    {10, 5, 0.8},
                                                                    {4, 4, 0.75},
                                                                    {5, 10, 0.6},
                                                                    {32, 20, 0.9}}) {
    INFO(features, " features, ", size, " items");
    for (const auto& set : generate_sets(features, size, typicality))
      check_generated(set, features, size, std::lround(size * typicality));
  }
  CHECK_THROWS_WITH_AS(generate_sets(10, 5, 0.7), doctest::Contains("it can be 0.60, 0.80."), InputError);
  CHECK_THROWS_WITH_AS(generate_sets(3, 8, 0.75), doctest::Contains("use more features"), InputError);
}

TEST_CASE("a generated structure gives each participant sets around two opposite prototypes") {
  const Study study = study_from(generated_structure);
  std::set<Code> met;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    models::RandomStream random{models::StreamKey(seed)};
    const ItemPool pool = draw_pool(study.cells[0].tasks[0].structure, random);
    CHECK(pool.prototypes == std::vector{features_of("1100110011"), features_of("0011001100")});
    for (const double validity : measure_structure(pool, 2).validities) CHECK(validity == doctest::Approx(2.0 / 3));
    for (const Item& item : pool.training) met.insert(code_of(item.features));
  }
  CHECK(met.size() > 50);
}

TEST_CASE("the 5-4 structure has the measures that Smith & Minda give") {
  const Study study = load_study(shipped_config("five-four.json"));
  const StructureMeasures measures = measure_structure(study.cells.at(0).tasks[0].structure.listed, 2);
  CHECK(measures.validities == std::vector{7.0 / 9, 5.0 / 9, 7.0 / 9, 6.0 / 9});
  // They round the features shared within and between categories to 2.4 and 1.6.
  CHECK(measures.structural_ratio > 2.35 / 1.65);
  CHECK(measures.structural_ratio < 2.45 / 1.55);
  CHECK(measures.linearly_separable.value());
  CHECK(plain_text(summary_of(study)).find("0.78 0.56 0.78 0.67") != std::string::npos);
}

TEST_CASE("the Shepard types are six different ones, of which I and IV are linearly separable") {
  const Study study = load_study(shipped_config("shepard.json"));
  // A type is known by how many of a category's six pairs of items are one, two and three features apart.
  const std::vector<std::array<int, 3>> pair_distances{{4, 2, 0}, {2, 2, 2}, {3, 2, 1},
                                                       {3, 3, 0}, {2, 3, 1}, {0, 6, 0}};
  REQUIRE(study.cells.size() == 6);
  for (std::size_t type = 0; type < 6; ++type) {
    const ItemPool& pool = study.cells[type].tasks[0].structure.listed;
    REQUIRE(pool.training.size() == 8);
    std::array<int, 3> distances{};
    for (std::size_t i = 0; i < 4; ++i) {
      for (std::size_t j = 0; j < i; ++j)
        ++distances.at(
            (std::bitset<3>(code_of(pool.training[i].features)) ^ std::bitset<3>(code_of(pool.training[j].features)))
                .count() -
            1);
    }
    CHECK(distances == pair_distances[type]);
    CHECK(measure_structure(pool, 2).linearly_separable.value() == (type == 0 || type == 3));
  }
}

}  // namespace
}  // namespace kindred::testing
