#pragma once

#include "runtime/session/stage.hpp"

// The experimenter's screens. Each throws QuitWanted if the experimenter stops the session there.
namespace kindred {

// Logs the pause, and returns once the experimenter has continued and all is saved.
void pause_session(Stage& stage, PauseRecord::Reason reason);

// Keeps a resumed session from opening with a trial that nobody is ready for.
void await_readiness(Stage& stage, const std::string& id);

// Waits until all is saved, trying once more after a failure. Returns the reason if that fails too.
std::optional<std::string> save_all(const Stage& stage);

}  // namespace kindred
