#include <algorithm>

#include "runtime/console/pages/pages.hpp"
#include "runtime/console/widgets.hpp"
#include "runtime/platform/desktop.hpp"

namespace kindred::console {
namespace {

void folder_browser(Console& console, Forms& forms) {
  const FolderListing& listing = console.state().browsed;
  ui::heading("On this computer");
  if (has_file_dialog() && ui::button("Open a study\u2026")) {
    if (const auto file = choose_in_dialog(PathKind::study, listing.path)) console.open(*file);
  }
  if (ui::shortcut(SDL_SCANCODE_O)) ImGui::SetKeyboardFocusHere();
  if (ui::field("Type a file or folder, then Enter (Ctrl+O)", forms.path, 2000)) console.open(forms.path);
  ui::hint(listing.path.string());
  ImGui::BeginChild("folder", {0, 170}, true, ImGuiWindowFlags_NavFlattened);
  if (listing.path.has_relative_path() && ui::row("..", "up")) console.open(listing.path.parent_path());
  for (const std::filesystem::path& file : listing.studies) {
    if (ui::row(file.filename().string(), "")) console.open(file);
  }
  for (const std::filesystem::path& folder : listing.folders) {
    if (ui::row(folder.filename().string(), "folder")) console.open(folder);
  }
  ImGui::EndChild();
  ui::heading("Data");
  if (ui::folder_field("Where sessions are kept (Enter changes it)", forms.data, 2000))
    console.use_data_folder(forms.data);
  if (has_file_dialog() && ui::button("Show this folder")) console.show_data_folder();
}

// True if it is clicked.
bool study_card(const std::filesystem::path& file, const std::shared_ptr<const StudyCard>& card, bool selected,
                float width, Textures& textures) {
  constexpr float height = 190;
  constexpr float item_width = 72;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::PushID(file.stem().string().c_str());
  ImGui::BeginGroup();
  const bool pressed = ui::tab_stop(ImGui::Selectable("##card", selected, 0, {width, height}));
  ImGui::GetWindowDrawList()->AddRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                      ImGui::GetColorU32(ImGuiCol_Border));
  ImGui::PushClipRect(corner, {corner.x + width, corner.y + height}, true);
  for (std::size_t i = 0; card && i < card->items.size(); ++i) {
    ImGui::SetCursorScreenPos({corner.x + 6 + (item_width + 4) * static_cast<float>(i), corner.y + 4});
    textures.draw(card, *card->items[i], item_width);
  }
  ImGui::SetCursorScreenPos({corner.x + 6, corner.y + item_width + 8});
  ui::strong(file.stem().string());
  if (card) ui::small_print(card->sentence, {corner.x + 6, corner.y + item_width + 32}, width - 12);
  ImGui::PopClipRect();
  ImGui::EndGroup();
  ImGui::PopID();
  return pressed;
}

void study_gallery(const Console& console, Forms& forms, Textures& textures) {
  constexpr float least_width = 250;
  const ConsoleState& state = console.state();
  ImGui::BeginChild("gallery", {0, 0}, false, ImGuiWindowFlags_NavFlattened);
  const float room = ImGui::GetContentRegionAvail().x;
  const auto across = static_cast<std::size_t>(std::max(1.0F, room / (least_width + 14)));
  ImGui::Indent(6);
  ImGui::Spacing();
  for (std::size_t i = 0; i < state.shipped.studies.size(); ++i) {
    const std::filesystem::path& file = state.shipped.studies[i];
    i % across > 0 ? ImGui::SameLine(0, 16) : ImGui::Dummy({0, 0});
    if (study_card(file, i < state.gallery.size() ? state.gallery[i] : nullptr, file == forms.new_from,
                   room / static_cast<float>(across) - 16, textures))
      forms.new_from = file;
  }
  ImGui::EndChild();
}

void new_study_form(Console& console, Forms& forms, Textures& textures) {
  const std::vector<std::filesystem::path>& shipped = console.state().shipped.studies;
  if (shipped.empty()) return;
  if (forms.new_from.empty()) forms.new_from = console.state().shipped.path / "demo.json";
  ui::heading("Start a new study from " + forms.new_from.stem().string());
  const bool entered = ui::inline_field("Its name", forms.new_name);
  ImGui::SameLine();
  if (ui::main_button("Create", true) || entered) console.create_study(forms.new_from, forms.new_name);
  ui::same_line_if_room(130);
  if (ui::button("Just look")) console.open(forms.new_from);
  ui::small_hint("It is saved in " + console.state().browsed.path.string());
  study_gallery(console, forms, textures);
}

}  // namespace

void studies_page(Console& console, Forms& forms, Textures& textures) {
  ui::title("Choose a study");
  ImGui::BeginChild("new", {ImGui::GetContentRegionAvail().x * 0.62F, 0}, false, ImGuiWindowFlags_NavFlattened);
  new_study_form(console, forms, textures);
  ImGui::EndChild();
  ImGui::SameLine(0, 24);
  ImGui::BeginChild("own", {0, 0}, false, ImGuiWindowFlags_NavFlattened);
  const std::vector<std::filesystem::path>& recent = console.state().preferences.recent;
  if (!recent.empty()) ui::heading("Recent");
  for (const std::filesystem::path& file : recent) {
    if (ui::row(file.stem().string(), file.parent_path().string())) console.open(file);
  }
  folder_browser(console, forms);
  ImGui::EndChild();
}

}  // namespace kindred::console
