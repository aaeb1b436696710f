#pragma once

#include <string>
#include <vector>

#include "runtime/common/json.hpp"
#include "runtime/design/config/pc_profile.hpp"

// What is asked of a window, and what it turned out to be.
namespace kindred {

struct WindowOptions {
  bool windowed = false;  // otherwise it covers the display
  PcProfile profile;
};

struct DisplayDescription {
  std::string name;
  std::string driver;  // SDL's name for it, or "xwayland"
  std::string renderer;
  int width = 0;  // of the window, in pixels
  int height = 0;
  int stimulus_pixels = 0;
  double nominal_rate = 0;    // in Hz, as the system gives it; 0 where it does not
  double refresh_rate = 0;    // measured if synchronised, otherwise the nominal one
  double flip_sd = 0;         // of the intervals between the test's flips, in seconds
  bool synchronised = false;  // measured, whatever the driver claims
  std::string sync_fault;     // why not, in plain words
  bool driver_times_flips = false;

  [[nodiscard]] bool is_under_wayland() const { return driver == "xwayland" || driver == "wayland"; }
};
Json to_json(const DisplayDescription& display);

// What limits the timing on this display, each with its remedy.
std::vector<std::string> display_faults(const DisplayDescription& display);

}  // namespace kindred
