#pragma once

#include "runtime/analysis/behaviour.hpp"
#include "runtime/analysis/results.hpp"

namespace kindred {

// What a model does in each of the training_parts(), as a mean over its trials.
struct PredictedCourse {
  std::vector<Share> accuracy;
  std::vector<std::vector<Share>> attention;  // by feature; none unless the model learns
  std::vector<Share> clusters;                // none unless it has them
};

// For a fit to the whole sequence. Accuracy is over the trials that were answered or, if none was, over them all.
PredictedCourse predicted_course(const Participant& participant, const PhaseResult& sequence, const ModelResult& model);

}  // namespace kindred
