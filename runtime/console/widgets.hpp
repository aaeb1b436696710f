#pragma once

#include <imgui.h>

#include <optional>
#include <string>
#include <vector>

#include "runtime/console/keys.hpp"

// The console's look, and the controls that its pages share. Every string is shown as it is.
namespace kindred::console::ui {

inline constexpr ImU32 accent = IM_COL32(0x00, 0x66, 0xA1, 0xFF);
inline constexpr ImU32 danger = IM_COL32(0xB0, 0x3A, 0x00, 0xFF);
inline constexpr ImU32 panel = IM_COL32(0xF2, 0xF4, 0xF7, 0xFF);

void apply_style();
// Adds the console's fonts to an empty atlas.
void add_fonts();

void title(const std::string& words, const std::string& explanation = {});
void heading(const std::string& words);
void line(const std::string& words);
void cell(const std::string& words);  // not wrapped
void strong(const std::string& words);
void hint(const std::string& words);
void small_hint(const std::string& words);                               // about the control above it
void small_print(const std::string& words, ImVec2 corner, float width);  // takes no room
void mistake(const std::string& words);
void banner(const std::vector<std::string>& lines, bool failure);

bool button(const char* label);
bool coloured_button(const char* label, ImU32 colour);
// A page's main action, which Ctrl+Enter also takes.
bool main_button(const char* label, bool enabled);
// A row of a list.
bool row(const std::string& words, const std::string& detail, bool selected = false);
// True on Enter.
bool field(const char* label, std::string& value, float width = 460);
// A field with a button that opens the system's dialog, if it has one. True on Enter, or after a choice there.
bool folder_field(const char* label, std::string& value, float width);
bool combo(const std::string& id, std::size_t& chosen, const std::vector<std::string>& options);
bool choice(const char* label, std::size_t& chosen, const std::vector<std::string>& options, float width = 320);
// The same two, with the label to the left.
bool inline_field(const std::string& label, std::string& value);
bool inline_choice(const std::string& label, std::size_t& chosen, const std::vector<std::string>& options);
// True when it is changed.
bool tick(const std::string& label, bool& ticked);
// A list of which several options can be ticked. Gives the one that was clicked.
std::optional<std::size_t> tick_list(const std::vector<std::string>& options, const std::vector<bool>& ticked,
                                     const char* none);
// On one line, however long.
void named_cells(const std::string& name, const std::string& cells);
// Puts the next control beside the last, if this much width is left there.
void same_line_if_room(float width);
// A line that opens to show more. If it is open, draw that, and then end it.
bool begin_fold(const std::string& id, const std::string& title, bool starts_open = false);
void end_fold();

}  // namespace kindred::console::ui
