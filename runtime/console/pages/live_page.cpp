#include <fmt/core.h>

#include <algorithm>

#include "runtime/common/text.hpp"
#include "runtime/console/pages/pages.hpp"
#include "runtime/console/widgets.hpp"
#include "runtime/report/document/wording.hpp"

namespace kindred::console {

void live_page(const Console& console) {
  const std::optional<LiveSession>& live = console.state().live;
  const std::string whose = live ? ": " + live->id : "";
  if (console.state().verdict.empty()) {
    ui::title("A session is running" + whose,
              "In its window, Escape pauses and Ctrl+Shift+Q stops and keeps the data. After the thanks, Ctrl+Shift+Q "
              "comes back here. Clicking on this window pauses the session.");
  } else {
    ui::title("The session is finished" + whose,
              "The sessions are listed once the report is made and Ctrl+Shift+Q has closed the participant's window.");
    ui::heading("The verdict");
    ui::banner(console.state().verdict, false);
  }
  if (!live) return;
  for (const LivePhase& phase : live->phases) {
    ui::heading(report::capitalised(phase.name));
    ImGui::ProgressBar(static_cast<float>(phase.done) / static_cast<float>(std::max<std::size_t>(phase.planned, 1)),
                       {520, 10}, "");
    std::string facts = fmt::format("{} of {}", phase.done, counted(phase.planned, "trial"));
    if (phase.scored > 0) facts += fmt::format(", {} right", report::percent(1.0 * phase.right / phase.scored));
    ui::line(phase.missed > 0 ? fmt::format("{}, {} missed", facts, phase.missed) : facts);
  }
}

}  // namespace kindred::console
