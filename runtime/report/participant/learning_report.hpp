#pragma once

#include "runtime/analysis/study/study_statistics.hpp"
#include "runtime/report/document/document.hpp"

namespace kindred::report {

// For fits to whole sequences, of one person or of many: observed and predicted learning curves, and what the learning
// models attend to, by condition.
void add_predicted_learning(Document& document, std::span<const TestTaker> takers);

}  // namespace kindred::report
