#include <algorithm>

#include "runtime/console/pages/pages.hpp"
#include "runtime/console/widgets.hpp"
#include "runtime/report/document/wording.hpp"

namespace kindred::console {
namespace {

void draw_section(const SummarySection& section) {
  constexpr int flags = ImGuiTableFlags_BordersInnerH | ImGuiTableFlags_SizingFixedFit | ImGuiTableFlags_NoHostExtendX;
  constexpr std::size_t most_columns = 64;  // of Dear ImGui 1.86
  const auto& [heading, lines, table] = section;
  ui::heading(heading.ends_with(':') ? heading.substr(0, heading.size() - 1) : heading);
  if (!lines.empty()) ui::line(lines);
  const std::size_t columns = table.empty() ? 0 : std::min(table[0].size(), most_columns);
  if (columns == 0 || !ImGui::BeginTable(heading.c_str(), static_cast<int>(columns), flags)) return;
  for (const std::vector<std::string>& row : table) {
    for (const std::string& cell : std::span(row).first(columns)) {
      ImGui::TableNextColumn();
      ui::cell(cell);
    }
  }
  ImGui::EndTable();
}

// The parts of a session along a line, each with a screen of it.
void draw_timeline(const std::shared_ptr<const Preview>& preview, Textures& textures) {
  constexpr float width = 250;
  constexpr float gap = 18;
  for (const Gallery& part : preview->phases) {
    const bool is_last = &part == &preview->phases.back();
    if (&part != preview->phases.data()) ui::same_line_if_room(width + gap);
    ImGui::BeginGroup();
    const ImVec2 from = ImGui::GetCursorScreenPos();
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddLine({from.x, from.y + 10}, {from.x + width + (is_last ? 0 : gap), from.y + 10}, ui::accent, 2);
    canvas.AddCircleFilled({from.x + 6, from.y + 10.5F}, 6, ui::accent);
    ImGui::Dummy({width, 14});
    ui::strong(report::capitalised(part.title));
    textures.draw(preview, *part.pictures.at(part.typical).pixels, width);
    canvas.AddRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), ImGui::GetColorU32(ImGuiCol_Border));
    for (const std::string& line : part.about) &line == part.about.data() ? ui::cell(line) : ui::small_hint(line);
    ImGui::Dummy({width, 8});
    ImGui::EndGroup();
  }
}

}  // namespace

void overview_page(Console& console, Forms& forms, Textures& textures) {
  const ChosenStudy& chosen = console.state().chosen;
  ui::title(chosen.name.empty() ? chosen.file.stem().string() : chosen.name, chosen.file.string());
  if (!chosen.study) {
    ui::banner({"This study cannot be run yet.", chosen.problem}, true);
    const bool has_form = console.state().draft.has_value();
    if (!has_form) ui::hint("Put it right in a text editor and save the file.");
    if (ui::main_button(has_form ? "Put it right" : "Check again", true))
      has_form ? console.go_to(Page::build) : console.open(chosen.file);
    return;
  }
  const std::string condition = condition_choice(*chosen.study, forms);
  if (ui::main_button("Pilot it", !console.is_busy())) console.run_session({.condition = condition, .pilot = true});
  ImGui::SameLine();
  if (ui::button("Check again")) console.open(chosen.file);
  ui::hint("No mistakes found. A pilot takes no ID or place, and stays out of analyses. Ctrl+Shift+Q leaves it.");
  if (!chosen.cautions.empty()) ui::banner(chosen.cautions, true);
  if (!chosen.preview_is_current) return;
  const kindred::Cell& cell = chosen.study->cells.at(chosen.previewed_cell);
  ui::heading(cell.condition.empty() ? "A session" : "A session in " + cell.name());
  draw_timeline(chosen.preview, textures);
  for (const SummarySection& section : chosen.summary) {
    if (!section.table.empty()) draw_section(section);
  }
  ImGui::Spacing();
  if (!ui::begin_fold("details", "Every detail, as text")) return;
  for (const SummarySection& section : chosen.summary) {
    if (section.table.empty()) draw_section(section);
  }
  ui::end_fold();
}

}  // namespace kindred::console
