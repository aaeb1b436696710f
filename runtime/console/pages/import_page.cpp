#include <fmt/format.h>

#include "runtime/common/text.hpp"
#include "runtime/console/pages/meanings.hpp"
#include "runtime/console/pages/pages.hpp"
#include "runtime/console/widgets.hpp"
#include "runtime/platform/desktop.hpp"

namespace kindred::console {
namespace {

void file_list(Console& console, const ImportState& import) {
  ImGui::BeginChild("files", {0, import.survey ? 170.0F : 340.0F}, true, ImGuiWindowFlags_NavFlattened);
  if (import.folder.has_relative_path() && ui::row("..", "up")) console.open_for_import(import.folder.parent_path());
  for (const std::filesystem::path& folder : import.folders) {
    if (ui::row(folder.filename().string(), "folder")) console.open_for_import(folder);
  }
  for (const std::filesystem::path& file : import.offered) {
    bool ticked = std::ranges::count(import.request.files, file) > 0;
    if (!ui::tick(file.filename().string(), ticked)) continue;
    SurveyRequest request = import.request;
    std::erase(request.files, file);
    if (ticked) request.files.push_back(file);
    import.request.files.empty() ? console.open_for_import(file) : console.survey(request);
  }
  ImGui::EndChild();
}

void choose_files(Console& console, const ImportState& import, ImportForms& forms) {
  ui::heading("1. The files");
  if (ui::shortcut(SDL_SCANCODE_O)) ImGui::SetKeyboardFocusHere();
  if (ui::folder_field("Type a folder or one of the files, then Enter (Ctrl+O)", forms.path, 2000))
    console.open_for_import(forms.path);
  ui::hint(fmt::format("{}: {}", import.folder.string(),
                       import.request.files.empty() ? "tick a file, and those like it are ticked too"
                                                    : counted(import.request.files.size(), "file") + " ticked"));
  file_list(console, import);
  if (!import.survey) return;
  SurveyRequest request = import.request;
  const std::vector<std::string>& sheets = import.survey->sheets;
  if (std::size_t sheet = std::ranges::find(sheets, import.survey->sheet) - sheets.begin();
      !sheets.empty() && ui::choice("Sheet", sheet, sheets)) {
    request.sheet = sheets[sheet];
    console.survey(request);
  }
  if (bool named = import.survey->has_header; ui::tick("The first row names the columns", named)) {
    request.has_header = named;
    console.survey(request);
  }
  // The folder's other files are the likeliest.
  std::vector<std::filesystem::path> others{"", import.choices.item_table};
  std::ranges::copy_if(import.offered, std::back_inserter(others), [&](const std::filesystem::path& file) {
    return std::ranges::count(import.request.files, file) == 0 && file != import.choices.item_table;
  });
  if (import.choices.item_table.empty()) others.erase(others.begin());
  std::vector<std::string> names(others.size());
  std::ranges::transform(others, names.begin(),
                         [](const auto& file) { return file.empty() ? "None" : file.filename().string(); });
  if (std::size_t table = import.choices.item_table.empty() ? 0 : 1;
      ui::choice("A table of the items' features", table, names))
    console.use_item_table(others[table]);
  if (ui::field("Or type its path, then Enter", forms.item_table, 2000)) console.use_item_table(forms.item_table);
}

void choose_meanings(Console& console, const ImportState& import, ImportForms& forms) {
  ui::heading("2. What the columns mean");
  if (import.saved_map.empty()) {
    ui::hint("The first choices are guesses, from the columns' names and values. Check each one.");
  } else {
    ui::hint(fmt::format("{} the map saved for these columns: {}",
                         import.edited_map ? "No choices are shown, for they cannot say all that is in" : "From",
                         import.saved_map.string()));
    if (ui::button("Guess afresh")) console.survey(import.request, true);
  }
  if (import.edited_map) return;
  MapChoices choices = import.choices;
  meanings_form(choices, *import.survey, import.items.get(), forms.range);
  if (choices != import.choices) console.choose_meanings(std::move(choices));
}

void confirm(Console& console, const ImportState& import, ImportForms& forms) {
  ui::heading("3. What Kindred understood");
  if (!import.problem.empty()) ui::banner({import.problem}, true);
  if (!import.summary.empty()) ui::banner({trimmed(import.summary)}, false);
  for (const std::string& notice : import.notices) ui::hint(notice);
  if (import.summary.empty()) return;
  if (std::exchange(forms.out_for, import.folder) != import.folder) {
    forms.out = (console.results_folder(import.folder.filename().string()) / "analysis").string();
    forms.settings = {};
    if (!import.has_tests) forms.settings.changes["segments"] = "4";  // or there would be nothing to fit
  }
  ui::heading("4. Analyse");
  settings_form(forms.settings, {});
  ui::folder_field("Save in this folder", forms.out, 620);
  if (ui::main_button("This is right: analyse", import.is_ready() && console.task() == nullptr))
    console.analyse_import(forms.out, forms.settings.changes);
}

}  // namespace

void import_page(Console& console, ImportForms& forms) {
  const ImportState import = console.state().imported;  // a copy, since an action may change it at once
  ui::title("Import another program's data", "The files stay as they are. Nothing is analysed until you confirm it.");
  if (!import.survey) return choose_files(console, import, forms);
  const float width = ImGui::GetContentRegionAvail().x;
  ImGui::BeginChild("choices", {width * 0.62F, 0}, false, ImGuiWindowFlags_NavFlattened);
  choose_files(console, import, forms);
  choose_meanings(console, import, forms);
  ImGui::EndChild();
  ImGui::SameLine(0, 20);
  ImGui::BeginChild("outcome", {0, 0}, false, ImGuiWindowFlags_NavFlattened);
  confirm(console, import, forms);
  ImGui::EndChild();
}

}  // namespace kindred::console
