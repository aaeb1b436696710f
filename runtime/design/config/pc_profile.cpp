#include "runtime/design/config/pc_profile.hpp"

#include <cmath>
#include <numbers>

#include "runtime/common/json.hpp"
#include "runtime/common/text.hpp"
#include "runtime/platform/system.hpp"

namespace kindred {
namespace {

// A relative path would mean another place whenever Kindred is started from another folder.
std::filesystem::path read_full_path(const Json& json) {
  const std::string text = trimmed(json.text());
  if (text.starts_with("~/")) return home_folder() / text.substr(2);
  if (!text.empty() && !std::filesystem::path(text).is_absolute()) json.fail("give the whole path, from / or ~/.");
  return text;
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
                   "backup-folder"});
  if (json.find("monitor-width-cm") != nullptr || json.find("viewing-distance-cm") != nullptr) {
    profile.monitor = Monitor{.width_cm = json.at("monitor-width-cm").number(5, 1000),
                              .viewing_distance_cm = json.at("viewing-distance-cm").number(5, 2000)};
  }
  if (const Json* display = json.find("display")) profile.display = static_cast<int>(display->whole(1, 64));
  if (const Json* prefix = json.find("id-prefix")) profile.id_prefix = trimmed(prefix->text());
  if (const Json* port = json.find("serial-port")) profile.serial_port = read_full_path(*port);
  if (const Json* baud = json.find("serial-baud")) profile.serial_baud = static_cast<int>(baud->whole(300, 4000000));
  if (const Json* backup = json.find("backup-folder")) profile.backup_folder = read_full_path(*backup);
  return profile;
}

}  // namespace kindred
