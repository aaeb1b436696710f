#pragma once

#include "runtime/console/widgets.hpp"

// The controls of the study's form: a label, a field beside it, and a menu at the end of the line.
namespace kindred::console::ui {

void form_label(const std::string& label);
// True whenever it is changed.
bool form_text(std::string& value, const std::string& placeholder, bool several_lines);
bool form_choice(std::size_t& chosen, const std::vector<std::string>& options);
bool begin_form_fold(const std::string& label, const std::string& contents, bool has_mistake);

// If either is open, draw its rows and then call ImGui::EndPopup.
bool begin_line_menu();
bool begin_button_menu(const char* label);

}  // namespace kindred::console::ui
