#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "runtime/common/text.hpp"
#include "runtime/console/pages/pages.hpp"
#include "runtime/console/widgets.hpp"

namespace kindred::console {
namespace {

std::string status_text(const ListedSession& session) {
  constexpr std::array names{"Finished", "Unfinished", "Running", "Unreadable"};
  std::string status = session.dropped_out() ? "Dropped out" : names.at(static_cast<std::size_t>(session.status));
  if (session.visit && !session.dropped_out()) status = fmt::format("Waiting for visit {}", session.visit->number);
  if (session.origin != Origin::real) status += session.origin == Origin::pilot ? ", pilot" : ", simulated";
  if (!session.exclusion.empty()) status += ", excluded";
  return status;
}

// "2026-03-01T09:30:00Z" as "2026-03-01 09:30".
std::string short_date(std::string date) {
  std::ranges::replace(date, 'T', ' ');
  return date.substr(0, 16);
}

void select_session(const ListedSession& session, Forms& forms) {
  if (std::exchange(forms.selected, session.folder) != session.folder) forms.change_text.clear();
}

void session_row(const ListedSession& session, Forms& forms) {
  ImGui::TableNextColumn();
  ImGui::PushID(session.folder.string().c_str());
  if (ui::tab_stop(
          ImGui::Selectable("##session", session.folder == forms.selected, ImGuiSelectableFlags_SpanAllColumns))) {
    select_session(session, forms);
  }
  ImGui::PopID();
  ImGui::SameLine(0, 0);
  ui::cell(session.id);
  for (const std::string& cell : {short_date(session.started), session.condition, status_text(session),
                                  std::to_string(session.trials), session.labels}) {
    ImGui::TableNextColumn();
    ui::cell(cell);
  }
}

// Only the rows in view are drawn.
void session_table(const std::vector<const ListedSession*>& sessions, Forms& forms) {
  constexpr float room_for_details = 274;
  const float height = std::max(150.0F, ImGui::GetIO().DisplaySize.y - ImGui::GetCursorPosY() - room_for_details);
  constexpr int flags = ImGuiTableFlags_BordersInnerH | ImGuiTableFlags_BordersOuter | ImGuiTableFlags_ScrollY |
                        ImGuiTableFlags_ScrollX | ImGuiTableFlags_SizingFixedFit;
  if (!ImGui::BeginTable("sessions", 6, flags, {0, height})) return;
  ImGui::TableSetupScrollFreeze(0, 1);
  ImGui::TableNextRow();
  ImGui::TableSetBgColor(ImGuiTableBgTarget_RowBg0, ui::panel);
  for (const char* name : {"Participant", "Started (UTC)", "Condition", "Status", "Trials", "Verdicts"}) {
    ImGui::TableNextColumn();
    ImGui::TextDisabled("%s", name);
  }
  ImGuiListClipper rows;
  rows.Begin(static_cast<int>(sessions.size()));
  while (rows.Step()) {
    for (int i = rows.DisplayStart; i < rows.DisplayEnd; ++i) session_row(*sessions[i], forms);
  }
  ImGui::EndTable();
}

void change_form(Console& console, const ListedSession& session, Forms& forms) {
  using Kind = Amendment::Kind;
  constexpr std::size_t erasing = 3;
  const bool excluded = !session.exclusion.empty();
  ImGui::BeginGroup();
  ImGui::AlignTextToFramePadding();  // as the label beside it is
  if (ui::choice("Change the record", forms.change,
                 {"Add a note", excluded ? "Include again" : "Exclude", "Correct the ID", "Erase this person"})) {
    forms.change_text.clear();
  }
  ImGui::EndGroup();
  ImGui::SameLine();
  ImGui::BeginGroup();
  constexpr std::array prompts{"Note", "Reason", "The right ID", "Type their ID to confirm"};
  const bool entered = ui::field(prompts.at(forms.change), forms.change_text, ImGui::GetContentRegionAvail().x - 150);
  ImGui::SameLine();
  ImGui::BeginDisabled(console.task() != nullptr);
  if (forms.change == erasing) {
    if (ui::coloured_button("Erase for good", ui::danger)) console.erase(session, std::exchange(forms.change_text, {}));
  } else if ((ui::button("Add to record") || entered) && console.task() == nullptr) {
    const std::array kinds{Kind::note, excluded ? Kind::include : Kind::exclude, Kind::correct_id};
    console.amend(session, kinds.at(forms.change), std::exchange(forms.change_text, {}));
  }
  ImGui::EndDisabled();
  ImGui::EndGroup();
  if (forms.change == erasing) {
    ui::banner({"For someone who withdraws consent. It deletes this session and its backups, and cannot be undone."},
               true);
  }
}

void session_details(Console& console, const ListedSession& session, Forms& forms) {
  const bool idle = console.task() == nullptr;
  ui::heading(session.id);
  if (ui::main_button("Open the report", idle && session.trials > 0)) console.open_report(session);
  if (session.status == ListedSession::Status::unfinished && session.origin != Origin::simulated) {
    ImGui::SameLine();
    if (ui::button(session.visit ? "Start their next visit" : "Resume the session"))
      console.run_session({.participant = session.id, .pilot = session.origin == Origin::pilot, .resume = true});
  }
  if (session.status == ListedSession::Status::unfinished && session.origin == Origin::real) {
    ImGui::SameLine();
    const bool gone = session.dropped_out();
    if (ui::button(gone ? "Keep their place after all" : "Dropped out: free their place"))
      console.amend(session, gone ? Amendment::Kind::come_back : Amendment::Kind::drop_out, "");
  }
  if (const auto& visit = session.visit; visit && !session.dropped_out())
    ui::line(fmt::format("Visit {} of {} is due {}.", visit->number, visit->count, visit->when()));
  change_form(console, session, forms);
  if (!session.problems.empty()) ui::banner(session.problems, true);
  for (const Amendment& amendment : session.amendments) {
    constexpr std::array kinds{
        "Note", "Excluded", "Included again", "ID corrected to", "Dropped out", "Holds their place again"};
    ui::line(fmt::format("{}   {}{}{}", short_date(amendment.date), kinds.at(static_cast<std::size_t>(amendment.kind)),
                         amendment.text.empty() ? "" : ": ", amendment.text));
  }
}

}  // namespace

void sessions_page(Console& console, Forms& forms) {
  const std::vector<ListedSession>& sessions = console.state().chosen.sessions;
  ui::title("Sessions");
  if (sessions.empty()) {
    if (console.task() == nullptr)
      ui::hint("This study has no sessions in " + console.state().preferences.data.string());
    return;
  }
  // Otherwise a note or an exclusion meant for whoever has just left would go to the person before.
  if (const auto& last_run = console.state().chosen.last_run; std::exchange(forms.followed_run, last_run) != last_run) {
    forms.selected = last_run;
    forms.search.clear();
    forms.change_text.clear();
  }
  ui::field("Find an ID, a condition, a status or a label", forms.search, 320);
  const std::string wanted = ascii_lower(trimmed(forms.search));
  std::vector<const ListedSession*> shown;
  for (const ListedSession& session : sessions) {
    if (wanted.empty() ||
        ascii_lower(fmt::format("{} {} {} {}", session.id, session.condition, status_text(session), session.labels))
                .find(wanted) != std::string::npos) {
      shown.push_back(&session);
    }
  }
  ImGui::SameLine();
  ui::hint(fmt::format("{} of {}. Ctrl+Up and Ctrl+Down select.", shown.size(), sessions.size()));
  session_table(shown, forms);
  if (shown.empty()) return;
  auto selected = std::ranges::find(shown, forms.selected, &ListedSession::folder);
  if (selected == shown.end()) selected = shown.begin();
  if (ui::shortcut(SDL_SCANCODE_UP) && selected != shown.begin()) --selected;
  if (ui::shortcut(SDL_SCANCODE_DOWN) && selected + 1 != shown.end()) ++selected;
  const ListedSession& session = **selected;
  select_session(session, forms);
  session_details(console, session, forms);
}

}  // namespace kindred::console
