#include <SDL_opengl.h>
#include <imgui.h>

#include <algorithm>
#include <bit>

#include "runtime/console/pages/pages.hpp"
#include "runtime/console/widgets.hpp"
#include "runtime/report/document/wording.hpp"

namespace kindred::console {
namespace {

void draw_gallery(const Gallery& gallery, PreviewTextures& textures) {
  ui::heading(report::capitalised(gallery.title));
  const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
  for (const PreviewPicture& picture : gallery.pictures) {
    const ImVec2 size(static_cast<float>(picture.pixels->w) / 2, static_cast<float>(picture.pixels->h) / 2);
    const std::size_t column =
        (&picture - gallery.pictures.data()) % gallery.row_length.value_or(gallery.pictures.size());
    if (column > 0 && ImGui::GetItemRectMax().x + size.x + 12 < right) ImGui::SameLine();
    ImGui::BeginGroup();
    ImGui::Image(textures.of(*picture.pixels), size);
    ImGui::TextDisabled("%s", picture.caption.c_str());
    ImGui::EndGroup();
  }
}

}  // namespace

void PreviewTextures::hold(const std::shared_ptr<const Preview>& preview) {
  if (preview == preview_) return;
  for (const auto& [picture, name] : names_) glDeleteTextures(1, &name);
  names_.clear();
  preview_ = preview;
}

void* PreviewTextures::of(const SDL_Surface& picture) {
  unsigned& name = names_[&picture];
  if (name == 0) {
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, picture.w, picture.h, 0, GL_RGBA, GL_UNSIGNED_BYTE, picture.pixels);
  }
  return std::bit_cast<void*>(std::uintptr_t{name});
}

void preview_page(Console& console, Forms& forms, PreviewTextures& textures) {
  const ChosenStudy& chosen = console.state().chosen;
  ui::title("Preview", "What one possible participant would see.");
  if (chosen.study->cells.size() > 1) {
    std::vector<std::string> names(chosen.study->cells.size());
    std::ranges::transform(chosen.study->cells, names.begin(), &kindred::Cell::name);
    if (std::size_t cell = chosen.previewed_cell; ui::choice("Condition", cell, names)) console.preview(cell);
    ImGui::SameLine(0, 24);
  }
  if (ui::tab_stop(ImGui::RadioButton("Stimuli", !forms.preview_phases))) forms.preview_phases = false;
  ImGui::SameLine();
  if (ui::tab_stop(ImGui::RadioButton("Phases", forms.preview_phases))) forms.preview_phases = true;
  if (ui::shortcut(SDL_SCANCODE_RETURN)) forms.preview_phases = !forms.preview_phases;
  textures.hold(chosen.preview);
  if (!chosen.preview) {
    if (console.task() == nullptr && ui::button("Draw the preview")) console.preview(0);
    return;
  }
  for (const Gallery& gallery : forms.preview_phases ? chosen.preview->phases : chosen.preview->stimuli) {
    draw_gallery(gallery, textures);
  }
}

}  // namespace kindred::console
