#include <fmt/core.h>

#include "tools/benchmark/measure.hpp"
#include "tools/benchmark/samples.hpp"
#include "tools/benchmark/sections.hpp"

namespace kindred::benchmark {

void settings(const SettingsOptions& options) {
  struct Row {
    const char* name;
    SettingTexts settings;
    double verdicts = 0;
    double shuffles = 0;
  };
  std::array rows{Row{"Default", {}},
                  Row{"`--models prototype,exemplar+gamma`", {{"models", "prototype,exemplar+gamma"}}},
                  Row{"`--recognition-fit joint`", {{"recognition-fit", "joint"}}}};
  const Study study = study_of_2020();
  // The rows take turns, so that a busy machine slows them alike.
  for (std::size_t number = 0; number < options.participants; ++number) {
    fmt::print(stderr, "Participant {} of {}\n", number + 1, options.participants);
    const Participant participant = numbered_participant(study, 1, number);
    for (Row& row : rows) {
      SettingTexts only_shuffles = row.settings;
      only_shuffles.insert(without_verdicts.begin(), without_verdicts.end());
      row.verdicts += measure_analysis({participant}, 0, 1, row.settings).cpu;
      row.shuffles += measure_analysis({participant}, options.shuffles, 1, only_shuffles).cpu;
    }
  }

  fmt::print("Mean CPU seconds for both tests of {} participants, with {} shuffles\n\n", options.participants,
             options.shuffles);
  fmt::print("| Settings | Fits and verdicts (s) | Fits and shuffles (s) | Times the default |\n|---|--:|--:|--:|\n");
  for (const Row& row : rows) {
    fmt::print("| {} | {:.2f} | {:.2f} | {:.1f} |\n", row.name, row.verdicts / options.participants,
               row.shuffles / options.participants, row.shuffles / rows.front().shuffles);
  }
}

}  // namespace kindred::benchmark
