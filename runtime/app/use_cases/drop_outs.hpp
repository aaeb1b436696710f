#pragma once

#include "runtime/app/use_cases/use_cases.hpp"
#include "runtime/design/config/pc_profile.hpp"
#include "runtime/display/window/participant_window.hpp"
#include "runtime/storage/sessions/lab_session.hpp"

// Freeing the places of people who will not come back.
namespace kindred {

// Those of --dropped-out. Every ID is checked before any is acted on.
void record_drop_outs(const RunRequest& options, const SessionRequest& request, const PcProfile& profile,
                      const Observer& observer);

// False if cancelled. It does not name the condition, which the person who is waiting may be about to get.
bool ask_about_places(ParticipantWindow& window, const Study& study, const SessionRequest& request,
                      const PcProfile& profile, const Observer& observer);

}  // namespace kindred
