#include "runtime/console/builder/form_widgets.hpp"

#include <imgui_stdlib.h>

#include <algorithm>

#include "runtime/console/fonts.hpp"

namespace kindred::console::ui {
namespace {

constexpr float label_width = 150;
constexpr float menu_width = 44;

bool begin_menu(const char* id, bool pressed, float width) {
  if (pressed) ImGui::OpenPopup(id);
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowSizeConstraints({std::min(width, screen.x - 40), 0}, {screen.x - 40, screen.y * 0.7F});
  return ImGui::BeginPopup(id);
}

}  // namespace

void form_label(const std::string& label) {
  ImGui::AlignTextToFramePadding();
  cell(label);
  const bool is_number = label.ends_with(". ");
  ImGui::SameLine(0, std::max(10.0F, (is_number ? 0 : label_width) - ImGui::GetItemRectSize().x));
  ImGui::SetNextItemWidth(std::max(60.0F, ImGui::GetContentRegionAvail().x - menu_width));
}

bool form_text(std::string& value, const std::string& placeholder, bool several_lines) {
  drawable(value);
  // Dear ImGui would spoil a character beyond U+FFFF, such as an emoji.
  const bool is_safe = std::ranges::all_of(value, [](unsigned char byte) { return byte < 0xF0; });
  const int flags = is_safe ? 0 : ImGuiInputTextFlags_ReadOnly;
  if (!several_lines) return tab_stop(ImGui::InputTextWithHint("##value", placeholder.c_str(), &value, flags));
  const auto lines = static_cast<float>(std::min<std::ptrdiff_t>(std::ranges::count(value, '\n') + 1, 12));
  return tab_stop(ImGui::InputTextMultiline(
      "##value", &value,
      {ImGui::CalcItemWidth(), lines * ImGui::GetFontSize() + 2 * ImGui::GetStyle().FramePadding.y + 1}, flags));
}

bool form_choice(std::size_t& chosen, const std::vector<std::string>& options) {
  return combo("##value", chosen, options);
}

bool begin_form_fold(const std::string& label, const std::string& contents, bool has_mistake) {
  ImGui::AlignTextToFramePadding();
  ImGui::PushStyleColor(ImGuiCol_Text, has_mistake ? danger : accent);
  const bool open = tab_stop(ImGui::TreeNodeEx(
      "fold", ImGuiTreeNodeFlags_FramePadding | ImGuiTreeNodeFlags_NoTreePushOnOpen, "%s", drawable(label).c_str()));
  ImGui::PopStyleColor();
  if (open) return true;
  ImGui::SameLine();
  const ImVec2 from = ImGui::GetCursorScreenPos();
  const float room = std::max(0.0F, ImGui::GetContentRegionAvail().x - menu_width);
  const ImVec4 clip{from.x, from.y, from.x + room, from.y + ImGui::GetFrameHeight()};
  ImGui::GetWindowDrawList()->AddText(nullptr, 0, {from.x, from.y + ImGui::GetStyle().FramePadding.y},
                                      ImGui::GetColorU32(ImGuiCol_TextDisabled), drawable(contents).c_str(), nullptr, 0,
                                      &clip);
  ImGui::Dummy({0, 0});
  return false;
}

bool begin_line_menu() {
  ImGui::SameLine(ImGui::GetContentRegionMax().x - menu_width + 6);
  return begin_menu("menu", button("\u2026"), 280);
}

bool begin_button_menu(const char* label) { return begin_menu(label, button(label), 900); }

}  // namespace kindred::console::ui
