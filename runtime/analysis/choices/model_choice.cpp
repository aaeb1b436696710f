#include "runtime/analysis/choices/model_choice.hpp"

#include <fmt/core.h>

#include <cmath>

#include "models/core/errors.hpp"
#include "models/fit/apply.hpp"
#include "models/inference/generators.hpp"
#include "models/library/catalogue.hpp"
#include "runtime/common/text.hpp"

namespace kindred {
namespace {

using ParameterKind = models::Parameter::Kind;

void check_fixed_values(const models::Formula& formula, const AnalysisSettings& settings) {
  std::map<ParameterKind, double> sums;
  std::map<ParameterKind, bool> some_free;
  for (const models::Parameter& parameter : formula.parameters) {
    const auto fixed = settings.fixed.find(parameter.name);
    some_free[parameter.kind] |= fixed == settings.fixed.end();
    if (fixed == settings.fixed.end()) continue;
    const double value = fixed->second;
    double high = parameter.high;
    // On continuous features the bound is in other units, and is there only to end a search.
    if (parameter.kind == ParameterKind::sensitivity)
      high = models::has_continuous_features(formula.design) ? HUGE_VAL : std::min(high, settings.max_c);
    const bool whole = parameter.kind == ParameterKind::discrete;
    if (value < parameter.low || value > high || (whole && value != std::round(value))) {
      throw InputError(fmt::format("{} cannot be fixed at {}. Give a {}number from {} to {}.", parameter.name, value,
                                   whole ? "whole " : "", parameter.low, high));
    }
    sums[parameter.kind] += value;
  }
  for (const ParameterKind kind : {ParameterKind::weight, ParameterKind::share}) {
    if (!sums.contains(kind) || (sums[kind] < 1 + 1e-6 && (some_free[kind] || sums[kind] > 1 - 1e-6))) continue;
    throw InputError(
        fmt::format("The fixed {} sum to {:g}, but all together must sum to 1. Change them, or leave one free.",
                    kind == ParameterKind::weight ? "weights" : "biases", sums[kind]));
  }
}

}  // namespace

std::vector<models::Model> models_for(const TestTaken& test, const AnalysisSettings& settings) {
  if (test.role != Role::learning) return models_for(test.design.task, settings);
  return test.design.task == models::Task::categorization ? sequence_models(settings) : std::vector<models::Model>();
}

std::string why_no_label(const TestTaken& test, const AnalysisSettings& settings) {
  if (test.role == Role::learning) return "";
  const models::Design& design = test.design;
  const std::vector<models::Model> chosen = models_for(test, settings);
  const auto compared = std::span(chosen).first(std::min<std::size_t>(2, chosen.size()));
  const auto blind = std::ranges::find_if(compared, &models::Model::uses_prototypes);
  if (blind == compared.end() || !models::has_identical_prototypes(design)) return "";
  return fmt::format(
      "Two categories have the same prototype, so the {} model would lose whatever the person did, and there is no "
      "label. Give the study's own with --prototypes, or compare other models with --models.",
      blind->name());
}

void adopt_settings(TestTaken& test, const AnalysisSettings& settings) {
  models::Design& design = test.design;
  apply_to(design, settings);
  for (const models::Model& model : models_for(test, settings)) {
    if (settings.recognition_fit == RecognitionFit::joint && !model.has_form_for(models::Task::recognition)) {
      throw InputError(
          fmt::format("The model {} has no form for recognition, so it cannot be fitted jointly. Leave it out, or "
                      "change --recognition-fit.",
                      model.name()));
    }
    model.check_identifiable(design);
    check_fixed_values(model.formula(design), settings);
    if (model.own_way()) models::fitter_for(model, {{design}, {}, settings.fixed});  // which refuses what it cannot fit
  }
}

void check_fixed_names(const models::Design& design, const AnalysisSettings& settings) {
  if (settings.fixed.empty()) return;
  std::vector<std::string> names;
  if (design.task == models::Task::recognition) names.push_back(models::threshold_parameter().name);
  for (const std::string& name : settings.models) {
    const models::Model model = models::find_model(name);
    const models::Task task = model.has_form_for(design.task) ? design.task : models::Task::categorization;
    const models::Design bare{task, std::vector(design.categories(), models::Stimulus(design.features()))};
    for (const models::Parameter& parameter : model.formula(bare).parameters) {
      if (std::ranges::count(names, parameter.name) == 0) names.push_back(parameter.name);
    }
  }
  for (const auto& [name, value] : settings.fixed) {
    if (std::ranges::count(names, name) > 0) continue;
    throw InputError(
        fmt::format("None of the models has a parameter \"{}\" to fix. {}", name, suggestion(name, names)));
  }
}

}  // namespace kindred
