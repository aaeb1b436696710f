#include <doctest/doctest.h>

#include <cmath>

#include "models/core/errors.hpp"
#include "models/core/feedback.hpp"
#include "models/fit/apply.hpp"
#include "models/inference/generators.hpp"
#include "models/inference/resampling.hpp"
#include "models/library/catalogue.hpp"

namespace kindred::models::own_way {
namespace {

const Parameter repeat{"repeat", "the probability of naming the last lesson's category", Parameter::Kind::rate};

// A model that no steps can express, for it knows nothing but the order of the lessons.
Predictions last_lesson(const Design& design, const NamedValues& values) {
  Predictions predicted;
  for (const Probe& probe : design.probes) {
    const std::size_t last = design.lessons->at(probe.lessons.value_or(design.lessons->size()) - 1).category;
    for (const std::size_t category : {0, 1})
      predicted.log_probabilities.push_back(std::log(category == last ? values.at("repeat") : 1 - values.at("repeat")));
  }
  return predicted;
}

class LastLessonFitter final : public Fitter {
 public:
  explicit LastLessonFitter(const FitRequest& request) : design_(request.designs.front()) {}

  [[nodiscard]] std::vector<Fit> fit(std::span<const double> counts, Effort /*effort*/) const override {
    const std::vector<double> pattern = predict(std::array{0.9}, 1).log_probabilities;
    std::vector<Fit> fits(counts.size() / pattern.size(), {.point = {0}});
    for (std::size_t cell = 0; cell < counts.size(); ++cell) {
      if (pattern[cell % pattern.size()] > -1)
        fits[cell / pattern.size()].point[0] += counts[cell] / design_.probes.size();
    }
    return fits;
  }
  [[nodiscard]] Predictions predict(std::span<const double> point, std::size_t /*count*/) const override {
    return last_lesson(design_, {{"repeat", point[0]}});
  }
  [[nodiscard]] Estimates estimates(std::span<const double> point, std::size_t /*design*/) const override {
    return {{repeat}, {point[0]}, 1};
  }
  void add_point(std::span<const double> values, std::vector<double>& points) const override {
    points.push_back(values[0]);
  }

 private:
  Design design_;
};

TEST_CASE("A model that needs its trials in order is simulated, fitted and shuffled like any other") {
  const Component component{
      .name = "last-lesson",
      .parameters = {repeat},
      .similarity = [](Formula& formula, const std::vector<Parameter>& own) { formula.add(own[0]); },
      .own_way = OwnWay{last_lesson, [](const FitRequest& request) -> std::unique_ptr<Fitter> {
                          return std::make_unique<LastLessonFitter>(request);
                        }}};
  const Model model({&component});
  RandomStream random(StreamKey(1));
  Feedback feedback(2);
  Design design{.prototypes = {{0}, {1}}, .memories = {{}}, .lessons = feedback.lessons()};
  Counts counts;
  for (std::size_t trial = 1; trial <= 400; ++trial) {
    feedback.add({0}, random.below(2), 1);
    design.probes.push_back({.features = {0}, .lessons = trial});
    counts.insert(counts.end(), {1, 0});
  }
  draw_responses(predict(model, design, {{"repeat", 0.8}}).log_probabilities, Counts(counts), 2, random, counts);

  const std::array fitters{fitter_for(model, {{design}, counts})};
  CHECK(std::abs(fitters[0]->estimates(fitters[0]->fit(counts).at(0).point, 0).values.at(0) - 0.8) < 0.06);
  const Shuffler shuffler(design, counts);
  Workers workers(1);
  double mean = 0;
  fit_replicates(
      fitters,
      {.replicates = 50,
       .cells = counts.size(),
       .draw = [&](std::size_t replicate, std::span<double> drawn) { shuffler.shuffle(StreamKey(replicate), drawn); },
       .keep = [&](std::size_t /*replicate*/, std::size_t /*fitter*/, const Fit& fit) { mean += fit.point[0] / 50; }},
      workers);
  CHECK(std::abs(mean - 0.5) < 0.02);
  CHECK_THROWS_AS(Model({&component, &modifiers().front()}), InputError);
}

}  // namespace
}  // namespace kindred::models::own_way
