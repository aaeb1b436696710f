#pragma once

#include "models/core/fitter.hpp"
#include "models/core/random.hpp"
#include "models/core/workers.hpp"

namespace kindred::models {

// One design, many sets of responses. The three functions are called from several threads at once.
struct Resampling {
  std::size_t replicates = 0;
  std::size_t cells = 0;  // in one set of Counts
  std::function<void(std::size_t replicate, std::span<double> counts)> draw;
  std::function<void(std::size_t replicate, std::size_t fitter, const Fit&)> keep;
  std::function<void(std::size_t replicates_done)> advance;  // by that many more; may throw to stop the work
  Effort effort = Effort::full;
};

// Fits every model to every replicate.
void fit_replicates(std::span<const std::unique_ptr<Fitter>> fitters, const Resampling& resampling, Workers& workers);

// Deals one design's responses out again among its trials. Any others keep theirs.
class Shuffler {
 public:
  Shuffler(const Design& design, Counts observed, std::size_t first_cell = 0);  // its counts must be whole
  void shuffle(StreamKey key, std::span<double> counts) const;

 private:
  Counts unshuffled_;                       // with the commonest response on every trial
  std::vector<std::uint32_t> trial_cells_;  // where each trial's probe begins
  std::vector<std::uint32_t> responses_;    // all but the commonest, which fills the remaining trials
  std::uint32_t commonest_;
};

}  // namespace kindred::models
