#include "models/noise/simulated_learner.hpp"

#include <fmt/core.h>

#include <cmath>

#include "models/core/errors.hpp"
#include "models/core/feedback.hpp"
#include "models/fit/apply.hpp"
#include "models/inference/generators.hpp"
#include "models/library/catalogue.hpp"

namespace kindred::models {

struct SimulatedLearner::State {
  std::vector<Stimulus> prototypes;
  LearnerSettings settings;
  Feedback feedback;
  RandomStream random;
  std::optional<Model> model;       // none for a guesser
  std::vector<Parameter> declared;  // with the ranges that suit the whole training
  std::vector<double> feature_sds;
  NamedValues parameters;
  std::optional<double> log_k;  // for what has been studied so far

  // Nothing, and so a guess, until the learner has met every category or if the model cannot do the task.
  [[nodiscard]] std::optional<Design> design(Task task, const Stimulus& item) const {
    if (!model || !model->has_form_for(task)) return std::nullopt;
    // A learning model starts from nothing, but is built for all the items that it will meet.
    if (!model->learns() && !feedback.covers_every_category()) return std::nullopt;
    return Design{task,
                  prototypes,
                  {model->learns() ? settings.training : feedback.memory(settings.strength)},
                  {{item}},
                  settings.euclidean,
                  settings.gaussian,
                  feedback.lessons()};
  }

  [[nodiscard]] double threshold_for(Design shown) const {
    if (settings.criterion_items.empty()) return fair_threshold(model.value(), shown, parameters);
    shown.probes.resize(settings.criterion_items.size());
    std::ranges::transform(settings.criterion_items, shown.probes.begin(),
                           [](const Stimulus& item) { return Probe{item}; });
    NamedValues values = parameters;
    values[threshold_parameter().name] = 0;
    values[guess_parameter().name] = 0;
    const std::vector<double> log_p = predict(model.value(), shown, values).log_probabilities;
    double log_odds = 0;
    for (std::size_t cell = 0; cell < log_p.size(); cell += 2) log_odds += log_p[cell] - log_p[cell + 1];
    return log_odds / shown.probes.size();
  }

  std::vector<double> respond(const Design& shown, const NamedValues& values) {
    if (settings.noise != Noise::none) {
      Formula formula = model->formula(shown);
      std::ranges::copy(declared, formula.parameters.begin());
      return NoisyModel(formula, values, feature_sds).trial(0, settings.noise, 1, random);
    }
    std::vector<double> probabilities = predict(*model, shown, values).log_probabilities;
    for (double& probability : probabilities) probability = std::exp(probability);
    return probabilities;
  }
};

SimulatedLearner::SimulatedLearner(std::string_view model, std::vector<Stimulus> prototypes, StreamKey key,
                                   const LearnerSettings& settings)
    : state_(std::make_unique<State>(
          State{prototypes, settings, Feedback(prototypes.size()), RandomStream(key.with("noise"))})) {
  std::string obstacle = "a guesser does not look at the items";
  if (model != "guess") {
    Design design{.prototypes = std::move(prototypes), .euclidean = settings.euclidean, .gaussian = settings.gaussian};
    if (design.categories() == 1) design.task = Task::recognition;
    if (!settings.training.empty()) design.memories.push_back(settings.training);
    Formula formula = state_->model.emplace(find_model(model)).formula(design);
    suit_ranges_to_design(formula);
    RandomStream random(key.with("parameters"));
    state_->parameters = draw_parameters(formula, random, settings.fixed);
    state_->parameters.erase(threshold_parameter().name);  // it follows what has been studied
    state_->declared = formula.parameters;
    state_->feature_sds = feature_sds(design);
    obstacle = noise_obstacle(settings.noise, formula);
  }
  if (settings.noise == Noise::none || obstacle.empty()) return;
  throw InputError(fmt::format("Noise in {} cannot be simulated with {} here: {}. Choose another noise or model.",
                               noise_name(settings.noise), model, obstacle));
}

SimulatedLearner::~SimulatedLearner() = default;

void SimulatedLearner::study(const Stimulus& item, std::size_t category) {
  state_->feedback.add(item, category, 1);
  state_->log_k.reset();
}

std::vector<double> SimulatedLearner::category_probabilities(const Stimulus& item) {
  const auto design = state_->design(Task::categorization, item);
  const std::vector even(state_->prototypes.size(), 1.0 / state_->prototypes.size());
  return design ? state_->respond(*design, state_->parameters) : even;
}

double SimulatedLearner::old_probability(const Stimulus& item) {
  const auto design = state_->design(Task::recognition, item);
  if (!design) return 0.5;
  if (!state_->log_k) state_->log_k = state_->threshold_for(*design);
  NamedValues parameters = state_->parameters;
  const std::string name = threshold_parameter().name;
  const auto fixed = state_->settings.fixed.find(name);
  parameters[name] = fixed != state_->settings.fixed.end() ? fixed->second : *state_->log_k;
  return state_->respond(*design, parameters).front();
}

std::vector<std::pair<std::string, double>> SimulatedLearner::parameters() const {
  return {state_->parameters.begin(), state_->parameters.end()};
}

}  // namespace kindred::models
