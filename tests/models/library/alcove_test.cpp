#include <cmath>

#include "tests/models/library/learning_cases.hpp"

namespace kindred::models::cases {
namespace {

// Attention follows the gradient of the squared error, found here by differences.
class PlainAlcove {
 public:
  PlainAlcove(const Design& design, NamedValues values)
      : design_(design),
        values_(std::move(values)),
        attention_(design.features(), 1.0 / design.features()),
        weights_(design.memories[0].size(), std::vector<double>(design.categories())) {}

  [[nodiscard]] std::vector<double> outputs(const Stimulus& item) const {
    std::vector<double> sums(design_.categories());
    for (std::size_t node = 0; node < weights_.size(); ++node) {
      for (std::size_t category = 0; category < sums.size(); ++category)
        sums[category] += weights_[node][category] * activation(node, item);
    }
    return sums;
  }

  void learn(const Stimulus& item, std::size_t named) {
    std::vector<double> errors = outputs(item);
    for (std::size_t category = 0; category < errors.size(); ++category) {
      const double output = errors[category];
      errors[category] = (category == named ? std::max(1.0, output) : std::min(-1.0, output)) - output;
    }
    std::vector<double> learnt = attention_;
    for (std::size_t k = 0; k < learnt.size(); ++k) {
      constexpr double step = 1e-6;
      const auto gain_at = [&](double attention) {
        const double before = std::exchange(attention_[k], attention);
        const double gain = std::inner_product(errors.begin(), errors.end(), outputs(item).begin(), 0.0);
        attention_[k] = before;
        return gain;
      };
      const double slope = (gain_at(learnt[k] + step) - gain_at(learnt[k] - step)) / (2 * step);
      learnt[k] = std::max(0.0, learnt[k] + values_.at("rate_a") * slope);
    }
    for (std::size_t node = 0; node < weights_.size(); ++node) {
      for (std::size_t category = 0; category < errors.size(); ++category)
        weights_[node][category] += values_.at("rate_w") * errors[category] * activation(node, item);
    }
    attention_ = learnt;
  }

 private:
  [[nodiscard]] double activation(std::size_t node, const Stimulus& item) const {
    const double r = design_.euclidean ? 2 : 1;
    double sum = 0;
    for (std::size_t k = 0; k < item.size(); ++k)
      sum += attention_[k] * std::pow(std::abs(item[k] - design_.memories[0][node].features[k]), r);
    return std::exp(-values_.at("c") * std::pow(sum, (design_.gaussian ? 2 : 1) / r));
  }

  const Design& design_;
  NamedValues values_;
  std::vector<double> attention_;
  std::vector<std::vector<double>> weights_;
};

TEST_CASE("ALCOVE follows its equations, and its fits are the best") {
  for (const Shape& shape : {Shape{.features = 5}, Shape{.features = 3, .categories = 3, .continuous = true},
                             Shape{.features = 3, .continuous = true, .euclidean = true},
                             Shape{.features = 3, .continuous = true, .gaussian = true}}) {
    check_against_plain<PlainAlcove>("alcove", "phi", shape);
  }
  check_fits("alcove", {.features = 5});
  check_fits("alcove", {.features = 3, .categories = 3, .continuous = true});
}

TEST_CASE("A learning model is the same in any units, and stays finite where its learning runs away") {
  RandomStream random(StreamKey(3));
  const Design design = random_sequence({.features = 2, .continuous = true}, 200, random);
  Design stretched = design;
  Feedback feedback(2);
  const auto stretch = [](const Stimulus& item) { return Stimulus{1000 * item[0] - 40, item[1] / 8}; };
  for (const Lesson& lesson : *design.lessons) feedback.add(stretch(lesson.features), lesson.category, 1);
  for (Probe& probe : stretched.probes) probe.features = stretch(probe.features);
  stretched.lessons = feedback.lessons();
  stretched.memories = {feedback.memory()};
  for (const Component& component : base_models()) {
    const Model model({&component});
    if (!model.learns()) continue;
    NamedValues values = draw_parameters(model.formula(design), random);
    CHECK(predict(model, stretched, values).log_probabilities.back() ==
          doctest::Approx(predict(model, design, values).log_probabilities.back()));
    for (std::size_t corner = 0; corner < 16; ++corner) {
      for (std::size_t bit = 1; const Parameter& parameter : component.parameters)
        values[parameter.name] = (corner & std::exchange(bit, 2 * bit)) != 0 ? parameter.high : parameter.low;
      CHECK(std::ranges::all_of(predict(model, design, values).log_probabilities,
                                [](double log) { return log <= 0 && std::isfinite(log); }));
    }
  }
}

}  // namespace
}  // namespace kindred::models::cases
