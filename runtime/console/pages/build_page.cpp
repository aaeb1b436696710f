#include "runtime/common/files.hpp"
#include "runtime/console/pages/pages.hpp"
#include "runtime/console/widgets.hpp"

namespace kindred::console {
namespace {

const Schema& study_schema() {
  static const Json whole = Json::read(resource_folder() / "configs" / schema_file_name);
  static const Schema schema(whole);
  return schema;
}

void offer_a_copy(Console& console, Forms& forms) {
  const ChosenStudy& chosen = console.state().chosen;
  if (!chosen.problem.empty()) {
    ui::banner({"This file cannot be shown as a form. Put it right in a text editor first.", chosen.problem}, true);
    return;
  }
  ui::line("A study that comes with Kindred stays as it is. Make your own copy to change.");
  const bool entered = ui::field("Its name", forms.new_name, 320);
  if (ui::main_button("Create", !console.is_busy()) || entered) console.create_study(chosen.file, forms.new_name);
  ui::hint("It is saved in " + console.state().browsed.path.string());
}

bool history_button(const char* label, bool possible, SDL_Keycode key) {
  ImGui::BeginDisabled(!possible);
  const bool pressed = ui::button(label);
  ImGui::EndDisabled();
  // A field that is being typed in has an undo of its own.
  return pressed || (ui::shortcut(SDL_GetScancodeFromKey(key)) && !ImGui::GetIO().WantTextInput);
}

}  // namespace

void build_page(Console& console, Forms& forms, Textures& textures) {
  const ChosenStudy& chosen = console.state().chosen;
  const std::optional<StudyDraft>& draft = console.state().draft;
  ui::title("Build the study");
  if (!draft) return offer_a_copy(console, forms);
  if (history_button("Undo", draft->can_undo(), SDLK_z)) console.undo();
  ImGui::SameLine();
  if (history_button("Redo", draft->can_redo(), SDLK_y)) console.redo();
  ImGui::SameLine();
  ui::hint(draft->is_saved() ? "Every change is saved in " + chosen.file.filename().string() : "Saving\u2026");

  ImGui::BeginChild("form", {ImGui::GetContentRegionAvail().x * 0.62F, 0}, false,
                    ImGuiWindowFlags_NavFlattened | ImGuiWindowFlags_AlwaysVerticalScrollbar);
  const Mistake mistake = mistake_in(draft->json(), chosen.problem);
  forms.form.reloads = draft->reloads();
  const std::optional<FormEdit> edit = schema_form(draft->json(), study_schema(), mistake, forms.form);
  ImGui::EndChild();
  ImGui::SameLine(0, 20);
  ImGui::BeginChild("preview", {0, 0}, false, ImGuiWindowFlags_NavFlattened);
  ui::banner({chosen.study ? "No mistakes found." : mistake.brief}, !chosen.study);
  if (!chosen.cautions.empty()) ui::banner(chosen.cautions, true);
  if (chosen.is_under_way)
    ui::banner({"People have taken this study. A change that they would meet makes a new version of it."}, true);
  preview_pane(console, forms, textures);
  ImGui::EndChild();
  if (edit) console.edit(edit->change, edit->typed_into);
}

}  // namespace kindred::console
