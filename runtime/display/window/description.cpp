#include "runtime/display/window/description.hpp"

#include <fmt/core.h>

namespace kindred {

Json to_json(const DisplayDescription& display) {
  return Json::object({{"name", display.name},
                       {"driver", display.driver},
                       {"renderer", display.renderer},
                       {"width", display.width},
                       {"height", display.height},
                       {"stimulus_pixels", display.stimulus_pixels},
                       {"nominal_rate", display.nominal_rate},
                       {"refresh_rate", display.refresh_rate},
                       {"flip_sd", display.flip_sd},
                       {"synchronised", display.synchronised},
                       {"sync_fault", display.sync_fault},
                       {"driver_times_flips", display.driver_times_flips}});
}

std::vector<std::string> display_faults(const DisplayDescription& display) {
  std::vector<std::string> faults;
  if (!display.synchronised) {
    faults.push_back(
        fmt::format("Pictures are not locked to the display: {}. Onsets can be wrong by a frame or more. Install the "
                    "graphics card's driver, turn on vertical sync, turn off variable refresh, and use no remote "
                    "desktop or virtual machine.",
                    display.sync_fault));
  }
  if (display.is_under_wayland()) {
    faults.push_back(fmt::format(
        "This desktop runs on Wayland{}. Keys are timed only after the desktop has passed them on, and pictures can "
        "appear a frame or more after their recorded onset. Log in to an X11 (Xorg) session instead.",
        display.driver == "xwayland" ? ", and Kindred through Xwayland" : ""));
  }
  return faults;
}

}  // namespace kindred
