#include "runtime/analysis/predicted_course.hpp"

namespace kindred {

PredictedCourse predicted_course(const Participant& participant, const PhaseResult& sequence,
                                 const ModelResult& model) {
  const TrainingParts parts = training_parts(participant);
  const bool answered = std::ranges::any_of(
      parts.of_row, [&](const auto& place) { return !participant.trials[place.first].response().empty(); });
  PredictedCourse course{std::vector<Share>(parts.count)};
  for (const auto& place : parts.of_row) {
    const Trial& trial = participant.trials[place.first];
    const std::size_t part = place.second;
    const ItemPrediction& predicted = *sequence.prediction_for(model, participant, trial);
    const auto add = [&](std::vector<Share>& means, double value) {
      means.resize(parts.count);
      means[part].part += value;
      ++means[part].whole;
    };
    const auto right = std::ranges::find(sequence.responses, trial.category);
    if (right != sequence.responses.end() && (!answered || !trial.response().empty()))
      add(course.accuracy, predicted.probabilities[right - sequence.responses.begin()]);
    if (!predicted.state) continue;
    course.attention.resize(predicted.state->attention.size());
    for (std::size_t k = 0; k < course.attention.size(); ++k) add(course.attention[k], predicted.state->attention[k]);
    if (predicted.state->clusters) add(course.clusters, *predicted.state->clusters);
  }
  return course;
}

}  // namespace kindred
