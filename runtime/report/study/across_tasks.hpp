#pragma once

#include <span>

#include "runtime/analysis/results.hpp"
#include "runtime/report/document/document.hpp"

namespace kindred::report {

// For each pair of tasks, people's labels in the one against those in the other. A task goes by its last
// categorization test, or failing that by its last segment of training.
void add_labels_across_tasks(Document& document, std::span<const TaskResult> tasks, const AnalysisSettings& settings);
// How many people did the tasks in each order, where that is known.
void add_task_orders(Document& document, const StudyResult& study);

}  // namespace kindred::report
