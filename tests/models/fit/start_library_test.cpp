#include "models/fit/start_library.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <numeric>

#include "models/library/catalogue.hpp"
#include "tests/models/cases.hpp"

namespace kindred::models::cases {
namespace {

TEST_CASE("A start's score is its loss, however many trials there are, and whatever the library was built for") {
  RandomStream random(StreamKey(31));
  const Design first = random_design({.features = 6, .probes = 30}, random);
  const Design second = random_design({.task = Task::recognition, .features = 6, .probes = 30}, random);
  const Model exemplar = find_model("exemplar");
  for (const Problem& problem :
       {free_problem("exemplar", first), free_problem("exemplar", random_design({.categories = 3}, random)),
        Problem({{exemplar.formula(first), {}}, {exemplar.formula(second), {}}}, 700)}) {
    Recipe recipe = recipe_for(problem);
    recipe.most_cost = 20;  // which no trial reaches at the best starts for noise
    Counts usual = random_counts(problem.count_size(), random);
    for (double& count : usual) count *= problem.blocks().size();  // so that the joint problem has exact sums
    on_every_simd_target([&] {
      const StartLibrary library(problem, recipe, usual);
      for (const double times : {0.5, 1.0, 1000.0}) {
        Counts counts = random_counts(problem.count_size(), random);
        for (double& count : counts) count *= times;
        StartLibrary::Scores scores = library.score(counts);
        Ranking ranking = scores.graded(0);
        const double score = ranking.best();
        std::vector<double> point(problem.coordinates().size());
        scores.start(0, ranking.take(HUGE_VAL).value_or(0), point);
        const Losses losses = losses_at(*make_kernel(problem, Precision::exact), point, counts);
        CHECK(score == doctest::Approx(losses.sum_of_blocks).epsilon(0.05));
        CHECK(ranking.best() >= score);
      }
    });
  }
}

}  // namespace
}  // namespace kindred::models::cases
