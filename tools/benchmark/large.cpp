#include <fmt/core.h>

#include <cstdio>

#include "runtime/app/use_cases/use_cases.hpp"
#include "runtime/common/files.hpp"
#include "runtime/session/seeds.hpp"
#include "runtime/storage/sessions/session_list.hpp"
#include "tools/benchmark/measure.hpp"
#include "tools/benchmark/sections.hpp"

namespace kindred::benchmark {

void large(const LargeOptions& options) {
  const std::filesystem::path scratch =
      std::filesystem::temp_directory_path() / fmt::format("kindred-large-{:x}", fresh_seed());
  const Observer silent{[](const std::string&) { return [](double) {}; }};
  const std::filesystem::path study = simulate_study({.config = resource_folder() / "configs" / "demo.json",
                                                      .participants = options.sessions,
                                                      .model = "prototype",
                                                      .data = scratch / "data",
                                                      .seed = 1},
                                                     silent)
                                          .folder;
  const auto row = [&](std::string_view work, const std::function<void()>& run) {
    const Cost cost = measure(run);
    fmt::print("| {} | {} | {:.2f} | {:.2f} | {:.0f} |\n", work, options.sessions, cost.wall, cost.cpu, cost.megabytes);
    std::fflush(stdout);
  };
  const auto analyse = [&](const std::string& models) {
    analyze_study({.inputs = {study}, .out = scratch / models, .settings = {{"permutations", "0"}, {"models", models}}},
                  silent);
  };
  fmt::print("| Work | Sessions | Wall (s) | CPU (s) | Peak memory (MB) |\n|---|--:|--:|--:|--:|\n");
  row("List the sessions", [&] { list_sessions(study, {}, {}); });
  row("Export", [&] { export_study({.data = study, .out = scratch / "export"}, silent); });
  row("Fit one model, with every report", [&] { analyse("prototype"); });
  row("Fit two models, with verdicts and every report", [&] { analyse("prototype,exemplar"); });
  std::filesystem::remove_all(scratch);
}

}  // namespace kindred::benchmark
