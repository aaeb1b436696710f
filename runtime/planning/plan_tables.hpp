#pragma once

#include <string>

#include "runtime/planning/plan.hpp"

// The text of the tables that `kindred plan` writes; docs/planning.md describes their columns.
namespace kindred {

std::string recovery_csv(std::span<const DesignScore> scores);
std::string parameter_recovery_csv(std::span<const DesignScore> scores);

}  // namespace kindred
