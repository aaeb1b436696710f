#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/core/progress.hpp"
#include "runtime/display/paint/notice.hpp"
#include "runtime/display/window/participant_window.hpp"

namespace kindred {

class SdlWindow;

// These are ParticipantWindow's `confirm`, `inform`, `choose` and `ask`.
bool run_notice(SdlWindow& window, const std::string& title, const std::string& text);
bool run_passing_notice(SdlWindow& window, const std::string& title, const std::string& text);
std::optional<std::size_t> run_choice(SdlWindow& window, const std::string& title, const std::string& text,
                                      const std::vector<std::string>& options);
std::optional<std::vector<std::string>> run_form(SdlWindow& window, const std::string& title,
                                                 const std::vector<FormField>& fields, const FieldCheck& check);

// Shows how far work has come, unless it is soon done. Cancelling throws SetUpCancelled.
Progress progress_screen(SdlWindow& window, std::string title);

}  // namespace kindred
