#include "runtime/design/config/pc_profile.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "runtime/common/json.hpp"
#include "runtime/common/text.hpp"
#include "runtime/platform/system.hpp"

namespace kindred {
namespace {

// A relative path would mean another place whenever Kindred is started from another folder.
std::filesystem::path read_full_path(const Json& json) {
  std::string text = trimmed(json.text());
  if (text.starts_with("~/")) return home_folder() / text.substr(2);
  if (ascii_lower(text).starts_with("com") && parse_number(text.substr(3))) return text;  // a serial port on Windows
  if (!text.empty() && !std::filesystem::path(text).is_absolute())
    json.fail("give the whole path, from /, ~/ or a drive's letter. On Windows, a port is such as COM3.");
  return text;
}

int read_baud(const Json& json) { return static_cast<int>(json.whole(300, 4000000)); }

struct NamedBox {
  std::string name;
  int baud = 0;
  TriggerBox box;
  bool fixed_pulse = false;
};

void read_trigger_box(const Json& json, PcProfile& profile) {
  const std::vector<NamedBox> known{{"biosemi-usb", 115200, {.pulse = 0.008}, true},
                                    {"brain-products-triggerbox", 115200, {.reset = true}},
                                    {"cedrus-stimtracker", 115200, {.xid = true}},
                                    {"neurospec-mmbt-s", 9600, {.pulse = 0.008}, true}};
  TriggerBox& box = profile.trigger_box;
  bool fixed_pulse = false;
  if (const Json* name = json.find("trigger-box")) {
    std::vector<std::string> names(known.size());
    std::ranges::transform(known, names.begin(), &NamedBox::name);
    const NamedBox& named = known[name->one_of(names)];
    box = named.box;
    profile.serial_baud = named.baud;
    fixed_pulse = named.fixed_pulse;
  }
  if (const Json* reset = json.find("code-reset")) box.reset = reset->boolean();
  if (const Json* gap = json.find("code-gap-ms")) box.gap = static_cast<double>(gap->whole(1, 100)) / 1000;
  if (const Json* pulse = json.find("code-pulse-ms")) {
    if (fixed_pulse && !box.reset) pulse->fail("this box sets its own pulse. Remove this.");
    box.pulse = static_cast<double>(pulse->whole(1, 100)) / 1000;
  }
}

}  // namespace

double Monitor::share_of_width(double degrees) const {
  return 2 * viewing_distance_cm * std::tan(degrees * std::numbers::pi / 360) / width_cm;
}

std::filesystem::path pc_profile_file() { return config_folder() / "kindred" / "pc.json"; }

PcProfile load_pc_profile(const std::filesystem::path& file) {
  PcProfile profile;
  if (!std::filesystem::exists(file)) return profile;
  const Json json = Json::read(file);
  json.allow_keys({"monitor-width-cm", "viewing-distance-cm", "display", "id-prefix", "serial-port", "serial-baud",
                   "backup-folder", "trigger-box", "code-pulse-ms", "code-gap-ms", "code-reset", "photodiode-port",
                   "photodiode-baud"});
  if (json.find("monitor-width-cm") != nullptr || json.find("viewing-distance-cm") != nullptr) {
    profile.monitor = Monitor{.width_cm = json.at("monitor-width-cm").number(5, 1000),
                              .viewing_distance_cm = json.at("viewing-distance-cm").number(5, 2000)};
  }
  if (const Json* display = json.find("display")) profile.display = static_cast<int>(display->whole(1, 64));
  if (const Json* prefix = json.find("id-prefix")) profile.id_prefix = trimmed(prefix->text());
  if (const Json* port = json.find("serial-port")) profile.serial_port = read_full_path(*port);
  read_trigger_box(json, profile);
  if (const Json* baud = json.find("serial-baud")) profile.serial_baud = read_baud(*baud);
  if (const Json* port = json.find("photodiode-port")) profile.photodiode_port = read_full_path(*port);
  if (const Json* baud = json.find("photodiode-baud")) profile.photodiode_baud = read_baud(*baud);
  if (const Json* backup = json.find("backup-folder")) profile.backup_folder = read_full_path(*backup);
  return profile;
}

}  // namespace kindred
