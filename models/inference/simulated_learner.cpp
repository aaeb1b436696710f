#include "models/inference/simulated_learner.hpp"

#include <cmath>

#include "models/core/feedback.hpp"
#include "models/fit/prediction.hpp"
#include "models/inference/generators.hpp"
#include "models/library/catalogue.hpp"

namespace kindred::models {

struct SimulatedLearner::State {
  std::optional<Model> model;  // none for a guesser
  std::vector<Stimulus> prototypes;
  NamedValues parameters;
  Feedback feedback;
  std::optional<double> log_k;  // for what has been studied so far

  // Nothing, and so a guess, until the learner has met every category or if the model cannot do the task.
  [[nodiscard]] std::optional<Design> design(Task task, const Stimulus& item) const {
    if (!model || !model->has_form_for(task) || !feedback.covers_every_category()) return std::nullopt;
    return Design{task, prototypes, {feedback.memory()}, {{item}}};
  }
};

SimulatedLearner::SimulatedLearner(std::string_view model, std::vector<Stimulus> prototypes, StreamKey key)
    : state_(std::make_unique<State>(State{.prototypes = prototypes, .feedback = Feedback(prototypes.size())})) {
  if (model == "guess") return;
  state_->model = find_model(model);
  RandomStream random(key.with("parameters"));
  state_->parameters = draw_parameters(state_->model->formula(Design{.prototypes = std::move(prototypes)}), random);
}

SimulatedLearner::~SimulatedLearner() = default;

void SimulatedLearner::study(const Stimulus& item, std::size_t category) {
  state_->feedback.add(item, category, 1);
  state_->log_k.reset();
}

std::vector<double> SimulatedLearner::category_probabilities(const Stimulus& item) const {
  const auto design = state_->design(Task::categorization, item);
  std::vector<double> probabilities(state_->prototypes.size(), 1.0 / state_->prototypes.size());
  if (!design) return probabilities;
  probabilities = predict(state_->model->formula(*design), state_->parameters).log_probabilities;
  for (double& probability : probabilities) probability = std::exp(probability);
  return probabilities;
}

double SimulatedLearner::old_probability(const Stimulus& item) const {
  const auto design = state_->design(Task::recognition, item);
  if (!design) return 0.5;
  if (!state_->log_k) state_->log_k = fair_threshold(*state_->model, *design, state_->parameters);
  NamedValues parameters = state_->parameters;
  parameters[threshold_parameter().name] = *state_->log_k;
  return std::exp(predict(state_->model->formula(*design), parameters).log_probabilities.front());
}

std::vector<std::pair<std::string, double>> SimulatedLearner::parameters() const {
  return {state_->parameters.begin(), state_->parameters.end()};
}

}  // namespace kindred::models
