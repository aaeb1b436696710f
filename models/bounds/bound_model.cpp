#include "models/bounds/bound_model.hpp"

#include <fmt/format.h>

#include <numeric>

#include "models/bounds/bound_fitter.hpp"
#include "models/core/errors.hpp"
#include "models/core/logistic.hpp"

namespace kindred::models {
namespace {

double length_of(std::span<const double> vector) {
  return std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0));
}

std::vector<double> values_in_order(const BoundKind& kind, const NamedValues& named, std::size_t features) {
  std::vector<double> values;
  for (const Parameter& parameter : kind.parameters(features)) values.push_back(named.at(parameter.name));
  return values;
}

// A simulated person has the bound of this kind that best separates the training items. The criterion and the noise
// that were drawn for them move it and blur it.
void learn_bound(const BoundKind& kind, Design design, const NamedValues& fixed, NamedValues& drawn) {
  Counts feedback;
  design.probes.clear();
  if (!design.memories.empty()) {
    for (const Exemplar& item : design.memories.back()) {
      design.probes.push_back({item.features});
      for (const double share : item.shares) feedback.push_back(share * item.strength);
    }
  }
  if (feedback.empty()) {
    design.probes = {{design.prototypes[0]}, {design.prototypes[1]}};
    feedback = {1, 0, 0, 1};
  }
  design.z_limit = 0;
  NamedValues features = fixed;
  std::erase_if(features, [](const auto& value) { return !value.first.starts_with("feature"); });
  const BoundFitter fitter(kind, {{design}, feedback, features});
  const std::vector<double> point =
      fitter.blurred(fitter.fit(feedback).front().point, drawn.at("criterion"), drawn.at("noise"));
  drawn = fitter.estimates(point, 0).named();
}

}  // namespace

Boundary BoundForm::at(std::span<const double> point) const {
  // A slope of exactly 0 would have no criterion, and would not say which feature it belongs to.
  constexpr double least = 1e-12;
  Boundary boundary = blank;
  for (std::size_t i = 0; i < point.size(); ++i) {
    for (const auto& [side, term, sign] : coordinates[i])
      boundary.sides[side][term] = sign * (std::abs(point[i]) < least ? least : point[i]);
  }
  return boundary;
}

Component bound_model(Component component, const BoundKind& kind) {
  const auto boundary = [kind](const NamedValues& values, std::size_t features) {
    return kind.boundary(values_in_order(kind, values, features), features);
  };
  component.parameters = kind.parameters(2);
  component.similarity = [kind](Formula& formula, const std::vector<Parameter>& /*own*/) {
    if (formula.design.categories() != 2) throw InputError("a bound divides the items between two categories");
    for (const Parameter& parameter : kind.parameters(formula.design.features())) formula.add(parameter);
    formula.follow_training = std::bind_front(learn_bound, kind);
  };
  component.own_way =
      OwnWay{.predict =
                 [boundary](const Design& design, const NamedValues& values) {
                   Predictions predicted;
                   add_bound_predictions(boundary(values, design.features()), design, predicted);
                   return predicted;
                 },
             .fitter = [kind](const FitRequest& request) { return std::make_unique<BoundFitter>(kind, request); },
             .boundary = boundary};
  return component;
}

Parameter criterion_parameter(std::string name, std::string meaning) {
  return {std::move(name),
          std::move(meaning),
          Parameter::Kind::offset,
          -HUGE_VAL,
          HUGE_VAL,
          -0.05,
          0.05,
          [](double uniform) { return 0.1 * logit(uniform); }};
}

Parameter noise_parameter() {
  return {"noise",
          "the SD of perception and of the criterion together",
          Parameter::Kind::scale,
          1e-300,
          HUGE_VAL,
          0.03,
          0.12,
          log_logistic(0.1, 0.55, 10)};
}

Parameter coefficient_parameter(std::string name, std::string meaning, double spread) {
  return {std::move(name), std::move(meaning), Parameter::Kind::offset, -1, 1, -1, 1, [spread](double uniform) {
            return spread * logit(uniform);
          }};
}

std::vector<Parameter> slope_parameters(std::size_t features) {
  std::vector<Parameter> slopes;
  for (std::size_t k = 1; k <= features; ++k)
    slopes.push_back(coefficient_parameter(fmt::format("b{}", k), fmt::format("the coefficient of feature {}", k), 1));
  return slopes;
}

BoundForm one_sided_form(std::size_t terms, std::span<const std::size_t> free_terms) {
  BoundForm form{.blank = {{Polynomial(terms)}}};
  form.coordinates.push_back({{.term = 0}});
  for (const std::size_t term : free_terms) form.coordinates.push_back({{.term = term}});
  return form;
}

Boundary one_sided_boundary(std::span<const double> values, std::size_t /*features*/) {
  Polynomial side{-values[values.size() - 2]};
  side.insert(side.end(), values.begin(), values.end() - 2);
  for (double& coefficient : side) coefficient /= values.back();
  return {{side}};
}

std::vector<double> one_sided_values(const Boundary& boundary, std::size_t /*features*/) {
  const Polynomial& side = boundary.sides.front();
  std::vector<double> values(side.begin() + 1, side.end());
  const double length = length_of(values);
  values.insert(values.end(), {-side.front(), 1});
  for (double& value : values) value /= length;
  return values;
}

void scale_to_length_one(std::span<double> drawn, std::size_t /*features*/) {
  const auto coefficients = drawn.first(drawn.size() - 2);
  const double length = length_of(coefficients);
  for (double& coefficient : coefficients) coefficient /= length;
}

FeatureCriterion FeatureCriterion::of(const Polynomial& side) {
  const auto slope = std::max_element(side.begin() + 1, side.end(),
                                      [](double one, double other) { return std::abs(one) < std::abs(other); });
  return {static_cast<double>(slope - side.begin()), *slope > 0 ? 1.0 : 0.0, -side.front() / *slope,
          1 / std::abs(*slope)};
}

Polynomial FeatureCriterion::side(std::size_t features) const {
  Polynomial side(linear_terms(features));
  const double slope = (direction > 0 ? 1 : -1) / noise;
  side.front() = -criterion * slope;
  side.at(static_cast<std::size_t>(feature)) = slope;
  return side;
}

}  // namespace kindred::models
