#include "tools/benchmark/measure.hpp"

#include <malloc.h>

#include <chrono>
#include <ctime>
#include <fstream>
#include <stdexcept>

#include "runtime/analysis/study/analyze.hpp"

namespace kindred::benchmark {
namespace {

// Linux lowers its record of the peak to what is resident now.
void forget_peak_memory() {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;
}

double peak_megabytes() {
  std::ifstream status("/proc/self/status");
  double kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:" && status >> kibibytes) return kibibytes * 1024 / 1e6;
  }
  throw std::runtime_error("/proc/self/status does not give the peak memory");
}

}  // namespace

Cost measure(const std::function<void()>& work) {
  forget_peak_memory();
  const auto wall_start = std::chrono::steady_clock::now();
  const std::clock_t cpu_start = std::clock();
  work();
  const double cpu = static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC;
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - wall_start;
  return {wall.count(), cpu, peak_megabytes()};
}

Cost measure_analysis(std::vector<Participant> participants, std::size_t shuffles, std::size_t threads,
                      SettingTexts settings) {
  settings["permutations"] = std::to_string(shuffles);
  settings["threads"] = std::to_string(threads);
  return measure([&] { analyze({.participants = std::move(participants)}, settings, {}); });
}

}  // namespace kindred::benchmark
