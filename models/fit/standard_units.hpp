#pragma once

#include "models/core/fitter.hpp"

namespace kindred::models {

// One test's formula, and which of its parameters are not to be fitted.
struct Part {
  Formula formula;
  NamedValues fixed;
};

// The units in which every feature runs from 0 to 1, as a binary one does. Bounds, starts and priors are stated in
// them, so nothing depends on how a lab measured its features.
class StandardUnits {
 public:
  StandardUnits() = default;  // changes nothing
  explicit StandardUnits(std::span<const Part> parts);

  void standardize(Part& part) const;
  // Brings the values of a formula's parameters back to the data's own units.
  void restore(const Formula& formula, std::span<double> values) const;

 private:
  Stimulus origins_;
  Stimulus lengths_;
};

// What a sensitivity of 1 in standard units is in the design's own, with equal attention where none is fixed.
double standard_sensitivity(const Design& design, const NamedValues& fixed = {});

}  // namespace kindred::models
