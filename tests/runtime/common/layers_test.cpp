#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <sstream>
#include <vector>

#include "runtime/common/files.hpp"
#include "tests/support/folders.hpp"

namespace kindred {
namespace {

// A folder may include itself and those before it. Each kind of stimulus and of trial has a folder that counts as its
// parent.
constexpr std::string_view layers = R"(
  models/core models/fit models/bounds models/learning models/library
  models/inference models/verdict models/adaptive models/noise models/typicality
  runtime/platform runtime/common runtime/data runtime/drawing runtime/stimuli runtime/tasks
  runtime/design/structure runtime/design/schedule runtime/design/outline runtime/design/config
  runtime/session runtime/session/simulated
  runtime/storage/journal runtime/storage/export runtime/storage/sessions runtime/storage/import
  runtime/analysis runtime/analysis/choices runtime/analysis/judgments runtime/analysis/study runtime/analysis/typicality
  runtime/planning
  runtime/report/document runtime/report/charts runtime/report/participant runtime/report/study runtime/report/plans
  runtime/display/paint runtime/display/input runtime/display/sound runtime/display/checks runtime/display/window
  runtime/app runtime/console tools
)";

// The place in that list of the nearest folder above the file.
std::size_t layer_of(std::filesystem::path file) {
  while (file.has_parent_path()) {
    file = file.parent_path();
    for (const char* end : {" ", "\n"}) {
      if (const auto at = layers.find(' ' + file.generic_string() + end); at != layers.npos) return at;
    }
  }
  return layers.size();
}

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

// The standard library's headers have no ".h", so any such header is the system's unless it is a known library's.
bool is_system_header(std::string_view name) {
  if (name == "csignal" || name == "SDL_syswm.h") return true;
  return name.ends_with(".h") &&
         !starts_with_any(name, {"SDL", "backends/imgui", "csv.h", "expat.h", "zip.h", "fmt/", "fontconfig/", "fribidi",
                                 "hb.h", "hwy/", "imgui", "lcms2", "libexif/", "stb_", "utf8proc", "xmmintrin"});
}

// Why `file` must not include `header`, which is written with its quotes or brackets; empty if it may.
std::string objection_to(std::string_view file, std::string_view header) {
  const std::string_view name = header.substr(1, header.size() - 2);
  const bool in_platform = starts_with_any(file, {"runtime/platform/linux/", "runtime/platform/windows/"});
  const bool for_developers = starts_with_any(file, {"tools/benchmark/", "tools/fuzz/", "tools/key_benchmark/"});
  if (header.front() == '"') {
    for (const char* system : {"runtime/platform/linux/", "runtime/platform/windows/"}) {
      if (name.starts_with(system) && !file.starts_with(system)) return "it is for one operating system";
    }
    if (layer_of(name) > layer_of(file) && !file.starts_with("tools/")) return "it points the wrong way";
    const bool names_a_kind = name.starts_with("runtime/stimuli/") && std::ranges::count(name, '/') > 2;
    if (names_a_kind && !file.starts_with("runtime/stimuli/")) return "only runtime/stimuli names a kind of stimulus";
    const bool names_a_model = name.starts_with("models/library/") && name != "models/library/catalogue.hpp";
    return names_a_model && !file.starts_with("models/library/") ? "only the catalogue names a model" : "";
  }
  if (is_system_header(name) && !in_platform && !for_developers)
    return "only runtime/platform calls the operating system";
  if (name == "imgui_internal.h") return "it changes with every version";
  if (starts_with_any(name, {"SDL", "imgui"}) &&
      !starts_with_any(file, {"runtime/drawing/", "runtime/stimuli/", "runtime/display/", "runtime/console/",
                              "runtime/platform/linux/windowed/", "runtime/platform/windows/windowed/"}))
    return "only painters and windows see the screen's libraries";
  if (file.starts_with("models/") &&
      starts_with_any(name, {"filesystem", "fstream", "iostream", "cstdio", "chrono", "ctime"}))
    return "the models touch no file or clock";
  if (file.ends_with(".hpp") && starts_with_any(name, {"nlohmann/", "Eigen/", "CLI/", "boost/"}))
    return "it is too slow to compile for a header";
  return "";
}

using Includes = std::map<std::string, std::vector<std::string>>;

Includes project_includes() {
  Includes includes;
  for (const char* top : {"models", "runtime", "tools"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(testing::source_folder() / top)) {
      if (entry.path().extension() != ".cpp" && entry.path().extension() != ".hpp") continue;
      auto& headers = includes[entry.path().lexically_relative(testing::source_folder()).generic_string()];
      std::istringstream text(read_file(entry.path()));
      for (std::string word; text >> word;) {
        if (word == "#include" && text >> word) headers.push_back(word);
      }
    }
  }
  return includes;
}

// Those that are left once files that include nothing else have been taken away, again and again.
std::size_t files_in_cycles(Includes includes) {
  const auto is_left = [&](const std::string& header) {
    return includes.contains(header.substr(1, header.size() - 2));
  };
  while (std::erase_if(includes, [&](const auto& file) { return std::ranges::none_of(file.second, is_left); }) > 0) {
  }
  return includes.size();
}

TEST_CASE("includes point against the flow of data, and form no cycle") {
  const Includes includes = project_includes();
  REQUIRE(includes.size() > 100);
  for (const auto& file : includes) {
    INFO(file.first);
    CHECK(layer_of(file.first) < layers.size());
    for (const std::string& header : file.second) CHECK_MESSAGE(objection_to(file.first, header) == "", header);
  }
  CHECK(files_in_cycles(includes) == 0);
}

TEST_CASE("a folder holds at most 16 units, the library of models aside") {
  std::map<std::string, std::set<std::string>> units;
  for (const auto& [name, headers] : project_includes()) {
    const std::filesystem::path file = name;
    units[file.parent_path().generic_string()].insert(file.stem().string());
  }
  units.erase("models/library");
  for (const auto& folder : units) CHECK_MESSAGE(folder.second.size() <= 16, folder.first);
}

TEST_CASE("the check on includes catches each kind of breach") {
  for (const auto& [file, header] : {std::pair("runtime/session/a.cpp", R"("runtime/session/simulated/a.hpp")"),
                                     {"models/fit/a.cpp", R"("tests/support/folders.hpp")"},
                                     {"models/inference/a.cpp", R"("models/library/rule.hpp")"},
                                     {"runtime/report/a.cpp", "<SDL.h>"},
                                     {"runtime/report/a.cpp", R"("runtime/stimuli/gratings/gratings.hpp")"},
                                     {"runtime/storage/a.cpp", "<unistd.h>"},
                                     {"runtime/display/a.cpp", "<X11/Xlib.h>"},
                                     {"tools/commands/a.cpp", "<sys/stat.h>"},
                                     {"runtime/platform/a.hpp", "<windows.h>"},
                                     {"runtime/app/a.cpp", R"("runtime/platform/linux/descriptor.hpp")"},
                                     {"runtime/platform/linux/a.cpp", R"("runtime/platform/windows/handle.hpp")"},
                                     {"runtime/console/a.cpp", "<imgui_internal.h>"},
                                     {"models/core/a.cpp", "<chrono>"},
                                     {"runtime/common/a.hpp", "<nlohmann/json.hpp>"}}) {
    CHECK(objection_to(file, header) != "");
  }
  CHECK(files_in_cycles({{"a", {R"("b")"}}, {"b", {R"("a")", "<map>"}}, {"c", {"<map>"}}}) == 2);
}

}  // namespace
}  // namespace kindred
