#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "runtime/console/pages/pages.hpp"
#include "runtime/console/widgets.hpp"

namespace kindred::console {
namespace {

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
      ui::cell(cell);
    }
    ImGui::TableNextColumn();
    ImGui::PushID(session.session.c_str());
    if (ui::button("Start the visit")) console.run_session({.participant = session.id, .resume = true});
    ImGui::PopID();
  }
  ImGui::EndTable();
}

}  // namespace

std::string condition_choice(const Study& study, Forms& forms) {
  std::vector<std::string> options{"The next in the sequence"};
  for (const auto& cell : study.cells) {
    if (!cell.condition.empty() && std::ranges::count(options, cell.condition) == 0) options.push_back(cell.condition);
  }
  if (options.size() == 1) return "";
  ui::choice("Condition", forms.condition, options);
  return forms.condition == 0 ? "" : options[forms.condition];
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

}  // namespace kindred::console
