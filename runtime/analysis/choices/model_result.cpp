#include "runtime/analysis/choices/model_result.hpp"

#include <cmath>
#include <numeric>

#include "models/fit/apply.hpp"
#include "models/fit/kernel.hpp"
#include "models/inference/labels.hpp"

namespace kindred {
namespace {

using Kind = models::Parameter::Kind;

// Fills in all but the weights, which `result` has already.
models::NamedValues name_parameters(ModelResult& result, const models::Estimates& estimates) {
  const std::vector<double>& values = estimates.values;
  models::NamedValues named;
  auto weight = result.weights.begin();
  for (std::size_t index = 0; index < values.size(); ++index) {
    const models::Parameter& parameter = estimates.parameters[index];
    named[parameter.name] = parameter.kind == Kind::weight ? *weight++ : values[index];
    if (parameter.name == models::sensitivity_parameter().name) {
      result.c = values[index];
    } else if (parameter.kind != Kind::weight) {
      result.further_parameters.emplace_back(parameter.name, values[index]);
    }
  }
  return named;
}

void measure_fit(ModelResult& result, const TestTaken& test, const models::Model& model,
                 const models::NamedValues& parameters) {
  const std::vector<double> log_probabilities = models::predict(model, test.design, parameters).log_probabilities;
  const bool can_vanish = !model.own_way() && !std::holds_alternative<models::step::SummedSimilarity>(
                                                  model.formula(test.design).steps.front());
  std::vector<double> probabilities(log_probabilities.size());
  for (std::size_t cell = 0; cell < probabilities.size(); ++cell) {
    probabilities[cell] = std::exp(log_probabilities[cell]);
    if (test.counts[cell] == 0) continue;
    // The kernels keep a similarity of 0 just above it; what is reported must not.
    const bool ruled_out = can_vanish && probabilities[cell] < 1e30 * models::least_similarity;
    result.nll += ruled_out ? HUGE_VAL : -test.counts[cell] * log_probabilities[cell];
  }
  result.aic = models::aic(result.nll, result.free_parameters);
  result.bic = models::bic(result.nll, result.free_parameters, test.answered);

  const std::vector<double> observed = models::response_proportions(test.counts, test.responses.size());
  const std::vector<double> predicted = models::response_proportions(probabilities, test.responses.size());
  for (std::size_t cell = 0; cell < observed.size(); ++cell) {
    result.ssd += std::pow(predicted[cell] - observed[cell], 2);
    result.aad += std::abs(predicted[cell] - observed[cell]) / observed.size();
  }
  const double variation = models::proportion_variation(test.counts, test.responses.size());
  if (variation > 1e-12) result.pva = 100 * (1 - result.ssd / variation);
}

}  // namespace

std::vector<ItemPrediction> item_predictions(const models::Model& model, const TestTaken& test,
                                             const models::NamedValues& parameters) {
  models::Design design = test.design;
  design.probes = test.shown;
  const models::Predictions predicted = models::predict(model, design, parameters);
  const std::size_t responses = design.responses();
  std::vector<ItemPrediction> items;
  items.reserve(design.probes.size());
  std::size_t answered = 0;  // both lists of probes are sorted
  for (const models::Probe& probe : design.probes) {
    ItemPrediction item{.item = probe.features, .old = design.studied(probe) != nullptr, .stage = probe.memory};
    if (!predicted.log_similarities.empty()) item.log_summed_similarity = predicted.log_similarities[items.size()];
    if (!predicted.states.empty()) item.state = std::make_shared<models::LearningState>(predicted.states[items.size()]);
    for (std::size_t r = 0; r < responses; ++r)
      item.probabilities.push_back(std::exp(predicted.log_probabilities[items.size() * responses + r]));
    if (is_test(test.role) && answered < test.design.probes.size() &&
        test.design.probes[answered].features == probe.features &&
        test.design.probes[answered].memory == probe.memory) {
      const auto counts = std::span(test.counts).subspan(answered++ * responses, responses);
      std::vector<double> shares(counts.begin(), counts.end());
      for (double& share : shares) share /= std::accumulate(counts.begin(), counts.end(), 0.0);
      item.observed = std::move(shares);
    }
    items.push_back(std::move(item));
  }
  return items;
}

std::vector<std::pair<std::string, double>> named_parameters(const ModelResult& model) {
  std::vector<std::pair<std::string, double>> parameters;
  if (model.c) parameters.emplace_back(models::sensitivity_parameter().name, *model.c);
  for (std::size_t k = 0; k < model.weights.size(); ++k)
    parameters.emplace_back(models::weight_name(k), model.weights[k]);
  parameters.insert(parameters.end(), model.further_parameters.begin(), model.further_parameters.end());
  return parameters;
}

ModelResult describe_fit(const models::Model& model, const models::Fitter& fitter, const models::Fit& fit,
                         const TestFitting& fitting) {
  const TestTaken& test = fitting.test();
  const models::Estimates estimates = fitter.estimates(fit.point, fitting.block());
  ModelResult result{.model = model.name(),
                     .free_parameters = estimates.free_parameters,
                     .weights = fitting.weights(estimates),
                     .at_bound = estimates.at_bound,
                     .fit = fit.block_losses[fitting.block()]};
  const models::NamedValues parameters = name_parameters(result, estimates);
  measure_fit(result, test, model, parameters);
  result.predictions = item_predictions(model, test, parameters);
  if (model.is_bound()) result.boundary = model.own_way()->boundary(parameters, test.design.features());
  return result;
}

}  // namespace kindred
