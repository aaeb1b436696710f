#pragma once

#include <cmath>

#include "models/core/model.hpp"

// What a file of the library says about a kind of decision bound. Searches and priors are in standard units, in which
// each feature runs from -1/2 to 1/2.
namespace kindred::models {

// One of the shapes that a kind of bound can take. Its z-scores are linear in a few coordinates, which have no limits.
struct BoundForm {
  // A coordinate, times the sign, is the coefficient of this term of this side.
  struct Place {
    std::size_t side = 0;
    std::size_t term = 0;
    double sign = 1;
  };

  Boundary blank;  // with every coefficient 0
  std::vector<std::vector<Place>> coordinates;
  NamedValues features;                     // the parameters that name those that it uses, which may be fixed
  std::vector<std::vector<double>> starts;  // none if its unclipped likelihood has only one peak

  [[nodiscard]] Boundary at(std::span<const double> point) const;
};

struct BoundKind {
  // In the order of the values below. They include `criterion` and `noise`.
  std::vector<Parameter> (*parameters)(std::size_t features) = nullptr;
  // `used` are the features that vary, and copy no other.
  std::vector<BoundForm> (*forms)(std::size_t features, std::span<const std::size_t> used) = nullptr;
  // These two undo each other, in any units.
  Boundary (*boundary)(std::span<const double> values, std::size_t features) = nullptr;
  std::vector<double> (*values)(const Boundary&, std::size_t features) = nullptr;
  // Makes values that were drawn one by one agree with each other.
  void (*reconcile)(std::span<double> drawn, std::size_t features) = nullptr;
};

// Completes a component that has its name, meaning and source.
Component bound_model(Component component, const BoundKind& kind);

// The parts that kinds of bound share.
Parameter criterion_parameter(std::string name, std::string meaning);
Parameter noise_parameter();
Parameter coefficient_parameter(std::string name, std::string meaning, double spread);
std::vector<Parameter> slope_parameters(std::size_t features);  // b1...bn

// One side, with a coordinate for the constant and for each of these other terms.
BoundForm one_sided_form(std::size_t terms, std::span<const std::size_t> free_terms);
// For values that are the coefficients, scaled to a length of 1, and then the criterion and the noise.
Boundary one_sided_boundary(std::span<const double> values, std::size_t features);
std::vector<double> one_sided_values(const Boundary& boundary, std::size_t features);
void scale_to_length_one(std::span<double> drawn, std::size_t features);

// A side that is a criterion on one feature.
struct FeatureCriterion {
  double feature = 1;    // counting from 1
  double direction = 1;  // 1 if the inside lies above the criterion, and 0 if below
  double criterion = 0;
  double noise = 1;

  static FeatureCriterion of(const Polynomial& side);
  [[nodiscard]] Polynomial side(std::size_t features) const;
};

}  // namespace kindred::models
