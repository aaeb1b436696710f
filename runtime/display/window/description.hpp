#pragma once

#include <string>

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
  std::string driver;
  std::string renderer;
  int width = 0;  // of the window, in pixels
  int height = 0;
  int stimulus_pixels = 0;
  double nominal_rate = 0;    // in Hz, as the system gives it; 0 where it does not
  double refresh_rate = 0;    // measured if synchronised, otherwise the nominal one
  double flip_sd = 0;         // of the intervals between the test's flips, in seconds
  bool synchronised = false;  // measured, whatever the driver claims
  std::string sync_fault;     // why not, in plain words
};
Json to_json(const DisplayDescription& display);

}  // namespace kindred
