#include "runtime/console/pages/pages.hpp"
#include "runtime/console/widgets.hpp"

namespace kindred::console {

void timing_page(Console& console, Forms& forms) {
  ui::title("Check this PC's timing", "Measures the participant's display and the keyboard, in about half a minute.");
  ui::tick("Also time the light, with a photodiode on the screen", forms.photodiode);
  if (ui::main_button("Start the check", console.task() == nullptr)) console.check_timing(forms.photodiode);
  ui::hint("Each check leaves a report in the data folder, to keep with the data.");
  if (!console.state().timing.empty()) ui::heading("The last check");
  for (const std::string& words : console.state().timing) ui::line(words);
}

}  // namespace kindred::console
