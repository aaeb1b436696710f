#include "runtime/analysis/model_result.hpp"

#include <cmath>
#include <numeric>

#include "models/fit/prediction.hpp"
#include "models/inference/labels.hpp"

namespace kindred {
namespace {

using models::Kind;

// Fills in all but the weights, which `result` has already.
models::NamedValues name_parameters(ModelResult& result, const models::Formula& formula,
                                    const std::vector<double>& values) {
  models::NamedValues named;
  auto weight = result.weights.begin();
  for (std::size_t index = 0; index < values.size(); ++index) {
    const models::Parameter& parameter = formula.parameters[index];
    named[parameter.name] = parameter.kind == Kind::weight ? *weight++ : values[index];
    if (parameter.name == models::sensitivity_parameter().name) {
      result.c = values[index];
    } else if (parameter.kind != Kind::weight) {
      result.further_parameters.emplace_back(parameter.name, values[index]);
    }
  }
  return named;
}

// Smith & Minda's measures, on response proportions. Of two responses, the second says nothing new.
void measure_deviations(ModelResult& result, const TestTaken& test, std::span<const double> log_probabilities) {
  const std::size_t responses = test.responses.size();
  std::vector<double> observed;
  for (std::size_t first = 0; first < test.counts.size(); first += responses) {
    const double total = std::accumulate(&test.counts[first], &test.counts[first] + responses, 0.0);
    for (std::size_t r = 0; r < (responses == 2 ? 1 : responses); ++r) {
      const double deviation =
          std::exp(log_probabilities[first + r]) - observed.emplace_back(test.counts[first + r] / total);
      result.ssd += deviation * deviation;
      result.aad += std::abs(deviation);
    }
  }
  result.aad /= observed.size();
  const double mean = std::accumulate(observed.begin(), observed.end(), 0.0) / observed.size();
  double variation = 0;
  for (const double proportion : observed) variation += (proportion - mean) * (proportion - mean);
  if (variation > 1e-12) result.pva = 100 * (1 - result.ssd / variation);
}

std::vector<ItemPrediction> item_predictions(const models::Model& model, const TestTaken& test,
                                             const models::NamedValues& parameters) {
  models::Design design = test.design;
  design.probes = test.shown;
  const models::Predictions predicted = models::predict(model.formula(design), parameters);
  std::vector<ItemPrediction> items;
  auto log_probability = predicted.log_probabilities.begin();
  for (const models::Probe& probe : design.probes) {
    ItemPrediction item{.item = probe.features, .log_summed_similarity = predicted.log_similarities[items.size()]};
    for (std::size_t r = 0; r < design.responses(); ++r) item.probabilities.push_back(std::exp(*log_probability++));
    items.push_back(std::move(item));
  }
  return items;
}

}  // namespace

ModelResult describe_fit(const models::Model& model, const models::Problem& problem, const models::Fit& fit,
                         const TestFitting& fitting) {
  const TestTaken& test = fitting.test();
  const models::Block& block = problem.blocks()[fitting.block()];
  const double loss = fit.block_losses[fitting.block()];
  ModelResult result{.model = model.name(), .nll = loss, .free_parameters = block.free_parameters, .fit = loss};
  result.weights = fitting.weights(problem, fit.point);
  result.aic = models::aic(result.nll, result.free_parameters);
  result.bic = models::bic(result.nll, result.free_parameters, test.answered);
  const models::NamedValues parameters =
      name_parameters(result, block.formula, problem.parameters_at(fit.point, fitting.block()));
  measure_deviations(result, test, models::predict(block.formula, parameters).log_probabilities);
  result.predictions = item_predictions(model, test, parameters);
  return result;
}

}  // namespace kindred
