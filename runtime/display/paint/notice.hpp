#pragma once

#include <vector>

#include "runtime/display/paint/layout.hpp"

// The experimenter's screens are dark, so that nobody takes them for a part of the study.
namespace kindred {

inline constexpr SDL_Color slate{0x1F, 0x2A, 0x37, SDL_ALPHA_OPAQUE};
inline constexpr SDL_Color chalk{0xF4, 0xF5, 0xF7, SDL_ALPHA_OPAQUE};
inline constexpr SDL_Color faded_chalk{0xB4, 0xBE, 0xCA, SDL_ALPHA_OPAQUE};
inline constexpr double notice_width = 1.16;
inline constexpr double notice_text_size = 0.028;
inline constexpr SDL_Color experimenter_amber{0xFF, 0xC2, 0x47, SDL_ALPHA_OPAQUE};

std::vector<Sprite> paint_notice(Layout& layout, const std::string& title, const std::string& text,
                                 const std::string& keys);

}  // namespace kindred
