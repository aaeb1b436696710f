#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace kindred {

struct Monitor {
  double width_cm = 0;  // of the lit area
  double viewing_distance_cm = 0;

  // The share of the monitor's width that something centred and this many degrees wide takes up.
  [[nodiscard]] double share_of_width(double degrees) const;
};

// How a trigger box takes an event code. Times are in seconds.
struct TriggerBox {
  double pulse = 0.010;  // for which a code is on the lines
  double gap = 0.004;    // the least time from the end of one pulse to the next
  bool reset = false;    // it holds its lines until it is sent a 0; otherwise it ends each pulse itself
  bool xid = false;      // it takes Cedrus's commands, and not bare bytes
};

// What belongs to one PC of a lab, and not to a study. Texts and paths are empty where unset.
struct PcProfile {
  std::optional<Monitor> monitor;
  int display = 1;  // the participant's, as `kindred timing` numbers them
  std::string id_prefix;
  std::filesystem::path serial_port;
  int serial_baud = 115200;
  std::filesystem::path backup_folder;
  TriggerBox trigger_box;
  std::filesystem::path photodiode_port;  // for the timing check
  int photodiode_baud = 115200;
};

// kindred/pc.json in the user's config folder.
std::filesystem::path pc_profile_file();

// The defaults if there is no such file. Throws InputError, with the place and a remedy, for any mistake in it.
PcProfile load_pc_profile(const std::filesystem::path& file = pc_profile_file());

}  // namespace kindred
