#pragma once

#include <functional>

#include "runtime/data/analysis_settings.hpp"
#include "runtime/data/trials.hpp"

namespace kindred::benchmark {

struct Cost {
  double wall = 0;       // seconds
  double cpu = 0;        // seconds, over all threads
  double megabytes = 0;  // the whole process's peak resident memory during the work
};

Cost measure(const std::function<void()>& work);
// A whole analysis, with default settings otherwise.
Cost measure_analysis(std::vector<Participant> participants, std::size_t shuffles, std::size_t threads,
                      SettingTexts settings);
inline const SettingTexts without_verdicts{{"simulations", "0"}};

}  // namespace kindred::benchmark
