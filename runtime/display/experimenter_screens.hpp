#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/display/layout.hpp"
#include "runtime/display/participant_window.hpp"

// Dark, so that nobody takes them for a part of the study.
namespace kindred {

class SdlWindow;

inline constexpr SDL_Color experimenter_amber{0xFF, 0xC2, 0x47, SDL_ALPHA_OPAQUE};

std::vector<Sprite> paint_notice(Layout& layout, const std::string& title, const std::string& text,
                                 const std::string& keys);

// These are ParticipantWindow's `confirm`, `choose` and `ask`.
bool run_notice(SdlWindow& window, const std::string& title, const std::string& text);
std::optional<std::size_t> run_choice(SdlWindow& window, const std::string& title, const std::string& text,
                                      const std::vector<std::string>& options);
std::optional<std::vector<std::string>> run_form(SdlWindow& window, const std::string& title,
                                                 std::vector<FormField> fields, const FieldCheck& check);

}  // namespace kindred
