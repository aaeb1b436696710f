#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "models/core/random.hpp"
#include "models/core/stimulus.hpp"

namespace kindred::models {

// A model with parameters drawn at random, answering as a participant would from what it has studied so far.
class SimulatedLearner {
 public:
  // `model` is a name from the catalogue, or "guess". There is one prototype for each category.
  // Throws InputError for an unknown name.
  SimulatedLearner(std::string_view model, std::vector<Stimulus> prototypes, StreamKey key);
  ~SimulatedLearner();

  void study(const Stimulus& item, std::size_t category);
  [[nodiscard]] std::vector<double> category_probabilities(const Stimulus& item) const;
  [[nodiscard]] double old_probability(const Stimulus& item) const;
  // What was drawn, under the names that fits.csv uses.
  [[nodiscard]] std::vector<std::pair<std::string, double>> parameters() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace kindred::models
