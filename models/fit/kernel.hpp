#pragma once

#include <limits>
#include <memory>

#include "models/fit/problem.hpp"

namespace kindred::models {

// One descent from one start on one set of responses.
struct Attempt {
  enum class Stop { converged, outclassed, out_of_steps };

  const double* counts = nullptr;
  double* point = nullptr;                                 // the start, and afterwards the best point met
  double rival = std::numeric_limits<double>::infinity();  // the best loss known already
  double loss = 0;
  int steps = 0;
  Stop stop = Stop::converged;
};

struct DescentOptions {
  double tolerance = 0;  // stop when a step promises less than this
  double damping = 0;    // of the first step
  int max_steps = 0;
  double patience = 0;        // give up once this many times a step's promise would not beat the rival
  bool offsets_only = false;  // hold every other coordinate still
};

struct Evaluation {
  std::vector<double> block_losses;
  std::vector<double> gradient;
};

// A problem compiled for this processor. Each SIMD lane works on an attempt of its own, and no lane affects another.
// It holds working memory, so each thread needs its own; the problem must outlive it.
class Kernel {
 public:
  virtual ~Kernel() = default;
  virtual void descend(std::span<Attempt> attempts, const DescentOptions& options) = 0;
  virtual Evaluation evaluate(std::span<const double> point, std::span<const double> counts) = 0;
  virtual Predictions predict(std::span<const double> points, std::size_t count) = 0;
};

// Single precision has twice the lanes, and is enough to tell one optimum from another.
enum class Precision { rough, exact };
std::unique_ptr<Kernel> make_kernel(const Problem& problem, Precision precision);

// Above this sensitivity, products of similarities leave single precision's range and slower code takes over.
inline constexpr double rough_sensitivity_limit = 160;

// Stands in for the similarity of an additive model or a rule where it is exactly 0.
inline constexpr double least_similarity = 1e-150;

// Many fixed points' costs, for scoring them all by multiplication alone: a score is a weighted sum of the table's
// rows. Points come in families, and only a family's best is reported.
struct CostTable {
  static constexpr std::size_t family_size = 8;
  static constexpr std::size_t tile = 16;  // families side by side; their number is a multiple of this

  std::size_t families = 0;
  std::size_t rows = 0;
  std::span<float> costs;  // by tile, member, row and family within the tile; aligned to 64 bytes

  float& at(std::size_t family, std::size_t member, std::size_t row) const {
    return costs[((family / tile * family_size + member) * rows + row) * tile + family % tile];
  }
};

// For each set of row weights, then each family: the lowest score, and the member that has it.
struct FamilyScores {
  std::vector<float> scores;
  std::vector<std::uint8_t> members;
};
FamilyScores score_families(const CostTable& table, std::span<const float> row_weights);
// Where the first lowest score is. Their number is a multiple of CostTable::tile.
std::size_t lowest(std::span<const float> scores);

// The instruction sets that this build has and this processor runs, best first.
std::vector<std::string> simd_targets();
std::string simd_target();
// For tests and the benchmark: kernels made from now on use this target, or the best again if it is empty.
void use_simd_target(std::string_view name);

}  // namespace kindred::models
