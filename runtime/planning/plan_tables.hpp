#pragma once

#include <string>

#include "runtime/planning/plan.hpp"
#include "runtime/planning/planned_curves.hpp"
#include "runtime/planning/sample_size.hpp"

// The text of the tables that `kindred plan` writes; docs/planning.md describes their columns.
namespace kindred {

std::string recovery_csv(std::span<const DesignScore> scores);
std::string learning_curves_csv(std::span<const PlannedCurve> curves);  // empty for none
std::string sample_size_csv(const SampleSize& size);
std::string parameter_recovery_csv(std::span<const DesignScore> scores);

}  // namespace kindred
