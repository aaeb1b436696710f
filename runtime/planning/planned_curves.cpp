#include "runtime/planning/planned_curves.hpp"

#include "runtime/analysis/choices/model_choice.hpp"
#include "runtime/analysis/choices/model_result.hpp"
#include "runtime/analysis/predicted_course.hpp"

namespace kindred {
namespace {

constexpr std::size_t people_in_a_curve = 200;

PlannedCurve curve_of(const models::Model& model, const std::string& condition, const DesignSet& set,
                      const Progress& progress) {
  std::vector<const PlannedDesign*> designs;
  for (const PlannedDesign& design : set.designs) {
    if (design.condition == condition) designs.push_back(&design);
  }
  std::vector<std::vector<double>> by_part;
  for (std::size_t person = 0; person < people_in_a_curve; ++person) {
    const PlannedDesign& design = *designs[person % designs.size()];
    // The same people in every condition, so that the curves differ only by the design.
    models::RandomStream random(models::StreamKey(set.settings.seed).with("curves").with(model.name()).with(person));
    const models::NamedValues values = draw_person(model, design.test.design, {}, random, set.settings.fixed);
    const PredictedCourse course = predicted_course(
        design.participant, {.role = Role::learning, .responses = design.test.responses, .rows = design.test.rows},
        {.predictions = item_predictions(model, design.test, values)});
    by_part.resize(std::max(by_part.size(), course.accuracy.size()));
    for (std::size_t part = 0; part < course.accuracy.size(); ++part)
      by_part[part].push_back(course.accuracy[part].value().value_or(0));
    if (progress) progress(0);
  }
  PlannedCurve curve{model.name(), condition, training_parts(designs.front()->participant).by_block};
  curve.chance = 1.0 / designs.front()->participant.categories.size();
  for (const std::vector<double>& shares : by_part) curve.accuracy.push_back(models::spread_of(shares));
  return curve;
}

}  // namespace

std::vector<PlannedCurve> planned_curves(const DesignSet& set, const Progress& progress) {
  std::vector<PlannedCurve> curves;
  for (const models::Model& model : models_for(set.designs.front().test, set.settings)) {
    if (!model.learns()) continue;
    for (const std::string& condition : set.conditions()) curves.push_back(curve_of(model, condition, set, progress));
  }
  return curves;
}

}  // namespace kindred
