#include <doctest/doctest.h>

#include <cmath>

#include "models/inference/resampling.hpp"
#include "models/library/catalogue.hpp"
#include "tests/models/cases.hpp"

namespace kindred::models::cases {
namespace {

// The share of all orders of the responses that gives each table of counts.
std::map<Counts, double> exact_tables(const Counts& observed, std::size_t responses) {
  std::vector<std::size_t> probes;
  std::vector<std::size_t> answers;
  for (std::size_t cell = 0; cell < observed.size(); ++cell) {
    probes.insert(probes.end(), static_cast<std::size_t>(observed[cell]), cell / responses);
    answers.insert(answers.end(), static_cast<std::size_t>(observed[cell]), cell % responses);
  }
  std::ranges::sort(answers);
  std::map<Counts, double> tables;
  double orders = 0;
  do {
    Counts table(observed.size());
    for (std::size_t trial = 0; trial < probes.size(); ++trial) ++table[probes[trial] * responses + answers[trial]];
    ++tables[table];
    ++orders;
  } while (std::ranges::next_permutation(answers).found);
  for (auto& [table, share] : tables) share /= orders;
  return tables;
}

TEST_CASE("Shuffles keep both margins, and give each table its exact probability") {
  constexpr std::size_t shuffles = 20000;
  RandomStream random(StreamKey(21));
  for (const Counts& observed :
       {Counts{2, 1, 0, 1, 1, 3}, Counts{3, 0, 0, 2, 1, 2}, Counts{1, 0, 2, 0, 1, 0, 1, 1, 1}}) {
    const std::size_t responses = observed.size() / 3;
    const Problem problem = free_problem("prototype", random_design({.categories = responses, .probes = 3}, random));
    const Shuffler shuffler(problem.blocks()[0].formula.design, observed);
    std::map<Counts, double> met;
    Counts counts(observed.size());
    for (std::size_t shuffle = 0; shuffle < shuffles; ++shuffle) {
      shuffler.shuffle(StreamKey(1).with(shuffle), counts);
      ++met[counts];
    }
    const std::map<Counts, double> exact = exact_tables(observed, responses);
    double chi_square = 0;
    for (const auto& [table, share] : exact)
      chi_square += std::pow(met[table] - share * shuffles, 2) / (share * shuffles);
    CHECK(met.size() == exact.size());  // no table with other margins
    const double freedom = exact.size() - 1.0;
    CHECK(chi_square < freedom + 4 * std::sqrt(2 * freedom));
  }
}

TEST_CASE("Shuffling one block leaves the other alone") {
  RandomStream random(StreamKey(22));
  const Model model = find_model("exemplar");
  const Problem problem({{model.formula(random_design({.categories = 3}, random)), {}},
                         {model.formula(random_design({.task = Task::recognition, .categories = 3}, random)), {}}},
                        700);
  const Counts observed = random_counts(problem.count_size(), random);
  for (const std::size_t index : {0, 1}) {
    const Block& block = problem.blocks()[index];
    const Block& other = problem.blocks()[1 - index];
    Counts counts(observed.size(), -1);
    Shuffler(block.formula.design, observed, block.first_count).shuffle(StreamKey(1), counts);
    CHECK(counts != observed);
    CHECK(std::ranges::equal(other.counts_in(counts), other.counts_in(observed)));
    const std::size_t responses = block.formula.design.responses();
    CHECK(response_totals(block.counts_in(counts), responses) == response_totals(block.counts_in(observed), responses));
  }
}

}  // namespace
}  // namespace kindred::models::cases
