#pragma once

#include <map>
#include <memory>
#include <string>
#include <tuple>

#include "runtime/data/trials.hpp"
#include "runtime/storage/journal/journal_format.hpp"

namespace kindred {

// Turns journals into participants, who share one record of the stimuli where they saw the same.
class SessionParticipants {
 public:
  explicit SessionParticipants(TrialColumns columns) : columns_(columns) {}

  // Before any amendment.
  Participant of(const JournalContents& journal, std::size_t task_index);

 private:
  std::shared_ptr<const StimuliSeen> stimuli_seen(const SessionHeader& header, std::size_t set);

  TrialColumns columns_;
  std::map<std::tuple<std::string, std::string, std::map<std::string, std::string>>, std::shared_ptr<const StimuliSeen>>
      stimuli_;
};

}  // namespace kindred
