#include <algorithm>

#include "runtime/console/pages/pages.hpp"
#include "runtime/console/widgets.hpp"
#include "runtime/report/document/wording.hpp"

namespace kindred::console {
namespace {

void draw_gallery(const std::shared_ptr<const Preview>& preview, const Gallery& gallery, Textures& textures) {
  ui::heading(report::capitalised(gallery.title));
  const float room = ImGui::GetContentRegionAvail().x;
  for (const PreviewPicture& picture : gallery.pictures) {
    const float width = std::min(static_cast<float>(picture.pixels->w) / 2, room);
    const std::size_t column =
        (&picture - gallery.pictures.data()) % gallery.row_length.value_or(gallery.pictures.size());
    if (column > 0) ui::same_line_if_room(width + 20);
    ImGui::BeginGroup();
    textures.draw(preview, *picture.pixels, width);
    ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
    ui::cell(picture.caption);
    ImGui::PopStyleColor();
    ImGui::EndGroup();
  }
}

}  // namespace

void preview_pane(Console& console, Forms& forms, Textures& textures) {
  const ChosenStudy& chosen = console.state().chosen;
  if (ui::tab_stop(ImGui::RadioButton("Stimuli", !forms.preview_phases))) forms.preview_phases = false;
  ImGui::SameLine();
  if (ui::tab_stop(ImGui::RadioButton("Phases", forms.preview_phases))) forms.preview_phases = true;
  if (chosen.study && chosen.study->cells.size() > 1) {
    std::vector<std::string> names(chosen.study->cells.size());
    std::ranges::transform(chosen.study->cells, names.begin(), &kindred::Cell::name);
    ui::same_line_if_room(260);
    if (std::size_t cell = chosen.previewed_cell; ui::inline_choice("Condition", cell, names)) console.preview(cell);
  }
  if (!chosen.preview) {
    if (chosen.study && console.task() == nullptr && ui::button("Draw the preview")) console.preview(0);
    return;
  }
  for (const Gallery& gallery : forms.preview_phases ? chosen.preview->phases : chosen.preview->stimuli)
    draw_gallery(chosen.preview, gallery, textures);
}

void preview_page(Console& console, Forms& forms, Textures& textures) {
  ui::title("Preview", "What one possible participant would see.");
  if (ui::shortcut(SDL_SCANCODE_RETURN)) forms.preview_phases = !forms.preview_phases;
  preview_pane(console, forms, textures);
}

}  // namespace kindred::console
