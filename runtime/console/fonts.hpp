#pragma once

#include <string>

struct ImFont;

// Fonts for the windows that Dear ImGui draws. They hold the characters that have been asked for, from any script.
namespace kindred {

// Notes the text's characters, and gives it as it must be drawn.
std::string drawable(const std::string& text);
// Whether some have been noted since a font was last added.
bool has_new_characters();
// To the atlas, which owns it.
ImFont* add_font(float size, bool bold);

}  // namespace kindred
