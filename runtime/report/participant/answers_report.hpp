#pragma once

#include <span>

#include "runtime/analysis/results.hpp"
#include "runtime/report/document/document.hpp"

// Visits, and the answers in forms but for the identifying ones. Each adds nothing where there are none.
namespace kindred::report {

// Whether a task asked questions of its own, so that each task's answers need their own place.
bool answers_differ_by_task(const PersonResults& tasks);

void add_answers(Document& document, const Participant& participant);
// By condition. Each person counts once, unless they are excluded from every task.
void add_answer_summary(Document& document, std::span<const ParticipantResult> results);

}  // namespace kindred::report
