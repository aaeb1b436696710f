#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <memory>

#include "models/fit/problem.hpp"

namespace kindred::models {

struct DescentOptions {
  double tolerance = 0;  // stop when a step promises less than this
  double damping = 0;    // of the first step
  int max_steps = 0;
  double patience = 0;  // give up once this many times a step's promise would not beat the rival
  // With this, each step corrects the curvature, and so much of the corrected curvature carries over to the next point.
  std::optional<double> memory;
  bool offsets_only = false;     // hold every other coordinate still
  bool to_be_continued = false;  // ends with a last step that is not evaluated, if the one before went well
};

// One descent from one start on one set of responses.
struct Attempt {
  enum class Stop { converged, outclassed, out_of_steps };

  const double* counts = nullptr;
  double* point = nullptr;  // the start, and afterwards the best point met
  const DescentOptions* options = nullptr;
  double rival = std::numeric_limits<double>::infinity();  // the best loss known already
  std::size_t owner = 0;                                   // for the caller's use
  double loss = 0;
  int steps = 0;
  Stop stop = Stop::converged;
};

// Attempts that wait for a lane. The end of one may bring more.
class AttemptQueue {
 public:
  virtual ~AttemptQueue() = default;
  virtual Attempt* next() = 0;  // null if none is waiting
  virtual void ended(const Attempt& attempt) = 0;
};

// A problem compiled for this processor. Each SIMD lane works on an attempt of its own, and no lane affects another.
// It holds working memory, so each thread needs its own; the problem must outlive it.
class Kernel {
 public:
  virtual ~Kernel() = default;
  virtual void descend(AttemptQueue& queue) = 0;
  // Gives each attempt the loss at its start, and returns those losses block by block.
  virtual std::vector<double> weigh(std::span<Attempt> attempts) = 0;
  // The slopes that a descent follows, for checking them against an independent calculation.
  virtual std::vector<double> gradient(std::span<const double> point, std::span<const double> counts) = 0;
  // These two are as in Predictions.
  virtual std::vector<double> log_probabilities(std::span<const double> points, std::size_t count) = 0;
  virtual std::vector<double> log_similarities(std::span<const double> point) = 0;
  // The log-probabilities again, laid out cell by cell.
  virtual void tabulate(std::span<const double> points, std::size_t count, std::span<float> out) = 0;
};

void descend(Kernel& kernel, std::span<Attempt> attempts);

// Single precision has twice the lanes, and is enough to tell one optimum from another.
enum class Precision { rough, exact };
std::unique_ptr<Kernel> make_kernel(const Problem& problem, Precision precision);

// Above this sensitivity, products of similarities leave single precision's range and take longer to work out.
inline constexpr double rough_sensitivity_limit = 160;

// Stands in for the similarity of an additive model or a rule where it is exactly 0.
inline constexpr double least_similarity = 1e-150;

// Many fixed points' costs, for scoring them all by multiplication alone: a score is a weighted sum of the table's
// rows. Points come in families, and only a family's best is reported. All are in fixed point, where 1 is `whole`.
struct CostTable {
  using Fixed = std::int16_t;
  static constexpr double whole = 32768;
  static constexpr std::size_t family_size = 8;
  static constexpr std::size_t tile = 32;  // families side by side; their number is a multiple of this

  struct alignas(64) Line {                       // one row's costs for one tile
    std::array<Fixed, family_size * tile> costs;  // by member, then family
  };
  std::size_t rows = 0;
  bool exact_sums = false;  // otherwise each term is rounded, which is thrice as fast
  std::vector<Line> lines;  // by tile, then row

  [[nodiscard]] std::size_t families() const { return lines.size() / rows * tile; }
};

// A weight for each row of a table, for each of many sets. The zeros, which are most of them, are left out.
struct RowWeights {
  struct Entry {
    std::uint32_t row;
    std::uint32_t twice;  // the weight in both halves, since processors spread a whole word over a vector for free
  };
  std::vector<Entry> entries;
  std::vector<std::size_t> starts{0};  // of each set's entries, and then their end
};

// For each set of row weights, then each family: the lowest score, and the member that has it.
struct FamilyScores {
  std::vector<CostTable::Fixed> scores;
  std::vector<CostTable::Fixed> members;
};
FamilyScores score_families(const CostTable& table, const RowWeights& weights);
// Where the first lowest score is. Their number is a multiple of CostTable::tile.
std::size_t lowest(std::span<const CostTable::Fixed> scores);

// The instruction sets that this build has and this processor runs, best first.
std::vector<std::string> simd_targets();
std::string simd_target();
// For tests and the benchmark: kernels made from now on use this target, or the best again if it is empty.
void use_simd_target(std::string_view name);

}  // namespace kindred::models
