#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/data/trials.hpp"

// What a participant did, before any model. Missed trials count in none of these.
namespace kindred {

struct Share {
  double part = 0;
  double whole = 0;

  [[nodiscard]] std::optional<double> value() const { return whole > 0 ? std::optional(part / whole) : std::nullopt; }
};

// The points of a learning curve.
struct TrainingParts {
  bool by_block = true;  // otherwise the trials are not in several blocks, and are cut into equal runs
  std::size_t count = 0;
  std::map<std::size_t, std::size_t> of_row;  // for each training trial
};
TrainingParts training_parts(const Participant& participant);

struct LearningCurve {
  bool by_block = true;
  std::vector<Share> accuracy;  // empty where training has no responses
};
// What a learning curve counts: answers that got the feedback "right", answers that were their item's commonest
// feedback, or right answers to just the items that lie nearer to another category's prototype, or just the others.
enum class Scored { right, best, exceptions, typical };
LearningCurve learning_curve(const Participant& participant, Scored scored = Scored::right);

struct SharesByItem {
  Share old_items;
  Share new_items;
  std::map<double, Share> new_by_typicality;  // without the new items that have no typicality
};
// Correct answers in a categorization test.
SharesByItem categorization_accuracy(const Participant& participant, std::string_view segment);
// Answers of "old" in a recognition test: hits on old items and false alarms on new ones.
SharesByItem called_old(const Participant& participant, std::string_view segment);

// Of signal detection theory, with half a count added to each cell so that perfect scores stay finite (Hautus, 1995).
struct Detection {
  double d_prime = 0;
  double criterion = 0;  // positive for a leaning towards "new"
};
// Nothing without both old and new items.
std::optional<Detection> detection_of(const SharesByItem& called_old);

// Medians in seconds, of single answers in trials that were not interrupted.
struct ResponseTimes {
  std::optional<double> all;
  std::optional<double> right;
  std::optional<double> wrong;
};
// For training, `segment` is not looked at.
ResponseTimes response_times(const Participant& participant, Role role, std::string_view segment);
// For each of the training_parts.
std::vector<std::optional<double>> training_times(const Participant& participant);

// Mean confidence, from 0 to 1, over the trials that asked for it.
struct ConfidenceByOutcome {
  Share right;
  Share wrong;
  Share unmarked;  // for items without a right answer
};
// For training, `segment` is not looked at.
ConfidenceByOutcome confidence_by_outcome(const Participant& participant, Role role, std::string_view segment);

}  // namespace kindred
