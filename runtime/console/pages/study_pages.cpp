#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "runtime/common/text.hpp"
#include "runtime/console/pages/pages.hpp"
#include "runtime/console/widgets.hpp"
#include "runtime/platform/desktop.hpp"

namespace kindred::console {
namespace {

void study_rows(Console& console, const char* title, const std::vector<std::filesystem::path>& files,
                bool with_folder) {
  if (files.empty()) return;
  ui::heading(title);
  ImGui::PushID(title);
  for (const std::filesystem::path& file : files) {
    if (ui::row(file.stem().string(), with_folder ? file.parent_path().string() : "")) console.open(file);
  }
  ImGui::PopID();
}

void folder_browser(Console& console, Forms& forms) {
  const FolderListing& listing = console.state().browsed;
  ui::heading("On this computer");
  if (has_file_dialog() && ui::button("Open a study\u2026")) {
    if (const auto file = choose_in_dialog(PathKind::study, listing.path)) console.open(*file);
  }
  if (ui::shortcut(SDL_SCANCODE_O)) ImGui::SetKeyboardFocusHere();
  if (ui::field("Type a file or folder, then Enter (Ctrl+O)", forms.path, 2000)) console.open(forms.path);
  ui::hint(listing.path.string());
  ImGui::BeginChild("folder", {0, 230}, true, ImGuiWindowFlags_NavFlattened);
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

void new_study_form(Console& console, Forms& forms) {
  const std::vector<std::filesystem::path>& shipped = console.state().shipped.studies;
  if (shipped.empty()) return;
  std::vector<std::string> names(shipped.size());
  std::ranges::transform(shipped, names.begin(), [](const auto& file) { return file.stem().string(); });
  ui::heading("Start a new study");
  ui::choice("From", forms.new_from, names);
  const bool entered = ui::field("Its name", forms.new_name, 320);
  if (ui::button("Create") || entered) console.create_study(shipped[forms.new_from], forms.new_name);
  ui::hint("It is saved in " + console.state().browsed.path.string());
}

// The condition to insist on, or an empty text for the next in the sequence.
std::string condition_choice(const Study& study, Forms& forms) {
  std::vector<std::string> options{"The next in the sequence"};
  for (const auto& cell : study.cells) {
    if (!cell.condition.empty() && std::ranges::count(options, cell.condition) == 0) options.push_back(cell.condition);
  }
  if (options.size() == 1) return "";
  ui::choice("Condition", forms.condition, options);
  return forms.condition == 0 ? "" : options[forms.condition];
}

void draw_summary(std::span<const SummarySection> summary) {
  constexpr int flags = ImGuiTableFlags_BordersInnerH | ImGuiTableFlags_SizingFixedFit | ImGuiTableFlags_NoHostExtendX;
  constexpr std::size_t most_columns = 64;  // of Dear ImGui 1.86
  for (const auto& [heading, lines, table] : summary) {
    ui::heading(heading);
    if (!lines.empty()) ui::line(lines);
    const std::size_t columns = table.empty() ? 0 : std::min(table[0].size(), most_columns);
    if (columns == 0 || !ImGui::BeginTable(heading.c_str(), static_cast<int>(columns), flags)) continue;
    for (const std::vector<std::string>& row : table) {
      for (const std::string& cell : std::span(row).first(columns)) {
        ImGui::TableNextColumn();
        ImGui::TextUnformatted(cell.c_str());
      }
    }
    ImGui::EndTable();
  }
}

void condition_table(const ChosenStudy& chosen) {
  const int columns = chosen.awaited.empty() ? 5 : 6;
  if (!ImGui::BeginTable("counts", columns, ImGuiTableFlags_BordersInnerH,
                         {std::min(144.0F * static_cast<float>(columns), ImGui::GetContentRegionAvail().x), 0}))
    return;
  constexpr std::array names{"Condition", "Finished", "Unfinished", "Dropped out", "Excluded", "Between visits"};
  for (const char* name : std::span(names).first(columns)) {
    ImGui::TableNextColumn();
    ui::hint(name);
  }
  for (const auto& [condition, count] : chosen.counts) {
    const std::array cells{
        condition.empty() ? "Everyone" : condition, std::to_string(count.finished), std::to_string(count.unfinished),
        std::to_string(count.dropped_out),          std::to_string(count.excluded), std::to_string(count.waiting)};
    for (const std::string& cell : std::span(cells).first(columns)) {
      ImGui::TableNextColumn();
      ui::line(cell);
    }
  }
  ImGui::EndTable();
}

// It names no condition, since the person may be looking on.
void awaited_table(Console& console) {
  const ChosenStudy& chosen = console.state().chosen;
  if (!chosen.lab.failures.empty()) ui::banner(chosen.lab.failures, true);
  if (chosen.awaited.empty()) return;
  ui::heading("Waiting for a visit");
  if (!ImGui::BeginTable("awaited", 5, ImGuiTableFlags_BordersInnerH | ImGuiTableFlags_SizingFixedFit)) return;
  constexpr std::array states{"Not yet", "Due now", "Overdue"};  // by DueVisit::Timeliness
  for (const ListedSession& session : chosen.awaited) {
    const DueVisit& visit = session.visit.value();
    const std::string state = states.at(static_cast<std::size_t>(visit.timeliness(present_moment())));
    for (const std::string& cell :
         {session.id, fmt::format("Visit {} of {}", visit.number, visit.count), state, visit.when()}) {
      ImGui::TableNextColumn();
      ImGui::AlignTextToFramePadding();
      ImGui::TextUnformatted(cell.c_str());
    }
    ImGui::TableNextColumn();
    ImGui::PushID(session.session.c_str());
    if (ui::button("Start the visit")) console.run_session({.participant = session.id, .resume = true});
    ImGui::PopID();
  }
  ImGui::EndTable();
}

}  // namespace

void studies_page(Console& console, Forms& forms) {
  ui::title("Choose a study", "A study is one file that describes the experiment.");
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {20, 0});
  if (ImGui::BeginTable("studies", 2)) {
    ImGui::TableNextColumn();
    study_rows(console, "Recent", console.state().preferences.recent, true);
    study_rows(console, "Shipped with Kindred", console.state().shipped.studies, false);
    new_study_form(console, forms);
    ImGui::TableNextColumn();
    folder_browser(console, forms);
    ImGui::EndTable();
  }
  ImGui::PopStyleVar();
}

void overview_page(Console& console, Forms& forms) {
  const ChosenStudy& chosen = console.state().chosen;
  ui::title(chosen.name.empty() ? chosen.file.stem().string() : chosen.name, chosen.file.string());
  if (!chosen.study) {
    ui::banner({"This study cannot be run yet.", chosen.problem}, true);
    ui::hint("Put it right in a text editor and save the file.");
    if (ui::main_button("Check again", true)) console.open(chosen.file);
    return;
  }
  ui::banner({"No mistakes found."}, false);
  if (!chosen.cautions.empty()) ui::banner(chosen.cautions, true);
  const std::string condition = condition_choice(*chosen.study, forms);
  if (ui::main_button("Pilot it", console.task() == nullptr))
    console.run_session({.condition = condition, .pilot = true});
  ImGui::SameLine();
  if (ui::button("Check again")) console.open(chosen.file);
  ui::hint("A pilot takes no ID or place, and stays out of analyses.");
  draw_summary(chosen.summary);
}

void run_page(Console& console, Forms& forms) {
  const ChosenStudy& chosen = console.state().chosen;
  ui::title("Run a participant", "The session opens in a window of its own, and first asks for any intake details.");
  if (forms.offered_id != chosen.next_id) forms.participant = forms.offered_id = chosen.next_id;
  ui::field("Participant ID", forms.participant, 320);
  const std::string condition = condition_choice(*chosen.study, forms);
  if (ui::main_button("Start the session", console.task() == nullptr)) {
    // A blank ID is refused as such, where none would be taken for a missing option.
    console.run_session({.participant = forms.participant.empty() ? " " : forms.participant, .condition = condition});
  }
  ui::hint("Escape pauses. Ctrl+Shift+Q stops and keeps the data; after the thanks, it comes back here.");
  awaited_table(console);
  ui::heading("Participants so far");
  condition_table(chosen);
  if (chosen.study->consent || chosen.declined > 0) ui::line(fmt::format("Declined consent: {}", chosen.declined));
}

void analyse_page(Console& console, Forms& forms) {
  ui::title("Analyse the study", "Fits the models to every participant, and writes the tables and reports.");
  ui::folder_field("Save in this folder", forms.analysis_out, 620);
  ui::field("If the experiment changed: one version, or all", forms.version, 320);
  if (ui::main_button("Analyse", console.task() == nullptr)) console.analyse(forms.analysis_out, forms.version);
}

void export_page(Console& console, Forms& forms) {
  ui::title("Export", "Writes every trial, with a data dictionary, for other programs.");
  ui::folder_field("Save in this folder", forms.export_out, 620);
  ui::choice("Format", forms.format, {"CSV: R, pandas, JASP, Excel", "BIDS"});
  ui::tab_stop(ImGui::Checkbox("Include identifying details", &forms.identifying));
  const std::string format = forms.format == 0 ? "csv" : "bids";
  ui::hint("The files go into its subfolder " + format + ".");
  if (ui::main_button("Export", console.task() == nullptr)) {
    console.export_data(std::filesystem::path(forms.export_out) / format,
                        {static_cast<ExportFormat>(forms.format), forms.identifying});
  }
}

void planner_page(Console& console, Forms& forms) {
  constexpr std::size_t quick_people = 20;
  ui::title("Plan the study", "Simulates people of known strategy, to show how often this design labels them rightly.");
  const auto tests_by_choice = [](const PhasePlan& plan) {
    return plan.phase.role != Role::training && plan.phase.task.as<tasks::Choose>() != nullptr;
  };
  const auto has_such_test = [&](const kindred::Cell& cell) {
    return std::ranges::any_of(cell.tasks.front().phases, tests_by_choice);
  };
  if (const auto& study = console.state().chosen.study; study && std::ranges::none_of(study->cells, has_such_test)) {
    ui::line("Only tests that are answered by choices get a label, and this study has none.");
    return;
  }
  ui::folder_field("Save in this folder", forms.plan_out, 620);
  ui::choice("Test", forms.plan_phase, {"Categorization", "Recognition"});
  ui::choice("Simulated people", forms.plan_size, {"Enough for firm figures", "A few, for a quick look"});
  if (ui::main_button("Simulate", console.task() == nullptr)) {
    console.plan(forms.plan_out, forms.plan_phase == 0 ? Role::categorization : Role::recognition,
                 forms.plan_size == 0 ? std::nullopt : std::optional(quick_people));
  }
}

void timing_page(Console& console, Forms& forms) {
  ui::title("Check this PC's timing", "Measures the participant's display and the keyboard, in about half a minute.");
  ui::tab_stop(ImGui::Checkbox("Also time the light, with a photodiode on the screen", &forms.photodiode));
  if (ui::main_button("Start the check", console.task() == nullptr)) console.check_timing(forms.photodiode);
  ui::hint("Each check leaves a report in the data folder, to keep with the data.");
  if (!console.state().timing.empty()) ui::heading("The last check");
  for (const std::string& words : console.state().timing) ui::line(words);
}

}  // namespace kindred::console
