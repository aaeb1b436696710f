#pragma once

#include <filesystem>
#include <map>
#include <mutex>

#include "tools/benchmark/baseline/baseline.hpp"

namespace kindred::benchmark {

// A fit this close to the best known one has found the optimum.
inline constexpr double near_enough = 0.01;

// The best of many baseline starts. They are slow, so each result is kept in a file under a checksum of its data.
// Threads may share one.
class ReferenceFits {
 public:
  ReferenceFits(std::filesystem::path cache, std::size_t starts);
  Solution best(std::span<const models::Design> designs, std::string_view model, std::span<const double> counts);

 private:
  std::filesystem::path cache_;
  std::size_t starts_;
  std::mutex mutex_;
  std::map<std::string, Solution> known_;
};

// How a group of fits compares with the best known.
struct Tally {
  std::size_t fits = 0;
  std::size_t found = 0;
  std::size_t better = 0;
  double worst_miss = 0;

  void add(double loss, double best_known);
};

}  // namespace kindred::benchmark
