#pragma once

#include "models/fit/starts.hpp"

namespace kindred::models {

// Hands out one kind of family for one set of responses, best score first.
class Ranking {
 public:
  Ranking(std::span<CostTable::Fixed> scores, std::size_t first_family, double unit)
      : scores_(scores), first_family_(first_family), unit_(unit) {}

  // The best family not yet taken, if its score is below the limit.
  std::optional<std::size_t> take(double limit);
  [[nodiscard]] double best() const { return scores_[lowest(scores_)] * unit_; }
  [[nodiscard]] std::size_t taken() const { return taken_; }

 private:
  std::span<CostTable::Fixed> scores_;
  std::size_t first_family_;
  double unit_;  // of the scores, in log-likelihood
  std::size_t taken_ = 0;
};

// Thousands of places to start from. Their predictions are worked out once
// for a design, after which ranking them all for a set of responses costs about as much as one descent.
class StartLibrary {
 public:
  // Of `counts`, only the totals for each probe and for each response are used. Shuffling keeps those, so observed and
  // shuffled responses get the same library.
  StartLibrary(const Problem& problem, const Recipe& recipe, std::span<const double> counts);

  // Roughly each family's best negative log-likelihood, for each of many sets of responses.
  class Scores {
   public:
    Ranking graded(std::size_t set) { return ranking(totals(), set, 0, library_->graded_); }
    Ranking gated(std::size_t set) { return ranking(totals(), set, library_->graded_, library_->families()); }
    // Of all the families, by one block's responses.
    Ranking alone(std::size_t set, std::size_t block) {
      return ranking(by_block_[block].scores, set, 0, library_->families());
    }
    // Writes the family's best point.
    void start(std::size_t set, std::size_t family, std::span<double> point) const;

   private:
    friend StartLibrary;
    std::span<CostTable::Fixed> totals() { return by_block_.size() == 1 ? by_block_.front().scores : sums_; }
    Ranking ranking(std::span<CostTable::Fixed> scores, std::size_t set, std::size_t first, std::size_t end);

    const StartLibrary* library_ = nullptr;
    std::vector<FamilyScores> by_block_;
    std::vector<CostTable::Fixed> sums_;  // over several blocks
    std::vector<double> units_;           // for each set
  };
  // The sets lie end to end in `counts`.
  [[nodiscard]] Scores score(std::span<const double> counts) const;
  [[nodiscard]] bool is_grid() const { return is_grid_; }

 private:
  // Most trials have their block's commonest response. A table's last row holds the cost if all did, and the others
  // the cost of each departure from that, so scoring touches few rows.
  struct BlockCosts {
    std::size_t first_count;
    std::size_t responses;
    std::size_t commonest;
    std::vector<double> trials;  // for each probe
    double all_trials = 0;
    CostTable table;

    void add_tile(std::span<const float> log_probabilities, float most_cost);
    [[nodiscard]] RowWeights weigh_rows(std::span<const double> counts, std::span<const double> per_trial) const;
  };

  [[nodiscard]] std::size_t families() const { return blocks_.front().table.families(); }

  const Problem& problem_;
  double most_cost_;
  // As in Starts. The descents that begin at the points are in single precision, and so more of them stay in the cache.
  std::vector<float> points_;
  std::size_t graded_ = 0;
  bool is_grid_ = false;
  std::vector<BlockCosts> blocks_;
};

}  // namespace kindred::models
