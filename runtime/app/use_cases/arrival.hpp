#pragma once

#include <string>

#include "runtime/app/use_cases/observer.hpp"
#include "runtime/display/window/participant_window.hpp"
#include "runtime/storage/sessions/other_pcs.hpp"

// What is asked in the window before a sitting may begin. Each is false if it may not.
namespace kindred {

// Asks the experimenter, unless `text` is empty.
bool confirmed(ParticipantWindow& window, const std::string& title, const std::string& text, const Observer& observer);

// For a study that wants one, on a PC that has none.
bool button_box_accepted(ParticipantWindow& window, const Observer& observer);
bool silence_accepted(ParticipantWindow& window, const Observer& observer);
// It needs no answer, since a study of choices alone can run on such a PC day after day.
bool timing_accepted(ParticipantWindow& window, const Observer& observer);
// The form appears if a required field is missing or, unless --intake was used, if there is any field. A pilot skips
// it.
bool complete_intake(ParticipantWindow& window, const Study& study, SessionRequest& request);

// Where the backups cannot tell whether someone has been to another PC. `failures` are those of the last backup.
bool first_visit_accepted(ParticipantWindow& window, const Study& study, const SessionRequest& request,
                          std::vector<std::string> failures, const Observer& observer);
// Where the journal is another PC's, may not be whole, or is due at another time.
bool return_accepted(ParticipantWindow& window, const JournalContents& journal, const SessionRequest& request,
                     const Arrival& arrival, const Observer& observer);
// Asks the participant, if the study does. A refusal is counted.
bool consent_given(ParticipantWindow& window, const Study& study, SessionRequest& request, const BackupFolders& backups,
                   const Observer& observer);

}  // namespace kindred
