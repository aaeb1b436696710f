#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <variant>
#include <vector>

// What happens in a session. Each `step` is an index into the schedule's steps.
namespace kindred {

// A moment on the session's clock, or a span of it.
using Seconds = double;

struct KeyPress {
  std::string key;  // named as in a schedule
  Seconds time = 0;
  bool operator==(const KeyPress&) const = default;
};

// Instructions or a break, once the participant has gone on.
struct TextRecord {
  std::size_t step = 0;
  Seconds onset = 0;
  Seconds continued = 0;
  bool operator==(const TextRecord&) const = default;
};

// Onsets and offsets are the times of flips.
struct TrialRecord {
  std::size_t step = 0;
  Seconds onset = 0;
  std::optional<Seconds> prompt_onset;
  std::optional<Seconds> stimulus_offset;
  std::optional<Seconds> feedback_onset;
  std::optional<Seconds> fixation_onset;
  std::optional<KeyPress> answer;
  std::string response;  // empty for a missed trial
  bool operator==(const TrialRecord&) const = default;
};

// A response key that was not scored. It is late if it is the first after a missed trial's window; any other is early.
struct UnscoredKey {
  std::size_t step = 0;
  KeyPress press;
  bool late = false;
  bool operator==(const UnscoredKey&) const = default;
};

// The experimenter ended the session before its last step.
struct StopRecord {
  Seconds time = 0;
  bool operator==(const StopRecord&) const = default;
};

using Record = std::variant<TextRecord, TrialRecord, UnscoredKey, StopRecord>;

// The fold of a session's records. A running session and a journal read back both arrive at it through `apply` alone.
struct SessionState {
  std::size_t next_step = 0;
  std::vector<TrialRecord> trials;
  std::vector<UnscoredKey> unscored_keys;

  void apply(const Record& record) {
    if (const auto* text = std::get_if<TextRecord>(&record)) next_step = text->step + 1;
    if (const auto* key = std::get_if<UnscoredKey>(&record)) unscored_keys.push_back(*key);
    if (const auto* trial = std::get_if<TrialRecord>(&record)) {
      trials.push_back(*trial);
      next_step = trial->step + 1;
    }
  }
  bool operator==(const SessionState&) const = default;
};

}  // namespace kindred
