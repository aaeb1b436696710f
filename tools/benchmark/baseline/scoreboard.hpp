#pragma once

#include <functional>

#include "models/fit/search.hpp"
#include "tools/benchmark/baseline/reference.hpp"

namespace kindred::benchmark {

// Compares Kindred's fits with the best known, by groups. Threads may share it.
class Scoreboard {
 public:
  explicit Scoreboard(bool verbose) : verbose_(verbose) {}

  struct Case {
    std::string group;  // cells of the table, with " | " between them
    std::string who;
    std::span<const models::Design> designs;
    std::string_view model;
    const models::Search& search;
  };
  // Fits each of the `sets`. `best_known` is given one set's counts.
  void compare(const Case& fitted, std::span<const double> sets,
               const std::function<Solution(std::span<const double>)>& best_known);
  void compare(const Case& fitted, std::span<const double> sets, ReferenceFits& reference);
  // `headings` are those of a group's cells.
  void print(std::span<const std::string_view> headings) const;

 private:
  bool verbose_;
  std::mutex mutex_;
  std::map<std::string, Tally> tallies_;
  double disagreement_ = 0;
};

}  // namespace kindred::benchmark
