#include <fmt/core.h>

#include "tools/benchmark/measure.hpp"
#include "tools/benchmark/samples.hpp"
#include "tools/benchmark/sections.hpp"

namespace kindred::benchmark {
namespace {

// Copies under different IDs get different shuffles, yet each is as much work as the first.
Cost run_copies(std::string_view generator, std::size_t copies, std::size_t shuffles, std::size_t threads) {
  std::vector<Participant> participants(copies, full_participant(generator));
  for (std::size_t copy = 0; copy < copies; ++copy) participants[copy].id = std::to_string(copy);
  const Cost cost = measure_analysis(std::move(participants), shuffles, threads, without_verdicts);
  fmt::print("| {} | {} | {} | {} | {:.2f} | {:.2f} | {:.0f} |\n", generator, copies, shuffles, threads, cost.wall,
             cost.cpu, cost.megabytes);
  std::fflush(stdout);
  return cost;
}

}  // namespace

void scale(const ScaleOptions& options) {
  fmt::print("| Generator | Participants | Shuffles | Threads | Wall (s) | CPU (s) | Peak memory (MB) |\n");
  fmt::print("|---|--:|--:|--:|--:|--:|--:|\n");
  for (const char* other : std::span(generators).subspan(1)) run_copies(other, 1, options.shuffles, 2);
  const char* const generator = generators.front();
  const Cost usual = run_copies(generator, 1, options.shuffles, 2);
  const Cost one_thread = run_copies(generator, 1, options.shuffles, 1);
  const Cost more_shuffles = run_copies(generator, 1, 10 * options.shuffles, 2);
  const Cost more_participants = run_copies(generator, 10, options.shuffles, 2);
  fmt::print("\nTwo threads are {:.2f} times as fast as one.\n", one_thread.wall / usual.wall);
  fmt::print("Ten times the shuffles take {:.1f} times as long, and ten times the participants {:.1f} times.\n",
             more_shuffles.wall / usual.wall, more_participants.wall / usual.wall);
}

}  // namespace kindred::benchmark
