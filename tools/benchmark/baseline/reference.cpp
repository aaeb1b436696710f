#include "tools/benchmark/baseline/reference.hpp"

#include <fmt/format.h>

#include <fstream>
#include <iterator>
#include <sstream>

#include "runtime/common/files.hpp"

namespace kindred::benchmark {
namespace {

std::string describe(const models::Design& design) {
  std::string text = design.task == models::Task::recognition ? "recognition" : "categorization";
  if (design.euclidean) text += " euclidean";
  for (const models::Stimulus& prototype : design.prototypes) text += fmt::format(" p{}", fmt::join(prototype, ","));
  for (const models::Memory& memory : design.memories) {
    text += " m";
    for (const models::Exemplar& item : memory)
      text += fmt::format(" {}:{}", fmt::join(item.features, ","), fmt::join(item.shares, ","));
  }
  for (const models::Probe& probe : design.probes)
    text += fmt::format(" {}@{}", fmt::join(probe.features, ","), probe.memory);
  return text;
}

}  // namespace

ReferenceFits::ReferenceFits(std::filesystem::path cache, std::size_t starts)
    : cache_(std::move(cache)), starts_(starts) {
  std::ifstream file(cache_);
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    std::string key;
    Solution solution;
    if (!(words >> key >> solution.loss)) continue;
    solution.point.assign(std::istream_iterator<double>(words), {});
    known_[key] = std::move(solution);
  }
}

Solution ReferenceFits::best(std::span<const models::Design> designs, std::string_view model,
                             std::span<const double> counts) {
  std::string described;
  for (const models::Design& design : designs) described += describe(design);
  const std::string key =
      checksum(fmt::format("{} {} {} {} {}", Baseline::revision, starts_, model, described, fmt::join(counts, ",")));
  std::unique_lock lock(mutex_);
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  lock.unlock();
  const Solution solution = Baseline(designs, model).best_of(counts, starts_);
  lock.lock();
  std::ofstream(cache_, std::ios::app) << fmt::format("{} {} {}\n", key, solution.loss, fmt::join(solution.point, " "));
  return known_[key] = solution;
}

void Tally::add(double loss, double best_known) {
  ++fits;
  found += loss <= best_known + near_enough ? 1 : 0;
  better += loss < best_known - near_enough ? 1 : 0;
  worst_miss = std::max(worst_miss, loss - best_known);
}

}  // namespace kindred::benchmark
