#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "models/core/feedback.hpp"
#include "models/noise/noise.hpp"

namespace kindred::models {

struct LearnerSettings {
  bool euclidean = false;
  bool gaussian = false;
  NamedValues fixed;  // parameters that are not drawn; names that the model lacks are passed over
  Noise noise = Noise::none;
  // All that the session will teach, as Feedback::memory() gives it. The learner knows none of it yet: it only sets
  // the scale of c, tau and perceptual noise, where a bound lies, and which items a learning model has room for.
  Memory training;
  Strength strength = Strength::frequency;
  // If there are any, the criterion for "old" lies in the middle of these.
  std::vector<Stimulus> criterion_items;
};

// A model with parameters drawn at random, answering as a participant would from what it has studied so far.
class SimulatedLearner {
 public:
  // `model` is a name from the catalogue, or "guess". There is one prototype for each category.
  // Throws InputError for an unknown name, or for a model or noise that means nothing on this design.
  SimulatedLearner(std::string_view model, std::vector<Stimulus> prototypes, StreamKey key,
                   const LearnerSettings& settings = {});
  ~SimulatedLearner();

  void study(const Stimulus& item, std::size_t category);
  // Each call is a trial, with noise of its own.
  [[nodiscard]] std::vector<double> category_probabilities(const Stimulus& item);
  [[nodiscard]] double old_probability(const Stimulus& item);
  // What was drawn, under the names that fits.csv uses.
  [[nodiscard]] std::vector<std::pair<std::string, double>> parameters() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace kindred::models
