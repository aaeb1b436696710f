#include "runtime/console/widgets.hpp"

#include <imgui_stdlib.h>

#include <algorithm>
#include <array>

#include "runtime/console/fonts.hpp"
#include "runtime/platform/desktop.hpp"

namespace kindred::console::ui {
namespace {

enum class Face { body, strong, title, small };  // in the atlas's order

void line_in(Face face, const std::string& words) {
  ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[static_cast<int>(face)]);
  line(words);
  ImGui::PopFont();
}

// Puts the label above the next control, and gives that control's ID.
std::string labelled(const char* label, float width) {
  hint(label);
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() - 4);
  ImGui::SetNextItemWidth(std::min(width, ImGui::GetContentRegionAvail().x));
  return std::string("##") + label;
}

std::string labelled_at_left(const std::string& label) {
  ImGui::AlignTextToFramePadding();
  cell(label);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(std::clamp(ImGui::GetContentRegionAvail().x, 80.0F, 220.0F));
  return "##" + label;
}

}  // namespace

void apply_style() {
  ImGuiStyle& style = ImGui::GetStyle();
  style.FramePadding = {12, 6};
  style.ItemSpacing = {10, 8};
  style.FrameRounding = style.PopupRounding = 4;
  style.FrameBorderSize = 1;
  style.DisabledAlpha = 0.45F;
  const auto paint = [&](ImU32 colour, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(colour);
  };
  paint(IM_COL32(0x1C, 0x25, 0x30, 0xFF), {ImGuiCol_Text});
  paint(IM_COL32(0x5A, 0x65, 0x72, 0xFF), {ImGuiCol_TextDisabled});
  paint(IM_COL32(0xD0, 0xD6, 0xDD, 0xFF),
        {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_TableBorderLight, ImGuiCol_TableBorderStrong});
  paint(IM_COL32_WHITE, {ImGuiCol_PopupBg});
  paint(panel, {ImGuiCol_Button, ImGuiCol_TableHeaderBg, ImGuiCol_FrameBgHovered});
  paint(IM_COL32(0xE3, 0xEC, 0xF4, 0xFF), {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered});
  paint(IM_COL32(0xD2, 0xE4, 0xF2, 0xFF), {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive});
  paint(accent, {ImGuiCol_NavHighlight, ImGuiCol_CheckMark, ImGuiCol_PlotHistogram});
}

void add_fonts() {
  for (const auto& [size, bold] : {std::pair(21.0F, false), {22.0F, true}, {34.0F, true}, {18.0F, false}})
    add_font(size, bold);
}

void cell(const std::string& words) { ImGui::TextUnformatted(drawable(words).c_str()); }

void line(const std::string& words) {
  ImGui::PushTextWrapPos(0);
  cell(words);
  ImGui::PopTextWrapPos();
}

void hint(const std::string& words) {
  ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
  line(words);
  ImGui::PopStyleColor();
}

void small_hint(const std::string& words) {
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() - 5);
  ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
  line_in(Face::small, words);
  ImGui::PopStyleColor();
}

void small_print(const std::string& words, ImVec2 corner, float width) {
  const ImFont* const font = ImGui::GetIO().Fonts->Fonts[static_cast<int>(Face::small)];
  ImGui::GetWindowDrawList()->AddText(font, font->FontSize, corner, ImGui::GetColorU32(ImGuiCol_TextDisabled),
                                      drawable(words).c_str(), nullptr, width);
}

void mistake(const std::string& words) {
  ImGui::PushStyleColor(ImGuiCol_Text, danger);
  line(words);
  ImGui::PopStyleColor();
}

void strong(const std::string& words) { line_in(Face::strong, words); }

void title(const std::string& words, const std::string& explanation) {
  line_in(Face::title, words);
  if (!explanation.empty()) hint(explanation);
  ImGui::Spacing();
}

void heading(const std::string& words) {
  ImGui::Spacing();
  line_in(Face::strong, words);
}

void banner(const std::vector<std::string>& lines, bool failure) {
  std::string words;
  for (const std::string& next : lines) words += (words.empty() ? "" : "\n") + drawable(next);
  const ImVec2 from = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  const float height = ImGui::CalcTextSize(words.c_str(), nullptr, false, width - 32).y + 20;
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled(from, {from.x + width, from.y + height},
                       failure ? IM_COL32(0xFD, 0xF0, 0xE6, 0xFF) : IM_COL32(0xE8, 0xF2, 0xF9, 0xFF));
  canvas.AddRectFilled(from, {from.x + 4, from.y + height}, failure ? danger : accent);
  canvas.AddText(nullptr, 0, {from.x + 18, from.y + 10}, ImGui::GetColorU32(ImGuiCol_Text), words.c_str(), nullptr,
                 width - 32);
  ImGui::Dummy({width, height});
}

bool button(const char* label) { return tab_stop(ImGui::Button(label)); }

bool coloured_button(const char* label, ImU32 colour) {
  ImGui::PushStyleColor(ImGuiCol_Button, colour);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, colour & IM_COL32(0xFF, 0xFF, 0xFF, 0xDD));
  ImGui::PushStyleColor(ImGuiCol_ButtonActive, colour);
  ImGui::PushStyleColor(ImGuiCol_Text, IM_COL32_WHITE);
  const bool pressed = button(label);
  ImGui::PopStyleColor(4);
  return pressed;
}

bool main_button(const char* label, bool enabled) {
  ImGui::BeginDisabled(!enabled);
  const bool pressed = coloured_button(label, accent);
  ImGui::EndDisabled();
  if (ImGui::IsItemHovered()) ImGui::SetTooltip("Ctrl+Enter");
  return enabled && (pressed || shortcut(SDL_SCANCODE_RETURN));
}

bool row(const std::string& words, const std::string& detail, bool selected) {
  const ImVec2 from = ImGui::GetCursorScreenPos();
  const std::string left = drawable(words);
  const std::string right = drawable(detail);
  const float room = ImGui::GetContentRegionAvail().x;
  ImGui::PushID((words + detail).c_str());
  const bool pressed = tab_stop(ImGui::Selectable("##row", selected, 0, {0, ImGui::GetFontSize() + 2}));
  ImGui::PopID();
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddText({from.x + 4, from.y + 1}, ImGui::GetColorU32(ImGuiCol_Text), left.c_str());
  const float start =
      std::max(ImGui::CalcTextSize(left.c_str()).x + 20, room - ImGui::CalcTextSize(right.c_str()).x - 4);
  canvas.AddText({from.x + start, from.y + 1}, ImGui::GetColorU32(ImGuiCol_TextDisabled), right.c_str());
  return pressed;
}

bool field(const char* label, std::string& value, float width) {
  drawable(value);
  return tab_stop(ImGui::InputText(labelled(label, width).c_str(), &value, ImGuiInputTextFlags_EnterReturnsTrue));
}

bool folder_field(const char* label, std::string& value, float width) {
  if (!has_file_dialog()) return field(label, value, width);
  constexpr float room_for_button = 110;
  const bool entered = field(label, value, std::min(width, ImGui::GetContentRegionAvail().x - room_for_button));
  ImGui::SameLine();
  const auto chosen = button("Choose\u2026") ? choose_in_dialog(PathKind::folder, value) : std::nullopt;
  if (chosen) value = chosen->string();
  return entered || chosen;
}

bool combo(const std::string& id, std::size_t& chosen, const std::vector<std::string>& options) {
  if (chosen >= options.size()) chosen = 0;
  const std::size_t before = chosen;
  if (!ImGui::BeginCombo(id.c_str(), drawable(options.at(chosen)).c_str(), ImGuiComboFlags_HeightLarge))
    return tab_stop(false);
  for (std::size_t i = 0; i < options.size(); ++i) {
    if (row(options[i], "", i == before)) chosen = i;
    if (i == before) ImGui::SetItemDefaultFocus();
  }
  ImGui::EndCombo();
  return chosen != before;
}

bool choice(const char* label, std::size_t& chosen, const std::vector<std::string>& options, float width) {
  return combo(labelled(label, width), chosen, options);
}

bool inline_field(const std::string& label, std::string& value) {
  drawable(value);
  return tab_stop(ImGui::InputText(labelled_at_left(label).c_str(), &value, ImGuiInputTextFlags_EnterReturnsTrue));
}

bool inline_choice(const std::string& label, std::size_t& chosen, const std::vector<std::string>& options) {
  return combo(labelled_at_left(label), chosen, options);
}

bool tick(const std::string& label, bool& ticked) {
  ImGui::PushID(label.c_str());
  ImGui::BeginGroup();
  bool changed = tab_stop(ImGui::Checkbox("##tick", &ticked));
  ImGui::SameLine(0, 6);
  cell(label);  // as it is, with any ##
  if (ImGui::IsItemClicked()) std::tie(ticked, changed) = std::pair(!ticked, true);
  ImGui::EndGroup();
  ImGui::PopID();
  return changed;
}

std::optional<std::size_t> tick_list(const std::vector<std::string>& options, const std::vector<bool>& ticked,
                                     const char* none) {
  std::string shown;
  for (std::size_t i = 0; i < options.size(); ++i) {
    if (ticked[i]) shown += (shown.empty() ? "" : " + ") + options[i];
  }
  ImGui::SetNextItemWidth(230);
  ImGui::PushStyleColor(ImGuiCol_FrameBg, ImGui::GetStyleColorVec4(shown.empty() ? ImGuiCol_FrameBg : ImGuiCol_Header));
  const bool open = ImGui::BeginCombo("##ticks", shown.empty() ? none : shown.c_str(), ImGuiComboFlags_HeightLargest);
  ImGui::PopStyleColor();
  std::optional<std::size_t> clicked;
  if (!open) {
    tab_stop(false);
    return clicked;
  }
  for (std::size_t i = 0; i < options.size(); ++i) {
    ImGui::PushID(static_cast<int>(i));
    if (ImGui::Selectable(options[i].c_str(), ticked[i])) clicked = i;
    ImGui::PopID();
  }
  ImGui::EndCombo();
  return clicked;
}

void named_cells(const std::string& name, const std::string& cells) {
  ImGui::AlignTextToFramePadding();
  ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[static_cast<int>(Face::strong)]);
  cell(name);
  ImGui::PopFont();
  ImGui::SameLine();
  std::string one_line = cells;
  std::ranges::replace(one_line, '\n', ' ');
  ImGui::TextDisabled("%s", drawable(one_line).c_str());
}

void same_line_if_room(float width) {
  if (ImGui::GetItemRectMax().x + width < ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x)
    ImGui::SameLine(0, 18);
}

bool begin_fold(const std::string& id, const std::string& title, bool starts_open) {
  ImGui::SetNextItemOpen(starts_open, ImGuiCond_Once);
  return tab_stop(ImGui::TreeNodeEx(id.c_str(), ImGuiTreeNodeFlags_SpanAvailWidth, "%s", drawable(title).c_str()));
}

void end_fold() { ImGui::TreePop(); }

}  // namespace kindred::console::ui
