#pragma once

#include "models/core/model.hpp"
#include "runtime/analysis/choices/tests_taken.hpp"

namespace kindred {

// Those of the settings' models that are fitted to it, in order.
std::vector<models::Model> models_for(const TestTaken& test, const AnalysisSettings& settings);

// Applies the settings to the test's design. Throws InputError if a model cannot be fitted to it, or a parameter is
// fixed at a value that it cannot have.
void adopt_settings(TestTaken& test, const AnalysisSettings& settings);

// Throws InputError if a fixed parameter belongs to none of the models, on a design of this size.
void check_fixed_names(const models::Design& design, const AnalysisSettings& settings);

// Why comparing the first two models on this test would say nothing about a person; empty if it would.
std::string why_no_label(const TestTaken& test, const AnalysisSettings& settings);

}  // namespace kindred
